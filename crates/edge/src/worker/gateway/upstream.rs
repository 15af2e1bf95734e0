//! The desk's one connection to Endue. Its pacer is the key's budget.

use std::cell::RefCell;
use std::rc::Rc;

use endue_core::endue::Endue;
use endue_core::time::Rate;
use endue_core::{ApiKey, Auth, Config, Error, Host, Json, Millis, Result, Slots, error};
use endue_fetch::{Fetch, JsJson};
use serde_json::Value;
use wasm_bindgen::JsValue;
use web_sys::console;

use super::settings::Settings;
use crate::worker::durable::Store;

/// Endue's 100 a minute, with time to spare: a request is counted, and then held until storage is durable.
const BUDGET: Rate = Rate { count: 100, window_ms: 64_000 };
/// What the handshake agreed, so that a restarted object needs none.
const SNAPSHOT: &str = "snapshot";
/// When the latest requests left, so that a restarted object does not spend the minute twice.
const SENT: &str = "sent";
const SENT_KEPT: Millis = 90_000;
const HANDSHAKE_LEASE: Millis = 180_000;
/// A queue of questions shares one failed handshake, and does not make one each.
const FAILURE_KEPT: Millis = 5_000;

pub struct Upstream {
    store: Store,
    url: String,
    key: ApiKey,
    connecting: Slots,
    connection: RefCell<Option<Endue<Fetch>>>,
    failure: RefCell<Option<(Millis, Error)>>,
}

impl Upstream {
    pub fn new(store: Store, settings: &Settings) -> Self {
        Self {
            store,
            url: settings.endue.clone(),
            key: settings.key.clone(),
            connecting: Slots::new(1),
            connection: RefCell::default(),
            failure: RefCell::default(),
        }
    }

    pub async fn endue(&self) -> Result<Endue<Fetch>> {
        let host = Fetch::default();
        let _alone = match self.known(host.now()) {
            Some(outcome) => return outcome,
            None => self.connecting.acquire(&host, HANDSHAKE_LEASE, &|| ()).await,
        };
        if let Some(outcome) = self.known(host.now()) {
            return outcome;
        }
        let outcome = self.connect(host.clone()).await;
        self.connection.replace(outcome.as_ref().ok().cloned());
        self.failure.replace(outcome.as_ref().err().map(|error| (host.now(), error.clone())));
        outcome
    }

    fn known(&self, now: Millis) -> Option<Result<Endue<Fetch>>> {
        let failure = self.failure.borrow().clone().filter(|(at, _)| now < at + FAILURE_KEPT);
        self.connection.borrow().clone().map(Ok).or(failure.map(|(_, error)| Err(error)))
    }

    async fn connect(&self, host: Fetch) -> Result<Endue<Fetch>> {
        let unreadable = |thrown: JsValue| {
            console::error_1(&thrown);
            error!(Internal, "The gateway's storage cannot be used.")
        };
        let store = self.store.clone();
        let on_trace = move |event: JsJson| {
            if let (Some("request"), Some(at)) = (event.text("type").as_deref(), event.float("at")) {
                note_request(&store, at as Millis).unwrap_or_else(|thrown| console::error_1(&thrown));
            }
        };
        let config = Config {
            auth: Auth::ApiKey(self.key.clone()),
            rate_limit: Some(BUDGET),
            resume: self.store.get::<Value>(SNAPSHOT).map_err(unreadable)?.map(|snapshot| snapshot.convert()),
            recent_requests: self.store.get(SENT).map_err(unreadable)?.unwrap_or_default(),
            on_trace: Some(Rc::new(on_trace)),
            ..Config::new(&self.url)
        };
        let endue = Endue::connect(host, config).await?;
        self.store.put(SNAPSHOT, &endue.client().snapshot().convert::<Value>()).map_err(unreadable)?;
        Ok(endue)
    }
}

fn note_request(store: &Store, now: Millis) -> std::result::Result<(), JsValue> {
    let mut sent: Vec<Millis> = store.get(SENT)?.unwrap_or_default();
    sent.retain(|at| at + SENT_KEPT > now);
    sent.push(now);
    store.put(SENT, &sent)
}
