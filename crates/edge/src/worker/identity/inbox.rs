//! Carrying the identity's inbox to the owner's webhook: at least once, and in order.

use std::cell::RefCell;
use std::rc::Rc;

use endue_core::WebUrl;
use endue_core::endue::tools::ListInbox;
use endue_core::endue::{Endue, Inbox};
use endue_core::identity::{DidSignIn, Identity};
use endue_core::{Auth, CallOptions, Config, Host, Json, Millis, Slots};
use endue_fetch::Fetch;
use js_sys::Promise;
use serde_json::Value;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use web_sys::Request;

use super::HostedIdentity;
use super::webhook::Webhook;
use crate::web;
use crate::worker::Part;
use crate::worker::durable::{Namespace, Store};

/// The checkpoint is stored under this name, so it must never change.
const OBJECT_NAME: &str = "courier";
use crate::worker::env::Env;

/// Leaves room for the sign-in within the 50 requests that Cloudflare's free plan gives one event.
const ITEMS_PER_ROUND: usize = 35;
/// Cloudflare ends a cron event or an alarm after this long.
const LONGEST_ROUND: Millis = 15 * 60_000;

struct Settings {
    endue: WebUrl,
    identity: Identity,
    webhook: Webhook,
}

impl Settings {
    fn read(env: &Env) -> Part<Self> {
        let Some(webhook) = Webhook::configure(env)? else { return Ok(None) };
        let hosted = HostedIdentity::configure(env)?
            .ok_or("INBOX_WEBHOOK_URL needs IDENTITY_KEY and IDENTITY_DID.")?;
        Ok(Some(Self { endue: env.endue_url()?, identity: hosted.identity, webhook }))
    }
}

/// What the cron trigger calls. The work is done in one Durable Object, so that two ticks cannot overlap.
pub struct InboxFeed(Namespace);

impl InboxFeed {
    pub fn configure(env: &Env) -> Part<Self> {
        Settings::read(env)?.map(|_| env.binding("COURIER").map(Self)).transpose()
    }

    pub async fn deliver(&self) -> Result<(), JsValue> {
        let response =
            self.0.object(OBJECT_NAME).fetch(&Request::new_with_str("https://courier.invalid/")?).await?;
        let advice =
            "The inbox was not wholly delivered, and the log says why. The next tick goes on from there.";
        if response.ok() { Ok(()) } else { Err(JsError::new(advice).into()) }
    }
}

#[wasm_bindgen]
pub struct InboxObject(Rc<InboxState>);

struct InboxState {
    host: Fetch,
    store: Store,
    settings: Settings,
    one_round: Slots,
    /// Kept while the object lives, which saves a sign-in and a handshake each tick.
    connection: RefCell<Option<Endue<Fetch>>>,
}

#[wasm_bindgen]
impl InboxObject {
    #[wasm_bindgen(constructor)]
    pub fn new(store: Store, env: JsValue) -> Result<Self, JsError> {
        let settings = Settings::read(&Env(env)).map_err(|complaint| JsError::new(&complaint))?;
        let settings = settings.ok_or_else(|| JsError::new("The inbox is off."))?;
        let connection = RefCell::default();
        Ok(Self(Rc::new(InboxState {
            host: Fetch::default(),
            store,
            settings,
            one_round: Slots::new(1),
            connection,
        })))
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<Response>")]
    pub fn fetch(&self) -> Promise {
        let state = Rc::clone(&self.0);
        web::answer(async move { state.round().await.and_then(|()| web::text(200, "Delivered.")) })
    }

    /// Goes on with a backlog.
    #[wasm_bindgen(unchecked_return_type = "Promise<void>")]
    pub fn alarm(&self) -> Promise {
        let state = Rc::clone(&self.0);
        future_to_promise(async move { state.round().await.map(|()| JsValue::UNDEFINED) })
    }
}

impl InboxState {
    /// The checkpoint moves only past an item that the webhook took, and a failure ends the round.
    async fn round(&self) -> Result<(), JsValue> {
        let _alone = self.one_round.acquire(&self.host, LONGEST_ROUND, &|| ()).await;
        let did = self.settings.identity.did().as_str();
        let key = format!("checkpoint/{did}");
        let save = |inbox: &Inbox<Fetch>| self.store.put(&key, &inbox.checkpoint().convert::<Value>());

        let endue = self.endue().await.map_err(JsError::from)?;
        let inbox = match self.store.get::<Value>(&key)? {
            Some(checkpoint) => endue.resume_inbox(&checkpoint.convert()),
            None => endue.watch_inbox(ListInbox::default()),
        };
        let mut inbox = inbox.map_err(JsError::from)?;
        // Pins the start, or items would slide out of Endue's default window while the webhook is down.
        save(&inbox)?;
        for _ in 0..ITEMS_PER_ROUND {
            let Some(item) = inbox.next_waiting(&CallOptions::default()).await.map_err(JsError::from)? else {
                return save(&inbox);
            };
            self.settings.webhook.deliver(&self.host, did, item.0).await?;
            save(&inbox)?;
        }
        self.store.wake_at(self.host.now());
        Ok(())
    }

    async fn endue(&self) -> endue_core::Result<Endue<Fetch>> {
        if let Some(endue) = self.connection.borrow().clone() {
            return Ok(endue);
        }
        let Settings { endue: url, identity, .. } = &self.settings;
        let auth =
            Auth::Credential(Rc::new(DidSignIn::new(self.host.clone(), identity.clone(), url.expose())?));
        let endue = Endue::connect(self.host.clone(), Config { auth, ..Config::new(url.expose()) }).await?;
        Ok(self.connection.borrow_mut().insert(endue).clone())
    }
}
