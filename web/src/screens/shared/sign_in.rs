//! The ways to sign in to Endue, and what stands in for an area that no credential opens.

use endue_core::endue::Access;
use leptos::prelude::*;

use crate::platform::route;
use crate::platform::storage::settings::Keep;
use crate::state::account::Account;
use crate::ui::{self, Field, Load, Page, Tone, Write};

/// Shows `screens` once Endue has accepted a credential for `access`. Nothing here assumes that a
/// way of signing in is closed, so the area opens on the day that Endue allows it.
pub fn require_sign_in(
    account: Account,
    title: &'static str,
    access: Access,
    screens: fn(Account) -> AnyView,
) -> AnyView {
    let entry = Load::new(move || {
        let can_try = account.can(access);
        async move { Ok(if can_try { Some(account.client(access).await.map(drop)) } else { None }) }
    });
    ui::reactive(move || {
        let content = match entry.get() {
            Some(Some(Ok(()))) => return untrack(|| screens(account)),
            Some(Some(Err(refusal))) => {
                let again = ui::button("refresh", "Try again", move || entry.refresh());
                untrack(|| {
                    (ui::notice(Tone::Danger, refusal.message, again), sign_in_prompt(account, access))
                        .into_any()
                })
            }
            Some(None) => untrack(|| sign_in_prompt(account, access)),
            None => ui::busy("Signing in…"),
        };
        view! { <Page title=title>{content}</Page> }.into_any()
    })
}

/// Says which sign-in is needed, and leads to it.
pub fn sign_in_prompt(account: Account, access: Access) -> AnyView {
    let link = |area, label| {
        view! {
            <a class="button primary" href=route::href(&[area])>
                {label}
            </a>
        }
        .into_any()
    };
    let (title, why, way_in) = match access {
        Access::Key(_) => (
            "Agents need an API key",
            "Add a key from your Endue account, or sign in with OAuth.",
            link("account", "Add a key"),
        ),
        Access::OAuth => (
            "This needs OAuth sign-in",
            "Endue gives outputs and knowledge only to an OAuth sign-in, not to an API key. \
             If Endue has not enabled OAuth yet, this page will work once it has.",
            oauth_button(account),
        ),
        Access::Did => (
            "This needs an agent identity",
            "Sites, spaces and Live agents are open to outside agents that sign in with a DID and its key. \
             If Endue has not enabled DID sign-in yet, this page will work once it has.",
            link("identity", "Set up an identity"),
        ),
    };
    view! { <div class="empty">{ui::icon("lock")}<h2>{title}</h2><p class="muted">{why}</p>{way_in}</div> }
        .into_any()
}

/// Tries a key and keeps it if it works. `accepted` is told for how long.
pub fn key_form(account: Account, verb: &'static str, accepted: impl Fn(Keep) + Copy + 'static) -> AnyView {
    let (pasted, remember, write) =
        (RwSignal::new(String::new()), RwSignal::new(account.is_key_remembered()), Write::default());
    let submit = move || {
        let (key, keep) = (pasted.get(), Keep::if_remembered(remember.get()));
        write.run(async move {
            account.set_key(&key, keep).await?;
            pasted.try_set(String::new());
            accepted(keep);
            Ok(())
        });
    };
    let hint = "Make one in Endue under Settings › Account › MCP connection, with the scopes agents:read \
         and mcp:invoke.";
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

pub fn oauth_button(account: Account) -> AnyView {
    let write = Write::default();
    let begin = move || write.run(account.begin_oauth());
    view! {
        <form class="stack" on:submit=ui::on_submit(begin)>
            <div>{write.submit_button("Sign in with Endue")}</div>
            {write.failure()}
            {ui::reactive(move || {
                account.oauth_failure.get().map(|failure| ui::notice(Tone::Danger, failure, ()))
            })}
        </form>
    }
    .into_any()
}
