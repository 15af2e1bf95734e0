//! The API key. It outlives the tab only if the person asks for that.

use endue_core::{ApiKey, Auth, KeyHeader};
use leptos::ev;
use leptos::prelude::*;

use super::Account;
use crate::browser::new_id;
use crate::storage::settings::{self, Keep};
use crate::ui::{self, Field, Write};

fn setting(account: Account) -> String {
    format!("key/{}", account.id())
}

/// Changes on the device each time the key is removed. A tab keeps, beside its own key, what this was when
/// the key was entered. So even a tab that slept through the removal finds out.
fn removal(account: Account) -> String {
    format!("key-removal/{}", account.id())
}

impl Account {
    pub fn api_key(self) -> Option<String> {
        if Keep::InTab.get(&removal(self)) != Keep::OnDevice.get(&removal(self)) {
            Keep::InTab.remove(&setting(self));
        }
        let ready = self.place.read_value().sandbox.as_ref().map(|sandbox| sandbox.api_key.clone());
        ready.or_else(|| settings::get(&setting(self)))
    }
}

/// Uses the stored key, now and whenever another tab changes it.
pub fn follow(account: Account) {
    let take_up = move || {
        let key = account.api_key();
        if key != account.key.api_key() {
            account.key.set(key.and_then(|key| Auth::api_key(&key).ok()));
        }
    };
    take_up();
    window_event_listener(ev::storage, move |_| take_up());
}

pub fn is_remembered(account: Account) -> bool {
    Keep::OnDevice.get(&setting(account)).is_some()
}

pub fn remove(account: Account) {
    forget_in_every_tab(account);
    account.key.set(None);
}

fn forget_in_every_tab(account: Account) {
    settings::remove(&setting(account));
    Keep::OnDevice.set(&removal(account), &new_id());
}

/// Tries a key and keeps it if it works. `accepted` is told for how long.
pub fn key_form(account: Account, verb: &'static str, accepted: impl Fn(Keep) + Copy + 'static) -> AnyView {
    let (pasted, remember, write) =
        (RwSignal::new(String::new()), RwSignal::new(is_remembered(account)), Write::default());
    let submit = move || {
        let key = ApiKey::new(&pasted.read(), KeyHeader::Bearer);
        let keep = Keep::if_remembered(remember.get());
        write.run(async move {
            let (key, earlier) = (key?, account.key.api_key());
            account.key.try_credential(account.url(), Auth::ApiKey(key.clone())).await?;
            if earlier.is_some_and(|earlier| earlier != key.expose()) {
                forget_in_every_tab(account);
            }
            settings::remove(&setting(account));
            Keep::OnDevice.get(&removal(account)).inspect(|seen| Keep::InTab.set(&removal(account), seen));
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
