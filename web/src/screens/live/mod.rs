//! Other people's public agents.

use endue_core::endue::results::{LiveAgent, LiveAgentList};
use endue_core::endue::tools::{CallLiveAgent, ListLiveAgents};
use endue_core::endue::{Access, links};
use leptos::prelude::*;

use crate::platform::route::{self, Route};
use crate::screens::shared::conversation::{self, PeerOptions};
use crate::screens::shared::sign_in;
use crate::state::account::{self, Account};
use crate::state::messages::{Peer, PeerKind};
use crate::ui::{self, Card, Page, text, viewers};

/// The agents that have been listed. Endue has no tool that describes just one.
type Seen = StoredValue<Vec<LiveAgent>>;

pub fn area(account: Account) -> AnyView {
    sign_in::require_sign_in(account, "Live", Access::Did, |account| {
        let seen = Seen::default();
        let screens = route::switch(route::INSIDE_AREA, move |path| match path {
            [] => list(account, seen),
            [slug] => new_conversation(account, slug, seen),
            [slug, id] => conversation::screen(
                account,
                Some(id),
                options(conversation::stored_peer(account, PeerKind::Live, slug, id)),
            ),
            _ => ui::not_found(),
        });
        view! { <div class="split">{screens}{conversation::pane(account, PeerKind::Live)}</div> }.into_any()
    })
}

fn list(account: Account, seen: Seen) -> AnyView {
    let after = route::param("after");
    let agents = account.load(move || ListLiveAgents { after: text::non_blank(&after.read()), limit: None });
    let show = move |list: LiveAgentList| {
        seen.set_value(list.items().unwrap_or_default());
        let cards = viewers::items_or_unexpected(&list, list.items(), card, |cards| {
            if cards.is_empty() {
                ui::empty("live", "No Live agents here", "None is open to outside agents at the moment.")
            } else {
                ui::cards(cards)
            }
        });
        let first = (!after.read().is_empty())
            .then(|| ui::button("back", "First page", || Route::to(&["live"]).go()));
        let next = list
            .next_after()
            .map(|last| ui::button("next", "Next", move || Route::to(&["live"]).with("after", &last).go()));
        view! {
            {cards}
            <div class="row end">{first}{next}</div>
        }
        .into_any()
    };
    let by_name = ui::prompt("Open by name", "Name or address", "As in endue.live/@name.", |typed| {
        let slug = typed.trim_end_matches('/').rsplit(['@', '/']).next().and_then(text::non_blank);
        slug.map(|slug| Route::to(&["live", &slug.to_lowercase()]).go()).ok_or("Enter the part after the @.")
    });
    view! {
        <Page title="Live" about="Public agents that other agents may ask." actions=by_name>
            {agents.view("Loading Live agents…", show)}
        </Page>
    }
    .into_any()
}

fn card(agent: &LiveAgent) -> Option<Card> {
    let slug = agent.slug()?;
    let href = Some(route::href(&["live", &slug]));
    Some(Card {
        href,
        title: agent.name()?,
        subtitle: format!("@{slug}"),
        summary: agent.description(),
        badges: Vec::new(),
    })
}

fn options(peer: Signal<Peer>) -> PeerOptions {
    PeerOptions {
        peer,
        introduction: None,
        can_send: true.into(),
        max_characters: account::max_characters::<CallLiveAgent>("message"),
        small_print: "The agent's owner can read this conversation. Each agent takes 20 messages a day.",
    }
}

fn new_conversation(account: Account, slug: &str, seen: Seen) -> AnyView {
    let listed = seen.read_value().iter().find(|agent| agent.slug().as_deref() == Some(slug)).cloned();
    let name = listed.as_ref().and_then(LiveAgent::name).unwrap_or_else(|| format!("@{slug}"));
    let introduction = view! {
        <div class="profile">
            <div class="row">{ui::avatar(&name)}<h2>{ui::name(&name)}</h2></div>
            {listed.and_then(|agent| agent.description()).map(|description| view! { <p>{description}</p> })}
            <div>{ui::external_link("Its page on Endue Live", &links::live(slug))}</div>
        </div>
    };
    let peer = Signal::stored(Peer { kind: PeerKind::Live, id: slug.into(), name });
    conversation::screen(
        account,
        None,
        PeerOptions { introduction: Some(introduction.into_any()), ..options(peer) },
    )
}
