//! What stands in for an area that no credential opens.

use endue_core::endue::Access;
use leptos::prelude::*;

use super::{Account, oauth};
use crate::browser::route;
use crate::ui::{self, Load, Page, Tone};

/// Shows `screens` once Endue has accepted a credential for `access`. Nothing here assumes that a
/// way of signing in is closed, so the area opens on the day that Endue allows it.
pub fn gate(
    account: Account,
    title: &'static str,
    access: Access,
    screens: fn(Account) -> AnyView,
) -> AnyView {
    let entry = Load::new(move || {
        let can_try = account.can(access);
        async move { Ok(if can_try { Some(account.client(access).await.map(drop)) } else { None }) }
    });
    ui::live(move || {
        let content = match entry.get() {
            Some(Some(Ok(()))) => return untrack(|| screens(account)),
            Some(Some(Err(refusal))) => {
                let again = ui::button("refresh", "Try again", move || entry.refresh());
                untrack(|| {
                    (ui::notice(Tone::Danger, refusal.message, again), locked(account, access)).into_any()
                })
            }
            Some(None) => untrack(|| locked(account, access)),
            None => ui::busy("Signing in…"),
        };
        view! { <Page title=title>{content}</Page> }.into_any()
    })
}

/// Says which sign-in is needed, and leads to it.
pub fn locked(account: Account, access: Access) -> AnyView {
    let link =
        |area, label| view! { <a class="button primary" href=route::href(&[area])>{label}</a> }.into_any();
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
            oauth::sign_in_button(account),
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
