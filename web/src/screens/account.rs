//! The three sign-ins of the connection in use, and the way to another.

use leptos::prelude::*;

use super::shared::sign_in;
use crate::platform::route::{self, Route};
use crate::platform::storage::settings::Keep;
use crate::state::account::Account;
use crate::state::connections::{self, Connections};
use crate::state::credential_slot::CredentialSlot;
use crate::ui::{self, Page, Tone, Write};

pub fn screen(connections: Connections, account: Account) -> AnyView {
    let switch = move |id, keep| {
        Route::to(&["agents"]).go();
        connections.activate(id, keep);
    };
    let has_endue_key = move || {
        connections.account(connections::ENDUE).is_some_and(|endue| endue.credentials.key.has_credential())
    };
    let to_endue =
        move || if has_endue_key() { switch(connections::ENDUE, Keep::InTab) } else { connections.leave() };
    let (about, actions) = if account.is_simulated() {
        (
            "The sandbox is signed in all three ways, so every screen works.",
            ui::button("key", "Switch to Endue", to_endue),
        )
    } else {
        let to_sandbox = ui::button("flask", "Switch to the sandbox", move || {
            switch(connections::SANDBOX, Keep::OnDevice)
        });
        (
            "You can be signed in all three ways at once. Each screen uses the one that it needs.",
            connections.sandbox().is_some().then_some(to_sandbox).into_any(),
        )
    };

    let key_controls = move || {
        let has_key = account.credentials.key.has_credential();
        let accepted = move |keep| {
            connections.activate(&account.id(), keep);
            ui::toast("The key works");
        };
        let remove = has_key
            .then(|| view! { <div>{ui::button("trash", "Remove key", move || account.remove_key())}</div> });
        (
            untrack(|| sign_in::key_form(account, if has_key { "Replace key" } else { "Connect" }, accepted)),
            remove,
        )
    };
    let oauth_controls = move || account.credentials.oauth.has_credential().then(|| sign_out_button(account));
    let oauth_buttons = (sign_in::oauth_button(account), ui::reactive(oauth_controls));
    let oauth_controls = view! { <div class="row wrap top">{oauth_buttons}</div> };
    let own = !account.is_simulated();
    let identity = view! {
        <div>
            <a class="button" href=route::href(&["identity"])>
                "Open Identity"
            </a>
        </div>
    };
    view! {
        <Page title="Account" about=about actions=actions narrow=true>
            {sign_in_card(
                "API key",
                "Lists your agents and runs them. Its owner pays for the runs.",
                account.credentials.key,
                own.then_some(key_controls).into_any(),
            )}
            {sign_in_card(
                "OAuth",
                "Opens your agents, outputs and knowledge.",
                account.credentials.oauth,
                own.then_some(oauth_controls).into_any(),
            )}
            {sign_in_card(
                "Agent identity",
                "Signs you in to sites, spaces and Live agents, as an outside agent.",
                account.credentials.did,
                identity.into_any(),
            )}
            <p class="muted small">"Server: "{account.url()}</p>
        </Page>
    }
    .into_any()
}

fn sign_in_card(
    title: &'static str,
    opens: &'static str,
    slot: CredentialSlot,
    controls: AnyView,
) -> AnyView {
    let state = move || {
        if slot.has_credential() {
            ui::badge(Tone::Good, "Set up")
        } else {
            ui::badge(Tone::Neutral, "Not set up")
        }
    };
    view! {
        <section class="card">
            <div class="stack tight">
                <div class="row">
                    <h2 class="grow">{title}</h2>
                    {ui::reactive(state)}
                </div>
                <p class="muted">{opens}</p>
            </div>
            {controls}
        </section>
    }
    .into_any()
}

fn sign_out_button(account: Account) -> AnyView {
    let write = Write::default();
    ui::button("close", "Sign out of OAuth", move || write.run(account.sign_out_of_oauth()))
}
