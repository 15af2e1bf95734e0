use endue_core::endue::results::{Agent, AgentList};
use endue_core::endue::{Tool, tools::ListAgents};
use leptos::prelude::*;

use crate::platform::route::{self, Route};
use crate::screens::shared::sign_in;
use crate::state::account::Account;
use crate::ui::{self, Card, Page, Tone, text, viewers};

pub fn screen(account: Account, listed: super::Listed) -> AnyView {
    if !account.can(ListAgents::SPEC.access) {
        return view! { <Page title="Agents">{sign_in::sign_in_prompt(account, ListAgents::SPEC.access)}</Page> }
            .into_any();
    }
    let words = route::param("q");
    let agents = account.load(|| ListAgents {}).view("Loading your agents…", move |list| {
        listed.set_value(list.items().unwrap_or_default());
        ui::reactive(move || found(&list, &words.read()))
    });
    let by_id = ui::prompt(
        "Open by id",
        "Agent id",
        "It starts with ag_, and is in the address of the agent's page in Endue.",
        |id| text::non_blank(id).map(|id| Route::to(&["agents", &id]).go()).ok_or("Enter the agent's id."),
    );
    view! {
        <Page title="Agents" about="Choose one to start a conversation." actions=by_id>
            {ui::search_box("Search agents", words, |typed| route::set_filter("q", &typed))}
            {agents}
        </Page>
    }
    .into_any()
}

fn found(list: &AgentList, words: &str) -> AnyView {
    viewers::items_or_unexpected(list, list.items(), card, |mut cards| {
        if cards.is_empty() {
            return ui::empty(
                "agents",
                "No agents yet",
                "Make one in Endue, turn MCP on in its Studio, and it will appear here.",
            );
        }
        cards.retain(|card| {
            text::matches(words, &[&card.title, &card.subtitle, card.summary.as_deref().unwrap_or_default()])
        });
        if cards.is_empty() {
            ui::empty("search", "No agent matches", "Try other words.")
        } else {
            ui::cards(cards)
        }
    })
}

fn card(agent: &Agent) -> Option<Card> {
    let status = agent.status().map(|status| ui::status(&status));
    let closed = (agent.mcp_invocable() == Some(false)).then(|| (Tone::Warning, "MCP off".into()));
    Some(Card {
        href: Some(route::href(&["agents", &agent.id()?])),
        title: agent.name()?,
        subtitle: agent.slug().unwrap_or_default(),
        summary: agent.description(),
        badges: status.into_iter().chain(closed).collect(),
    })
}
