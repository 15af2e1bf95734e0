//! The pane of earlier conversations.

use endue_core::endue::conversation::State;
use leptos::prelude::*;
use std::collections::BTreeSet;

use crate::platform::tasks::{sleep, spawn_scoped, yield_to_browser};
use crate::platform::time;
use crate::state::account::Account;
use crate::state::messages::{self, Conversation, PeerKind};
use crate::ui::{self, text};

const PER_PAGE: usize = 50;
const TYPING_PAUSE_MS: i32 = 150;

pub fn pane(account: Account, kind: PeerKind) -> AnyView {
    let words = RwSignal::new(String::new());
    let mentioning = search_turns(account, words);
    let found = Memo::new(move |_| {
        let (words, mentioning) = (words.read(), mentioning.read());
        let wanted = |(id, conversation): &&(String, Conversation)| {
            conversation.peer.kind == kind
                && (mentioning.contains(id)
                    || text::matches(&words, &[&conversation.title, &conversation.peer.name]))
        };
        let all = account.threads.conversations.records.read();
        let latest_first =
            ui::sorted(&all, |(_, left), (_, right)| right.updated_at.total_cmp(&left.updated_at));
        latest_first.filter(wanted).cloned().collect::<Vec<_>>()
    });
    let rows = move || {
        let found = found.get();
        if found.is_empty() {
            let why = if words.read().is_empty() {
                "Your conversations will be kept here, in this browser."
            } else {
                "No conversation holds those words."
            };
            return view! { <p class="muted small">{why}</p> }.into_any();
        }
        ui::paged(found.len(), PER_PAGE, move |range| {
            let rows =
                found.get(range).unwrap_or_default().iter().map(|found| row(account, found)).collect_view();
            view! { <ul class="stack tight">{rows}</ul> }.into_any()
        })
    };
    view! {
        <aside class="pane" aria-label="Conversations">
            <h2>"Conversations"</h2>
            {ui::search_box("Search history", words.into(), move |typed| words.set(typed))}
            {ui::reactive(rows)}
        </aside>
    }
    .into_any()
}

fn row(account: Account, (id, conversation): &(String, Conversation)) -> AnyView {
    let (Conversation { peer, title, updated_at, .. }, thread) = (conversation, id.clone());
    let (is_waiting, when) =
        (Memo::new(move |_| account.threads.is_unfinished(&thread)), time::in_short(*updated_at));
    let when = ui::reactive(move || if is_waiting.get() { "waiting…".into() } else { when.clone() });
    let content = view! {
        <span class="lines">
            <span class="clip">{ui::name(title)}</span>
            <span class="clip muted small">{ui::name(&peer.name)}" · "{when}</span>
        </span>
        {ui::reactive(move || is_waiting.get().then(|| view! { <span class="busy" /> }))}
    };
    view! { <li>{ui::nav_link(&[peer.kind.area(), &peer.id, id], content)}</li> }.into_any()
}

/// The ids of the conversations in which one turn holds all the words.
fn search_turns(account: Account, words: RwSignal<String>) -> RwSignal<BTreeSet<String>> {
    let mentioning = RwSignal::new(BTreeSet::new());
    ui::effect(move || {
        let Some(words) = text::non_blank(&words.read()) else { return };
        spawn_scoped(async move {
            sleep(TYPING_PAUSE_MS).await;
            let mut found = BTreeSet::new();
            for (position, (thread, turn)) in messages::all_turns(&account.id()).await.into_iter().enumerate()
            {
                let answer = match &turn.state {
                    State::Ended(answer) => answer.text.as_deref(),
                    _ => None,
                };
                if text::matches(&words, &[&turn.message.text, answer.unwrap_or_default()]) {
                    found.insert(thread);
                }
                if position % 200 == 199 {
                    yield_to_browser().await;
                }
            }
            mentioning.set(found);
        });
    });
    mentioning
}
