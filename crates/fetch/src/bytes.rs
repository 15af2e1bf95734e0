use endue_core::json::Bytes;
use wasm_bindgen::prelude::*;

use crate::json::NonNullish;

#[wasm_bindgen(module = "/js/bytes.js")]
extern "C" {
    pub(crate) fn decode(parts: &JsValue) -> JsValue;
    fn size(bytes: &JsValue) -> usize;
    fn slice(bytes: &JsValue, start: usize, end: usize) -> JsValue;
    #[wasm_bindgen(js_name = copyOut)]
    fn copy_out(bytes: &[u8]) -> JsValue;
    #[wasm_bindgen(js_name = copyIn)]
    fn copy_in(bytes: &JsValue) -> Vec<u8>;
    #[wasm_bindgen(js_name = toBase64)]
    fn to_base64(bytes: &JsValue) -> String;
    #[wasm_bindgen(js_name = fromBase64)]
    pub(crate) fn from_base64(text: &JsValue) -> Option<NonNullish>;
}

/// Bytes that live in JavaScript, as a `Uint8Array`.
pub struct Chunk(pub JsValue);

impl Bytes for Chunk {
    fn copy_of(bytes: &[u8]) -> Self {
        Self(copy_out(bytes))
    }

    fn size(&self) -> usize {
        size(&self.0)
    }

    fn to_vec(&self) -> Vec<u8> {
        copy_in(&self.0)
    }

    fn slice(&self, start: usize, end: usize) -> Self {
        Self(slice(&self.0, start, end))
    }

    fn to_base64(&self) -> String {
        to_base64(&self.0)
    }
}
