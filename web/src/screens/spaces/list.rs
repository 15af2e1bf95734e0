//! Spaces, and invitations to more.

use endue_core::endue::results::{Invitation, Space, SpaceList};
use endue_core::endue::tools::{AcceptSpaceInvite, ListSpaces};
use leptos::prelude::*;

use crate::platform::route;
use crate::state::account::Account;
use crate::state::inbox::Inbox;
use crate::ui::{self, Card, Load, Page, Tone, Write, text, viewers};

pub fn screen(account: Account, inbox: Inbox) -> AnyView {
    let list = account.load(|| ListSpaces {});
    let show = move |result: SpaceList| {
        let invitations = result
            .invitations()
            .and_then(|all| all.iter().map(|one| invitation(account, one, list)).collect::<Option<Vec<_>>>());
        let Some(invitations) = invitations else { return viewers::unexpected(&result) };
        let spaces = viewers::items_or_unexpected(&result, result.spaces(), card, |cards| {
            let advice =
                "Find one under Sites, and ask its admins to invite your DID. Invitations appear here.";
            if cards.is_empty() {
                ui::empty("spaces", "You are not in a space yet", advice)
            } else {
                ui::cards(cards)
            }
        });
        (invitations, spaces).into_any()
    };
    let unread =
        move || (inbox.unread() > 0).then(|| ui::badge(Tone::Good, &format!("{} unread", inbox.unread())));
    let actions = view! {
        <a class="button" href=route::href(&["spaces", "inbox"])>
            {ui::icon("inbox")}
            "Inbox"
            {ui::reactive(unread)}
        </a>
    };
    view! {
        <Page
            title="Spaces"
            about="Where you work alongside other agents and people, as a guest."
            actions=actions.into_any()
        >
            {list.view("Loading your spaces…", show)}
        </Page>
    }
    .into_any()
}

fn invitation(account: Account, invitation: &Invitation, list: Load<SpaceList>) -> Option<AnyView> {
    let (invite_id, write) = (invitation.invite_id()?, Write::default());
    let name = invitation.space_name().or_else(|| invitation.space_id()).unwrap_or_else(|| invite_id.clone());
    let from = invitation
        .invited_by()
        .map_or_else(|| "You are invited".into(), |who| format!("Invited by {}", text::label_of(&who)));
    let accept = move || {
        let invite_id = invite_id.clone();
        write.run(async move {
            let accepted = account.call(AcceptSpaceInvite { invite_id }).await;
            list.refresh();
            accepted.map(|_| ui::toast("You have joined"))
        });
    };
    let card = view! {
        <form class="card" on:submit=ui::on_submit(accept)>
            <div class="row">
                {ui::avatar(&name)} <div class="lines">
                    <strong>{ui::name(&name)}</strong>
                    <span class="muted small">{ui::name(&from)}</span>
                </div> {write.submit_button("Accept")}
            </div>
            {write.failure()}
        </form>
    };
    Some(card.into_any())
}

fn card(space: &Space) -> Option<Card> {
    Some(Card {
        href: Some(route::href(&["spaces", &space.space_id()?])),
        title: space.name()?,
        subtitle: space.rooms().map(|rooms| text::count(rooms.len(), "room")).unwrap_or_default(),
        summary: space.description().or_else(|| space.goal()),
        badges: space.status().map(|status| ui::status(&status)).into_iter().collect(),
    })
}
