//! The account's own agents.

mod list;
mod profile;

use endue_core::endue::Tool;
use endue_core::endue::results::Agent;
use endue_core::endue::tools::GetAgent;
use leptos::prelude::*;

use crate::platform::route;
use crate::screens::shared::conversation::{self, PeerOptions};
use crate::screens::shared::sign_in;
use crate::state::account::Account;
use crate::state::messages::{Peer, PeerKind};
use crate::ui;

/// The agents that were last listed, whose names can be shown before their profiles have loaded.
type Listed = StoredValue<Vec<Agent>>;

pub fn area(account: Account) -> AnyView {
    let listed = Listed::default();
    let screens = route::switch(route::INSIDE_AREA, move |path| match path {
        [] => list::screen(account, listed),
        [agent] => new_conversation(account, agent, listed),
        [agent, id] => conversation::screen(
            account,
            Some(id),
            options(account, conversation::stored_peer(account, PeerKind::Agent, agent, id)),
        ),
        _ => ui::not_found(),
    });
    view! { <div class="split">{screens}{conversation::pane(account, PeerKind::Agent)}</div> }.into_any()
}

fn options(account: Account, peer: Signal<Peer>) -> PeerOptions {
    PeerOptions {
        peer,
        introduction: None,
        can_send: true.into(),
        max_characters: None,
        small_print: if account.is_simulated() {
            "Answers are simulated."
        } else {
            "Each message is a run, which Endue charges to the account."
        },
    }
}

fn new_conversation(account: Account, agent_id: &str, listed: Listed) -> AnyView {
    let listed = listed.read_value().iter().find(|agent| agent.id().as_deref() == Some(agent_id)).cloned();
    let was_open = listed.as_ref().and_then(Agent::mcp_invocable);
    let id = StoredValue::new(agent_id.to_owned());
    let profile = account.load(move || GetAgent { agent_id: id.get_value() });
    let peer = Signal::derive(move || {
        let name = profile.get().and_then(|profile| profile.name()).or_else(|| listed.as_ref()?.name());
        Peer { kind: PeerKind::Agent, id: id.get_value(), name: name.unwrap_or_else(|| id.get_value()) }
    });
    // A key may be allowed to run an agent that it cannot read, so only a plain "no" holds the message back.
    let can_send = Signal::derive(move || {
        profile.get().map_or(was_open, |profile| profile.mcp_invocable()) != Some(false)
    });
    let introduction = if account.can(GetAgent::SPEC.access) {
        profile.view("Loading the profile…", move |profile| profile::profile(&id.read_value(), &profile))
    } else {
        sign_in::sign_in_prompt(account, GetAgent::SPEC.access)
    };
    conversation::screen(
        account,
        None,
        PeerOptions { introduction: Some(introduction), can_send, ..options(account, peer) },
    )
}
