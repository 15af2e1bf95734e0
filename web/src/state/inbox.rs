//! The inbox. Endue keeps no read marks and gives each item for a while only, so both are stored here.

use endue_core::endue::results::InboxItem;
use endue_core::endue::{Tool, tools::ListInbox};
use endue_core::{CallOptions, Json as _};
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::account::Account;
use crate::platform::requests::{Load, Problem};
use crate::platform::storage::{Watched, records};

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub item: InboxItem,
    pub read: bool,
}

#[derive(Clone, Copy)]
pub struct Inbox {
    prefix: StoredValue<String>,
    pub entries: Watched<Entry>,
    pub caught_up: RwSignal<bool>,
    /// Ends only in failure.
    pub following: Load<()>,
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
        Self { entries: Watched::new(prefix.clone()), prefix: StoredValue::new(prefix), caught_up, following }
    }

    pub fn unread(self) -> usize {
        self.entries.records.read().iter().filter(|(_, entry)| !entry.read).count()
    }

    pub fn mark_read(self, ids: Vec<String>) {
        let prefix = self.prefix.get_value();
        spawn_local(async move {
            for id in ids {
                records::update(&format!("{prefix}{id}"), |entry: &mut Entry| entry.read = true).await;
            }
        });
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
