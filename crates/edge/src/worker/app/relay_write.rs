//! The Durable Object that stands for one `Relay-Write-Id`.

use std::rc::Rc;

use js_sys::{Date, Promise};
use wasm_bindgen::prelude::*;
use web_sys::Request;

use crate::relay::{self, Call, ID_KEPT_MS, Writes};
use crate::web;
use crate::worker::durable::Store;

const FORWARDED_AT: &str = "forwarded_at";

/// It stores only that the write was forwarded. The reply, which may be private, stays in memory.
#[wasm_bindgen]
pub struct RelayWrite {
    store: Store,
    writes: Rc<Writes>,
}

#[wasm_bindgen]
impl RelayWrite {
    #[wasm_bindgen(constructor)]
    pub fn new(store: Store) -> Self {
        Self { store, writes: Rc::default() }
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<Response>")]
    pub fn fetch(&self, request: Request) -> Promise {
        let (store, writes) = (self.store.clone(), Rc::clone(&self.writes));
        web::answer(async move {
            let call = match Call::read(&request).await {
                Ok(call) => call,
                Err(failure) => return failure.into(),
            };
            if writes.is_empty() {
                if store.get::<u64>(FORWARDED_AT)?.is_some() {
                    return relay::already_forwarded();
                }
                store.put(FORWARDED_AT, &(Date::now() as u64))?;
                store.wake_at((Date::now() + ID_KEPT_MS) as u64);
            }
            writes.forward(call).await
        })
    }
}
