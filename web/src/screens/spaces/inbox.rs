//! The inbox's screen.

use endue_core::endue::results::InboxItem;
use leptos::prelude::*;

use crate::platform::route::{self, Route};
use crate::state::inbox::{Entry, Inbox};
use crate::ui::{self, Page, text, viewers};

const PER_PAGE: usize = 50;

pub fn screen(inbox: Inbox) -> AnyView {
    let mark_all = move || {
        inbox.mark_read(
            inbox
                .entries
                .records
                .get()
                .into_iter()
                .filter(|(_, entry)| !entry.read)
                .map(|(id, _)| id)
                .collect(),
        )
    };
    let rows = move || {
        let all = inbox.entries.records.read();
        let dated: Vec<_> = all.iter().map(|record| (record.1.item.created_at(), record)).collect();
        let newest_first = ui::sorted(&dated, |(left, _), (right, _)| right.cmp(left));
        let entries: Vec<_> = newest_first.map(|&(_, record)| record.clone()).collect();
        if entries.is_empty() {
            let advice =
                "Mentions, threads that wait for you, changes in your work and invitations will appear here.";
            return inbox
                .caught_up
                .get()
                .then(|| ui::empty("inbox", "Nothing needs your attention", advice))
                .into_any();
        }
        ui::paged(entries.len(), PER_PAGE, move |range| {
            ui::list(
                entries
                    .get(range)
                    .unwrap_or_default()
                    .iter()
                    .map(|(id, entry)| row(inbox, id, entry))
                    .collect(),
            )
        })
    };
    let state = move || {
        let is_quiet = inbox.caught_up.get() && !inbox.following.has_failed();
        (!is_quiet).then(|| inbox.following.view("Checking for news…", |()| ().into_any()))
    };
    view! {
        <Page
            title="Inbox"
            back=("Your spaces", route::href(&["spaces"]))
            actions=ui::button("check", "Mark all as read", mark_all)
            narrow=true
        >
            {ui::reactive(state)}
            {ui::reactive(rows)}
        </Page>
    }
    .into_any()
}

fn row(inbox: Inbox, id: &str, Entry { item, read }: &Entry) -> AnyView {
    let dot = (!read).then(|| view! { <span class="dot" role="img" aria-label="Unread" /> });
    let Some(title) = item.text() else {
        return view! { <div class="item">{viewers::json_tree(&item.0.to_string())}{dot}</div> }.into_any();
    };
    let parts = [
        item.kind().map(|kind| text::humanized(&kind)),
        item.author().and_then(|author| author.name()),
        item.space_name(),
    ];
    let detail = parts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    let (mark, to) = destination(item);
    let (id, end) = (id.to_owned(), (ui::timestamp(item.created_at()), dot));
    view! {
        <div on:click=move |_| {
            inbox.mark_read(vec![id.clone()])
        }>{ui::list_row(to.href(), mark, &title, &detail, end.into_any())}</div>
    }
    .into_any()
}

/// An item's icon, and the screen on which to deal with it.
fn destination(item: &InboxItem) -> (&'static str, Route) {
    match (item.space_id().filter(|_| item.invite_id().is_none()), item.work_item_id(), item.room_id()) {
        (None, ..) => ("spaces", Route::to(&["spaces"])),
        (Some(space), Some(work), _) => ("check", Route::to(&["spaces", &space, "work", &work])),
        (Some(space), None, Some(room)) => (
            "reply",
            Route::to(&["spaces", &space, &room]).with("thread", &item.thread_id().unwrap_or_default()),
        ),
        (Some(space), None, None) => ("spaces", Route::to(&["spaces", &space])),
    }
}
