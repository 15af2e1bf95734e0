//! Records that stay current on screen, whichever tab changes them.

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use leptos::prelude::*;
use serde::de::DeserializeOwned;
use std::cell::RefCell;
use wasm_bindgen::prelude::*;
use web_sys::{BroadcastChannel, MessageEvent};

use super::records;
use crate::platform::tasks::spawn_scoped;

thread_local! {
    static WATCHERS: RefCell<Vec<UnboundedSender<String>>> = RefCell::default();
    static OTHER_TABS: Option<BroadcastChannel> = BroadcastChannel::new("endue-client").ok().inspect(|channel| {
        let hear = |event: MessageEvent| notify(&event.data().as_string().unwrap_or_default());
        channel.set_onmessage(Some(Closure::<dyn Fn(MessageEvent)>::new(hear).into_js_value().unchecked_ref()));
    });
}

/// Tells every tab that the keys starting with `prefix` have changed.
pub(super) fn announce(prefix: &str) {
    notify(prefix);
    OTHER_TABS.with(|channel| channel.as_ref().map(|channel| channel.post_message(&prefix.into())));
}

fn notify(prefix: &str) {
    WATCHERS
        .with_borrow_mut(|watchers| watchers.retain(|watcher| watcher.unbounded_send(prefix.into()).is_ok()));
}

fn changes() -> UnboundedReceiver<String> {
    // The first use starts listening.
    OTHER_TABS.with(|_| ());
    let (sender, receiver) = unbounded();
    WATCHERS.with_borrow_mut(|watchers| watchers.push(sender));
    receiver
}

/// The records under a prefix, each with the rest of its key as its id, and in that order.
pub struct Watched<T> {
    pub records: RwSignal<Vec<(String, T)>>,
    pub loaded: RwSignal<bool>,
    prefix: StoredValue<String>,
}

impl<T> Clone for Watched<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Watched<T> {}

impl<T: DeserializeOwned + Clone + Send + Sync + 'static> Watched<T> {
    pub fn new(prefix: String) -> Self {
        let watched = Self {
            records: RwSignal::default(),
            loaded: RwSignal::new(false),
            prefix: StoredValue::new(prefix.clone()),
        };
        let mut changes = changes();
        spawn_scoped(async move {
            watched.reread("").await;
            watched.loaded.set(true);
            while let Some(changed) = changes.next().await {
                if let Some(part) =
                    changed.strip_prefix(&prefix).or(prefix.starts_with(&changed).then_some(""))
                {
                    watched.reread(part).await;
                }
            }
        });
        watched
    }

    pub fn get(&self, id: &str) -> Option<T> {
        let records = self.records.read();
        records.get(place_of(id, &records)).filter(|(found, _)| found == id).map(|(_, record)| record.clone())
    }

    /// Reads again the records whose ids start with `part`.
    pub async fn reread(self, part: &str) {
        let fresh = records::list::<T>(&format!("{}{part}", self.prefix.get_value())).await;
        self.records.update(|records| {
            records.retain(|(id, _)| !id.starts_with(part));
            let later = records.split_off(place_of(part, records));
            records.extend(fresh.into_iter().map(|(rest, record)| (format!("{part}{rest}"), record)));
            records.extend(later);
        });
    }
}

fn place_of<T>(id: &str, records: &[(String, T)]) -> usize {
    records.partition_point(|(other, _)| other.as_str() < id)
}
