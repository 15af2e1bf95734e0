//! Searching what an agent knows.

use endue_core::endue::results::{KnowledgeResults, Passage};
use endue_core::endue::{Access, tools::SearchKnowledge};
use js_sys::Number;
use leptos::prelude::*;

use crate::platform::route::{self, Route};
use crate::platform::storage::drafts::Draft;
use crate::screens::shared::agent_choices;
use crate::screens::shared::sign_in;
use crate::state::account::Account;
use crate::ui::viewers;
use crate::ui::{self, Load, Page, Tone, text};

const PASSAGES: u64 = 10;

pub fn area(account: Account) -> AnyView {
    sign_in::require_sign_in(account, "Knowledge", Access::OAuth, screen)
}

fn screen(account: Account) -> AnyView {
    let (agent, asked) = (route::param("agent"), route::param("q"));
    let agents = account.owners_agents();
    let typed = Draft::new(&format!("{}/knowledge", account.id())).text;
    ui::effect(move || {
        if let Some(asked) = text::non_blank(&asked.read()) {
            typed.set(asked);
        }
    });
    let results = Load::new(move || {
        let search = text::non_blank(&agent.read()).zip(text::non_blank(&asked.read()));
        async move {
            let Some((agent_id, query)) = search else { return Ok(None) };
            account.call(SearchKnowledge { agent_id, query, limit: Some(PASSAGES) }).await.map(Some)
        }
    });
    let search =
        move || Route::to(&["knowledge"]).with("agent", &agent.get()).with("q", typed.get().trim()).go();
    let show = |results: Option<KnowledgeResults>| match results {
        None => ui::empty(
            "knowledge",
            "Choose an agent and ask",
            "You will see the passages that it would draw on. Searching does not run the agent.",
        ),
        Some(results) => viewers::items_or_unexpected(&results, results.results(), passage, |passages| {
            if passages.is_empty() {
                return ui::empty("search", "Nothing matched", "Try other words, or another agent.");
            }
            view! { <ol class="stack">{passages}</ol> }.into_any()
        }),
    };
    view! {
        <Page
            title="Knowledge"
            about="Search the files, pages and notes that an agent was given."
            narrow=true
        >
            <form class="toolbar" on:submit=ui::on_submit(search)>
                {ui::select(
                    "Agent",
                    agent_choices(agents, "Choose an agent"),
                    agent,
                    |id| route::set_filter("agent", &id),
                )}
                {ui::search_box("Question", typed.into(), move |words| typed.set(words))}
                <button class="button primary" disabled=move || agent.read().is_empty()>
                    "Search"
                </button>
            </form>
            {agents.view("Loading your agents…", |_| ().into_any())}
            {results.view("Searching…", show)}
        </Page>
    }
    .into_any()
}

fn passage(passage: &Passage) -> Option<AnyView> {
    let title = passage.title().or_else(|| passage.document_id())?;
    let source: Vec<_> = passage
        .locator()
        .map(|locator| text::label_of(&locator))
        .into_iter()
        .chain(passage.document_id())
        .collect();
    let card = view! {
        <li class="card">
            <div class="row">
                <h2 class="grow">{ui::name(&title)}</h2>
                {passage
                    .score()
                    .map(|score| ui::badge(
                        Tone::Good,
                        &format!(
                            "Score {}",
                            Number::from(score).to_fixed(2).map(String::from).unwrap_or_default(),
                        ),
                    ))}
            </div>
            <p class="typed" dir="auto">
                {passage.excerpt()?}
            </p>
            <p class="muted small">{ui::name(&source.join(" · "))}</p>
        </li>
    };
    Some(card.into_any())
}
