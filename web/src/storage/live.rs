//! Records that stay current on screen, whichever tab changes them.

use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use leptos::prelude::*;
use serde::de::DeserializeOwned;
use std::cell::RefCell;
use std::collections::BTreeMap;
use wasm_bindgen::prelude::*;
use web_sys::{BroadcastChannel, MessageEvent};

use super::records;
use crate::browser::tasks::spawn_scoped;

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

/// The records under a prefix, by the rest of their keys.
pub struct Live<T> {
    pub records: RwSignal<BTreeMap<String, T>>,
    pub loaded: RwSignal<bool>,
}

impl<T> Clone for Live<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Live<T> {}

impl<T: DeserializeOwned + Clone + Send + Sync + 'static> Live<T> {
    pub fn new(prefix: String) -> Self {
        let live = Self { records: RwSignal::default(), loaded: RwSignal::new(false) };
        let mut changes = changes();
        spawn_scoped(async move {
            live.reread(&prefix, "").await;
            live.loaded.set(true);
            while let Some(changed) = changes.next().await {
                if let Some(part) =
                    changed.strip_prefix(&prefix).or(prefix.starts_with(&changed).then_some(""))
                {
                    live.reread(&prefix, part).await;
                }
            }
        });
        live
    }

    pub fn get(&self, id: &str) -> Option<T> {
        self.records.read().get(id).cloned()
    }

    async fn reread(self, prefix: &str, part: &str) {
        let fresh = records::list::<T>(&format!("{prefix}{part}")).await;
        self.records.update(|records| {
            records.retain(|id, _| !id.starts_with(part));
            records.extend(fresh.into_iter().map(|(rest, record)| (format!("{part}{rest}"), record)));
        });
    }
}
