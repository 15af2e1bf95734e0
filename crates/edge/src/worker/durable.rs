//! Durable Objects: finding one, and its storage.

use endue_core::Millis;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use crate::web::Fetcher;

/// The format of every stored value. `tests/edge/fixtures` holds a sample of each.
const VERSION: u32 = 1;

#[wasm_bindgen]
extern "C" {
    pub type Namespace;

    #[wasm_bindgen(method, js_name = getByName)]
    pub fn object(this: &Namespace, name: &str) -> Fetcher;

    /// `js/store.ts`. Its calls are synchronous, so nothing can come between a check and a write, and
    /// Cloudflare holds back every outgoing request until the writes before it are durable.
    #[wasm_bindgen(typescript_type = "import('../../../crates/edge/js/store.ts').Store")]
    #[derive(Clone)]
    pub type Store;

    #[wasm_bindgen(method, catch, js_name = get)]
    fn get_text(this: &Store, key: &str) -> Result<Option<String>, JsValue>;

    #[wasm_bindgen(method, catch, js_name = put)]
    fn put_text(this: &Store, key: &str, value: &str) -> Result<(), JsValue>;

    #[wasm_bindgen(method, catch)]
    pub fn delete(this: &Store, key: &str) -> Result<(), JsValue>;

    /// The keys from `start` up to but not including `end`, in order.
    #[wasm_bindgen(method, catch, js_name = keys)]
    pub fn keys_between(this: &Store, start: &str, end: &str) -> Result<Vec<String>, JsValue>;

    #[wasm_bindgen(method, js_name = wakeAt)]
    fn set_alarm(this: &Store, time: f64);
}

#[derive(Deserialize, Serialize)]
struct Stored<T> {
    version: u32,
    value: T,
}

impl Store {
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, JsValue> {
        let Some(text) = self.get_text(key)? else { return Ok(None) };
        let stored: Stored<serde_json::Value> = serde_json::from_str(&text).map_err(JsError::from)?;
        if stored.version != VERSION {
            let complaint =
                "The stored data is from a newer version of this Worker. Deploy that version again.";
            return Err(JsError::new(complaint).into());
        }
        Ok(Some(serde_json::from_value(stored.value).map_err(JsError::from)?))
    }

    pub fn put(&self, key: &str, value: &impl Serialize) -> Result<(), JsValue> {
        self.put_text(
            key,
            &serde_json::to_string(&Stored { version: VERSION, value }).map_err(JsError::from)?,
        )
    }

    pub fn keys_under(&self, prefix: &str) -> Result<Vec<String>, JsValue> {
        self.keys_between(prefix, &format!("{prefix}~"))
    }

    /// Has the object's `alarm` called then, even if the object is evicted or crashes meanwhile.
    pub fn wake_at(&self, time: Millis) {
        self.set_alarm(time as f64);
    }
}
