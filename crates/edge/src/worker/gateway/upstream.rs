//! The gateway's one connection to Endue. Its pacer is the key's budget.

use std::any::Any;
use std::cell::RefCell;
use std::rc::Rc;

use endue_core::WebUrl;
use endue_core::endue::Endue;
use endue_core::endue::conversation::{Connector, Outage};
use endue_core::mcp::{Trace, TraceEvent};
use endue_core::time::Rate;
use endue_core::{ApiKey, Auth, Config, Error, Host, Json, Millis, Result, Slots};
use endue_fetch::{Fetch, JsJson};
use serde_json::Value;
use wasm_bindgen::JsValue;
use web_sys::console;

use super::settings::Settings;
use crate::worker::durable::{Store, storage_failure};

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
/// Whether Endue was out of reach. The object is evicted between the visitors of a quiet site.
const OUTAGE: &str = "outage";
/// Longer than Endue holds a question open.
const SLOT_LEASE: Millis = 180_000;

/// Clones share the connection.
#[derive(Clone)]
pub struct Upstream(Rc<Shared>);

struct Shared {
    host: Fetch,
    store: Store,
    url: WebUrl,
    key: ApiKey,
    open_questions: Slots,
    outage: Outage,
    connecting: Slots,
    connection: RefCell<Option<Endue<Fetch>>>,
    failure: RefCell<Option<(Millis, Error)>>,
}

impl Upstream {
    pub fn new(store: Store, settings: &Settings) -> std::result::Result<Self, JsValue> {
        let (was_in_outage, memory) = (store.get(OUTAGE)?.unwrap_or_default(), store.clone());
        let remember = move |is_on: bool| {
            let news =
                if is_on { "Endue is out of reach, so questions are held." } else { "Endue answers again." };
            console::warn_1(&news.into());
            memory.put(OUTAGE, &is_on).unwrap_or_else(|thrown| console::error_1(&thrown));
        };
        Ok(Self(Rc::new(Shared {
            host: Fetch::default(),
            store,
            url: settings.endue.clone(),
            key: settings.key.clone(),
            open_questions: Slots::new(settings.open_questions),
            outage: Outage::remembered(was_in_outage, Rc::new(remember)),
            connecting: Slots::new(1),
            connection: RefCell::default(),
            failure: RefCell::default(),
        })))
    }
}

impl Connector for Upstream {
    type Host = Fetch;

    fn host(&self) -> &Fetch {
        &self.0.host
    }

    async fn endue(&self) -> Result<Endue<Fetch>> {
        self.0.endue().await
    }

    async fn slot(&self) -> Box<dyn Any> {
        Box::new(self.0.open_questions.acquire(&self.0.host, SLOT_LEASE, &|| ()).await)
    }

    fn outage(&self) -> &Outage {
        &self.0.outage
    }
}

impl Shared {
    async fn endue(&self) -> Result<Endue<Fetch>> {
        let host = &self.host;
        let _alone = match self.known(host.now()) {
            Some(outcome) => return outcome,
            None => self.connecting.acquire(host, HANDSHAKE_LEASE, &|| ()).await,
        };
        if let Some(outcome) = self.known(host.now()) {
            return outcome;
        }
        let outcome = self.connect().await;
        self.connection.replace(outcome.as_ref().ok().cloned());
        self.failure.replace(outcome.as_ref().err().map(|error| (host.now(), error.clone())));
        outcome
    }

    fn known(&self, now: Millis) -> Option<Result<Endue<Fetch>>> {
        let failure = self.failure.borrow().clone().filter(|(at, _)| now < at + FAILURE_KEPT);
        self.connection.borrow().clone().map(Ok).or(failure.map(|(_, error)| Err(error)))
    }

    async fn connect(&self) -> Result<Endue<Fetch>> {
        let store = self.store.clone();
        let on_trace = move |trace: Trace<JsJson>| {
            if let TraceEvent::Request(_) = trace.event {
                note_request(&store, trace.at).unwrap_or_else(|thrown| console::error_1(&thrown));
            }
        };
        let config = Config {
            auth: Auth::ApiKey(self.key.clone()),
            rate_limit: Some(BUDGET),
            resume: self
                .store
                .get::<Value>(SNAPSHOT)
                .map_err(storage_failure)?
                .map(|snapshot| snapshot.convert()),
            recent_requests: self.store.get(SENT).map_err(storage_failure)?.unwrap_or_default(),
            on_trace: Some(Rc::new(on_trace)),
            ..Config::new(self.url.expose())
        };
        let endue = Endue::connect(self.host.clone(), config).await?;
        self.store.put(SNAPSHOT, &endue.client().snapshot().convert::<Value>()).map_err(storage_failure)?;
        Ok(endue)
    }
}

fn note_request(store: &Store, now: Millis) -> std::result::Result<(), JsValue> {
    let mut sent: Vec<Millis> = store.get(SENT)?.unwrap_or_default();
    sent.retain(|at| at + SENT_KEPT > now);
    sent.push(now);
    store.put(SENT, &sent)
}
