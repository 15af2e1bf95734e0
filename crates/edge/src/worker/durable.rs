//! Durable Objects: finding one, and its storage.

use endue_core::Millis;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use wasm_bindgen::prelude::*;

use crate::web::Fetcher;

/// The version of every value whose format has not changed. `tests/edge/fixtures` holds a sample of each.
const FIRST_VERSION: u32 = 1;

#[wasm_bindgen]
extern "C" {
    pub type Namespace;

    #[wasm_bindgen(method, js_name = getByName)]
    pub fn object(this: &Namespace, name: &str) -> Fetcher;

    /// `js/worker/store.ts`. Its calls are synchronous, so nothing can come between a check and a write, and
    /// Cloudflare holds back every outgoing request until the writes before it are durable.
    #[wasm_bindgen(typescript_type = "import('../../../js/worker/store.ts').Store")]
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
        let Some((_, value)) = self.get_versioned(key, FIRST_VERSION)? else { return Ok(None) };
        Ok(Some(serde_json::from_value(value).map_err(JsError::from)?))
    }

    /// A value with the version of its format, which may be `newest` at most.
    pub fn get_versioned(&self, key: &str, newest: u32) -> Result<Option<(u32, Value)>, JsValue> {
        let Some(text) = self.get_text(key)? else { return Ok(None) };
        let Stored { version, value } = serde_json::from_str(&text).map_err(JsError::from)?;
        if version > newest {
            let complaint =
                "The stored data is from a newer version of this Worker. Deploy that version again.";
            return Err(JsError::new(complaint).into());
        }
        Ok(Some((version, value)))
    }

    pub fn put(&self, key: &str, value: &impl Serialize) -> Result<(), JsValue> {
        self.put_versioned(key, FIRST_VERSION, value)
    }

    pub fn put_versioned(&self, key: &str, version: u32, value: &impl Serialize) -> Result<(), JsValue> {
        self.put_text(key, &serde_json::to_string(&Stored { version, value }).map_err(JsError::from)?)
    }

    pub fn keys_under(&self, prefix: &str) -> Result<Vec<String>, JsValue> {
        self.keys_between(prefix, &format!("{prefix}~"))
    }

    /// Has the object's `alarm` called then, even if the object is evicted or crashes meanwhile.
    pub fn wake_at(&self, time: Millis) {
        self.set_alarm(time as f64);
    }
}

/// Logs what the storage threw, and gives the core an error in its place.
pub fn storage_failure(thrown: JsValue) -> endue_core::Error {
    web_sys::console::error_1(&thrown);
    endue_core::error!(Internal, "The Worker's storage cannot be used.")
}
