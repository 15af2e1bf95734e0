//! The relay's Durable Object. One stands for each `Relay-Write-Id`, and one more has the table of held replies.

use std::rc::Rc;

use endue_core::Millis;
use endue_relay::{ID_KEPT_MS, Purpose, Writes};
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use web_sys::{Request, Url};

use super::reply_table::{self, ReplyTable};
use super::sealed_replies::SealedReplies;
use crate::web;
use crate::worker::durable::Store;
use crate::worker::env::Env;

const FORWARDED_AT: &str = "forwarded_at";

#[wasm_bindgen]
pub struct RelayWrite {
    store: Store,
    writes: Rc<Writes<SealedReplies>>,
}

#[wasm_bindgen]
impl RelayWrite {
    #[wasm_bindgen(constructor)]
    pub fn new(store: Store, env: JsValue) -> Result<Self, JsError> {
        let namespace = Env(env).binding("WRITES").map_err(|complaint| JsError::new(&complaint))?;
        Ok(Self { store, writes: Rc::new(Writes::holding_in(SealedReplies(namespace))) })
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<Response>")]
    pub fn fetch(&self, request: Request) -> Promise {
        let (store, writes) = (self.store.clone(), Rc::clone(&self.writes));
        web::answer(async move {
            // A page's request arrives only under the relay's own path.
            if let Some(name) = Url::new(&request.url())?.pathname().strip_prefix(reply_table::PATH) {
                return ReplyTable(store).serve(&request, name).await;
            }
            match Purpose::of(&request) {
                Ok(purpose) => writes.serve_recording(&request, purpose, || record_first(&store)).await,
                Err(failure) => failure.into(),
            }
        })
    }

    /// Deletes the replies that have expired, and says whether all else can go too.
    pub fn expire(&self) -> Result<bool, JsValue> {
        ReplyTable(self.store.clone()).tidy()
    }
}

fn record_first(store: &Store) -> Result<bool, JsValue> {
    let is_first = store.get::<Millis>(FORWARDED_AT)?.is_none();
    if is_first {
        store.put(FORWARDED_AT, &web::now())?;
        store.wake_at(web::now() + ID_KEPT_MS);
    }
    Ok(is_first)
}
