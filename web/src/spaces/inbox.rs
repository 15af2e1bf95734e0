//! The inbox. Endue keeps no read marks and gives each item for a while only, so both are stored here.

use endue_core::endue::results::InboxItem;
use endue_core::endue::{Tool, tools::ListInbox};
use endue_core::{CallOptions, Json as _};
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::account::Account;
use crate::browser::route::{self, Route};
use crate::storage::{Live, records};
use crate::ui::{self, Load, Page, Problem, text};
use crate::viewers;

const PER_PAGE: usize = 50;

#[derive(Clone, Serialize, Deserialize)]
struct Entry {
    item: InboxItem,
    read: bool,
}

#[derive(Clone, Copy)]
pub struct Inbox {
    prefix: StoredValue<String>,
    entries: Live<Entry>,
    caught_up: RwSignal<bool>,
    /// Ends only in failure.
    following: Load<()>,
}

fn escaped(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}

impl Inbox {
    /// Stores new items for as long as the current view lasts.
    pub fn follow(account: Account) -> Self {
        let owner = format!("{}/{}", account.id(), escaped(&account.identity.did().unwrap_or_default()));
        let (prefix, caught_up) = (format!("inbox/{owner}/"), RwSignal::new(false));
        let place = (prefix.clone(), format!("inbox-position/{owner}"));
        let following = Load::new(move || collect(account, place.clone(), caught_up));
        Self { entries: Live::new(prefix.clone()), prefix: StoredValue::new(prefix), caught_up, following }
    }

    pub fn unread(self) -> usize {
        self.entries.records.read().iter().filter(|(_, entry)| !entry.read).count()
    }

    fn mark_read(self, ids: Vec<String>) {
        let prefix = self.prefix.get_value();
        spawn_local(async move {
            for id in ids {
                records::update(&format!("{prefix}{id}"), |entry: &mut Entry| entry.read = true).await;
            }
        });
    }

    pub fn screen(self) -> AnyView {
        let mark_all = move || {
            self.mark_read(
                self.entries
                    .records
                    .get()
                    .into_iter()
                    .filter(|(_, entry)| !entry.read)
                    .map(|(id, _)| id)
                    .collect(),
            )
        };
        let rows = move || {
            let all = self.entries.records.read();
            let dated: Vec<_> = all.iter().map(|record| (record.1.item.created_at(), record)).collect();
            let newest_first = ui::sorted(&dated, |(left, _), (right, _)| right.cmp(left));
            let entries: Vec<_> = newest_first.map(|&(_, record)| record.clone()).collect();
            if entries.is_empty() {
                let advice = "Mentions, threads that wait for you, changes in your work and invitations will appear here.";
                return self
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
                        .map(|(id, entry)| self.row(id, entry))
                        .collect(),
                )
            })
        };
        let state = move || {
            let is_quiet = self.caught_up.get() && !self.following.has_failed();
            (!is_quiet).then(|| self.following.view("Checking for news…", |()| ().into_any()))
        };
        view! {
            <Page title="Inbox" back=("Your spaces", route::href(&["spaces"])) actions=ui::button("check", "Mark all as read", mark_all) narrow=true>
                {ui::live(state)}{ui::live(rows)}
            </Page>
        }
        .into_any()
    }

    fn row(self, id: &str, Entry { item, read }: &Entry) -> AnyView {
        let dot = (!read).then(|| view! { <span class="dot" role="img" aria-label="Unread" /> });
        let Some(title) = item.text() else {
            return view! { <div class="item">{viewers::json_tree(&item.0.to_string())}{dot}</div> }
                .into_any();
        };
        let parts = [
            item.kind().map(|kind| text::humanized(&kind)),
            item.author().and_then(|author| author.name()),
            item.space_name(),
        ];
        let detail = parts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
        let (mark, to) = destination(item);
        let (id, end) = (id.to_owned(), (ui::moment(item.created_at()), dot));
        view! { <div on:click=move |_| self.mark_read(vec![id.clone()])>{ui::list_row(to.href(), mark, &title, &detail, end.into_any())}</div> }.into_any()
    }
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

async fn collect(
    account: Account,
    (prefix, position): (String, String),
    caught_up: RwSignal<bool>,
) -> Result<(), Problem> {
    let client = account.client(ListInbox::SPEC.access).await?;
    let mut inbox = match records::get::<Value>(&position).await {
        Some(checkpoint) => client.resume_inbox(&checkpoint.convert())?,
        None => client.watch_inbox(ListInbox::default())?,
    };
    caught_up.set(false);
    loop {
        let next = if caught_up.get_untracked() {
            inbox.next().await.map(Some)
        } else {
            inbox.next_waiting(&CallOptions::default()).await
        };
        match next {
            Ok(Some(item)) => {
                let item = item.detach();
                let id = escaped(&item.id().unwrap_or_else(|| item.0.to_string()));
                let key = format!("{prefix}{id}");
                spawn_local(async move { records::add(&key, &Entry { item, read: false }).await });
            }
            Ok(None) => caught_up.set(true),
            Err(error) => return Err(error.into()),
        }
        // These writes outlive the screen, and the database takes them in order.
        let (position, checkpoint) = (position.clone(), inbox.checkpoint().convert::<Value>());
        spawn_local(async move { records::put(&position, &checkpoint).await });
    }
}
