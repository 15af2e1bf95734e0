//! Values that cross between Rust and JavaScript.

use serde::Serialize;
use serde_wasm_bindgen::Serializer;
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

/// The message of something that JavaScript threw.
pub fn describe(thrown: &JsValue) -> String {
    let message = thrown.dyn_ref::<js_sys::Error>().map(|error| error.message().into());
    message.or_else(|| thrown.as_string()).unwrap_or_else(|| "the browser gave no reason".into())
}
