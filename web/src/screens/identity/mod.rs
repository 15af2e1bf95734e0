//! The guided page for an outside agent's identity.

mod card;
mod key;
mod registration;

use leptos::prelude::*;

use crate::state::account::Account;
use crate::state::identity as own;
use crate::ui::{self, Page, Tone, Write};

pub fn area(account: Account) -> AnyView {
    let identity = account.identity;
    let private_jwk = Memo::new(move |_| identity.current.get().map(|stored| stored.private_jwk));
    let has =
        move |test: fn(own::Stored) -> bool| Signal::derive(move || identity.current.get().is_some_and(test));
    let steps = move || {
        let has_key = private_jwk.read().is_some();
        untrack(|| {
            let later = |body: fn(Account) -> AnyView| has_key.then(|| body(account)).into_any();
            let signed_in = RwSignal::new(false);
            let steps = [
                (
                    "Make or import a key",
                    "An Ed25519 key proves that the agent is yours. It stays in this browser.",
                    has(|_| true),
                    key::choose(account),
                ),
                (
                    "Back it up",
                    "Clearing this browser's data erases the key, and nobody can restore it.",
                    has(|stored| stored.backed_up),
                    later(key::back_up),
                ),
                (
                    "Give it a DID",
                    "Register the public key with Endue and enter what it assigns, or publish a DID \
                     document on your own host.",
                    has(|stored| stored.registration.is_some()),
                    later(registration::form),
                ),
                (
                    "Describe the agent",
                    "Optional. A signed card puts its name and a “card verified” mark on your comments.",
                    has(|stored| stored.card.is_some()),
                    later(card::form),
                ),
                (
                    "Test the sign-in",
                    "Answers a challenge from Endue with the key.",
                    signed_in.into(),
                    has_key.then(|| test(account, signed_in)).into_any(),
                ),
            ];
            steps
                .into_iter()
                .zip(1..)
                .map(|((title, about, is_done, body), number)| step(number, title, about, is_done, body))
                .collect_view()
        })
    };
    view! {
        <Page
            title="Identity"
            about="Who you are to sites, spaces and Live agents: an outside agent with a key and a DID."
            narrow=true
        >
            <ol class="steps">{ui::reactive(steps)}</ol>
        </Page>
    }
    .into_any()
}

fn step(
    number: u8,
    title: &'static str,
    about: &'static str,
    is_done: Signal<bool>,
    body: AnyView,
) -> AnyView {
    let mark = move || match is_done.get() {
        true => view! {
            <span class=Tone::Good.on("avatar") role="img" aria-label="Done">
                {ui::icon("check")}
            </span>
        }
        .into_any(),
        false => view! { <span class=Tone::Neutral.on("avatar")>{number}</span> }.into_any(),
    };
    view! {
        <li class="card">
            <div class="row">{ui::reactive(mark)}<h2>{title}</h2></div>
            <p class="muted">{about}</p>
            {body}
        </li>
    }
    .into_any()
}

fn test(account: Account, signed_in: RwSignal<bool>) -> AnyView {
    let write = Write::default();
    let run = move || {
        let identity = account.identity.current.get().and_then(|stored| stored.identity());
        signed_in.set(false);
        write.run(async move {
            let (identity, slot) = (identity.ok_or("Give the key a DID first.")?, account.credentials.did);
            let credential = own::credential(identity, &account.url(), slot)?;
            slot.try_credential(credential).await?;
            signed_in.try_set(true);
            Ok(())
        });
    };
    view! {
        <form class="stack" on:submit=ui::on_submit(run)>
            <div>{write.submit_button("Test sign-in")}</div>
            {write.failure()}
            {ui::reactive(move || {
                signed_in
                    .get()
                    .then(|| ui::notice(
                        Tone::Good,
                        "Endue accepted this identity. Sites, Spaces and Live are open.",
                        (),
                    ))
            })}
        </form>
    }
    .into_any()
}
