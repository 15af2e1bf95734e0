//! The browser's own facilities, in the shapes that the app needs. Nothing here knows what the app is for.

pub mod faults;
pub mod files;
pub mod locks;
pub mod reactive;
pub mod requests;
pub mod route;
pub mod sorting;
pub mod storage;
pub mod tasks;
pub mod text;
pub mod time;
pub mod toast;

use js_sys::Math;
use serde::Serialize;
use serde_wasm_bindgen::Serializer;
use sha2::{Digest, Sha256};
use wasm_bindgen::{JsCast, JsValue};

/// A JSON document that stays on JavaScript's side.
pub type Json = endue_fetch::JsJson;

/// A Rust value as a plain JavaScript one. A [`Json`] inside it is passed on as it is, if it is in a [`Uncopied`].
pub fn to_json(value: &impl Serialize) -> Json {
    endue_fetch::JsJson(value.serialize(&Serializer::json_compatible()).unwrap_or(JsValue::NULL))
}

/// A document that [`to_json`] does not copy, so that it keeps the order of its keys and every digit.
#[derive(Serialize)]
pub struct Uncopied(#[serde(with = "serde_wasm_bindgen::preserve")] JsValue);

impl From<Json> for Uncopied {
    fn from(document: Json) -> Self {
        Self(document.0)
    }
}

/// 96 bits of a text's SHA-256, in hexadecimal.
pub fn short_hash(text: &str) -> String {
    Sha256::digest(text).iter().take(12).map(|byte| format!("{byte:02x}")).collect()
}

/// A new id for something stored. Ids sort in the order in which they were made.
pub fn new_id() -> String {
    format!("{:011x}{:08x}", time::now() as u64, (Math::random() * f64::from(u32::MAX)) as u32)
}

/// The message of something that JavaScript threw.
pub fn describe(thrown: &JsValue) -> String {
    let message = thrown.dyn_ref::<js_sys::Error>().map(|error| error.message().into());
    message.or_else(|| thrown.as_string()).unwrap_or_else(|| "the browser gave no reason".into())
}
