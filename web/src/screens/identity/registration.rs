//! The DID and key id under which the key is known.

use endue_core::WebUrl;
use endue_core::host::{Request, Response};
use endue_core::identity::Signer;
use endue_core::{Host, Json as _};
use leptos::prelude::*;
use serde_json::json;

use crate::platform::Json;
use crate::platform::files::download_text;
use crate::platform::storage::drafts::Draft;
use crate::state::account::Account;
use crate::state::host::host;
use crate::state::identity::{Registration, Stored};
use crate::ui::{self, Field, Problem, Write};

pub fn form(account: Account) -> AnyView {
    let (identity, write) = (account.identity, Write::default());
    let saved = identity.current.get().and_then(|stored| stored.registration);
    let (did, key_id) = saved.map(|saved| (saved.did, saved.key_id)).unwrap_or_default();
    let drafts = [("did", did), ("key-id", key_id)]
        .map(|(field, saved)| Draft::starting_from(&format!("{}/identity/{field}", account.id()), saved));
    let [did, key_id] = drafts.each_ref().map(|draft| draft.text);
    let drafts = StoredValue::new(drafts);

    let save = move |registration: Option<Registration>| {
        let (Some(stored), drafts) = (identity.current.get(), drafts.get_value()) else { return };
        write.run(async move {
            let registration = match registration {
                Some(typed) => typed,
                None => register_with_sandbox(account, &stored).await?,
            };
            registration.of(stored.key()?)?;
            identity.change(&|stored| stored.registration = Some(registration.clone())).await;
            did.try_set(registration.did);
            key_id.try_set(registration.key_id);
            drafts.iter().for_each(Draft::settle);
            ui::toast("DID saved");
            Ok(())
        });
    };
    let save_typed =
        move || save(Some(Registration { did: did.get().trim().into(), key_id: key_id.get().trim().into() }));
    let register = (account.is_simulated() && !identity.is_demo())
        .then(|| ui::button("flask", "Register with the sandbox", move || save(None)));
    let document = move || {
        let identity = identity.current.get()?.identity()?;
        let (url, document) =
            (identity.did().document_url().to_owned(), format!("{:#}\n", identity.document()));
        Some(view! {
            <p class="muted small">
                "Endue looks for " <span class="mono">{identity.key_id()}</span> " in "
                <span class="mono">{url}</span> ". If that host is yours, publish the document there."
            </p>
            <div>
                {ui::button(
                    "download",
                    "Download DID document",
                    move || download_text("did.json", &document),
                )}
            </div>
        })
    };
    view! {
        <form class="stack" on:submit=ui::on_submit(save_typed)>
            <div class="columns">
                <Field label="DID" value=did placeholder="did:web:…" required=true />
                <Field label="Key id" value=key_id placeholder="kid_…" required=true />
            </div>
            {write.failure()}
            <div class="row wrap">{write.submit_button("Save DID")}{register}</div>
        </form>
        {ui::reactive(document)}
    }
    .into_any()
}

/// Stands in for registering a key in Endue.
async fn register_with_sandbox(account: Account, stored: &Stored) -> Result<Registration, Problem> {
    let url = WebUrl::of_server(&host(), &account.url())?.with_path("/sandbox/identities");
    let body = Json::string(&json!({ "public_jwk": stored.key()?.public_key().to_jwk() }).to_string());
    let headers = Json::object().with_text("content-type", "application/json");
    let mut response = host()
        .send(&Request { method: "POST", url, headers, body: Some(body), is_write: true, write_id: None })
        .await?;
    let mut chunks = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        chunks.push(chunk);
    }
    let reply = Json::from_utf8(&chunks).to_plain_text();
    serde_json::from_str(&reply).map_err(|_| format!("The sandbox did not register the key: {reply}").into())
}
