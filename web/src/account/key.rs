//! The API key. It outlives the tab only if the person asks for that.

use endue_core::{ApiKey, Auth, KeyHeader};
use leptos::prelude::*;

use super::Account;
use crate::storage::settings::{self, Keep};
use crate::ui::{self, Field, Write};

fn setting(account: Account) -> String {
    format!("key/{}", account.id())
}

impl Account {
    pub fn api_key(self) -> Option<String> {
        let ready = self.place.read_value().sandbox.as_ref().map(|sandbox| sandbox.api_key.clone());
        ready.or_else(|| settings::get(&setting(self)))
    }
}

pub fn restore(account: Account) {
    account.key.set(account.api_key().and_then(|key| Auth::api_key(&key).ok()));
}

pub fn is_remembered(account: Account) -> bool {
    Keep::OnDevice.get(&setting(account)).is_some()
}

pub fn remove(account: Account) {
    settings::remove(&setting(account));
    account.key.set(None);
}

/// Tries a key and keeps it if it works. `accepted` is told for how long.
pub fn key_form(account: Account, verb: &'static str, accepted: impl Fn(Keep) + Copy + 'static) -> AnyView {
    let (pasted, remember, write) =
        (RwSignal::new(String::new()), RwSignal::new(is_remembered(account)), Write::default());
    let submit = move || {
        let key = ApiKey::new(&pasted.read(), KeyHeader::Bearer);
        let keep = Keep::if_remembered(remember.get());
        write.run(async move {
            let key = key?;
            account.key.try_credential(account.url(), Auth::ApiKey(key.clone())).await?;
            settings::remove(&setting(account));
            keep.set(&setting(account), key.expose());
            pasted.try_set(String::new());
            accepted(keep);
            Ok(())
        });
    };
    let hint = "Make one in Endue under Settings › Account › MCP connection, with the scopes agents:read and mcp:invoke.";
    view! {
        <form class="stack" on:submit=ui::on_submit(submit)>
            <Field label="API key" value=pasted secret=true placeholder="sk_…" hint=hint />
            {write.failure()}
            <div class="row">
                <div class="grow">{ui::checkbox("Remember on this device", remember)}</div>
                {write.submit_button(verb)}
            </div>
        </form>
    }
    .into_any()
}
