//! The steps about the key itself.

use endue_core::identity::{Key, Signer};
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::platform::files::{download_text, read_text};
use crate::state::account::Account;
use crate::state::host::host;
use crate::ui::{self, Tone, Write, viewers};

const MAX_FILE_BYTES: usize = 64_000;

pub fn choose(account: Account) -> AnyView {
    let (identity, write, removing) = (account.identity, Write::default(), RwSignal::new(false));
    let generate = move || spawn_local(async move { identity.adopt(&Key::generate(&host()), false).await });
    let import = move |file: web_sys::File| {
        write.run(async move {
            identity.adopt(&Key::import(&read_text(&file, MAX_FILE_BYTES).await?)?, true).await;
            Ok(())
        });
    };
    let public = identity.current.get().map(|stored| match stored.key() {
        Ok(key) => viewers::snippet("Public key (JWK)", "json", format!("{:#}", key.public_key().to_jwk())),
        Err(error) => ui::notice(Tone::Danger, error.message.clone(), ()),
    });
    let controls = move || {
        if identity.current.read().is_some() && !identity.is_demo() {
            return ui::button("trash", "Remove key", move || removing.set(true));
        }
        view! {
            {ui::button("key", "Make a new key", generate)}
            {ui::file_button("Import a key file", import)}
            <span class="muted small">"A private JWK, or PKCS#8 PEM."</span>
        }
        .into_any()
    };
    let remove = Callback::new(move |()| spawn_local(identity.remove()));
    let loss =
        "Without a backup, you can never sign in under this DID again. Its DID and card are removed too.";
    view! {
        {ui::reactive(move || {
            identity
                .is_demo()
                .then(|| ui::notice(
                    Tone::Info,
                    "This is the sandbox's ready identity. Make a key of your own to try each step.",
                    (),
                ))
        })}
        {public}
        <div class="row wrap">{ui::reactive(controls)}</div>
        {write.failure()}
        {ui::confirm("Remove this key?", loss, "Remove key", removing, remove)}
    }
    .into_any()
}

pub fn back_up(account: Account) -> AnyView {
    let identity = account.identity;
    let download = move || {
        identity
            .current
            .get()
            .inspect(|stored| download_text("endue-identity.private.jwk", &stored.private_jwk));
        if !identity.is_demo() {
            spawn_local(identity.change(&|stored| stored.backed_up = true));
        }
    };
    let state = move || match identity.current.get().is_some_and(|stored| stored.backed_up) {
        true => ui::badge(Tone::Good, "Backed up"),
        false => ui::badge(Tone::Warning, "Not backed up"),
    };
    view! {
        <div class="row wrap">
            {ui::button("download", "Download private key", download)}{ui::reactive(state)}
        </div>
        <p class="muted small">
            "Whoever has this file can act as your agent. Keep it as you would a password."
        </p>
    }
    .into_any()
}
