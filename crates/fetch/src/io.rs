//! The functions of `js/io.js`. Those that take a `key` return a ticket for a `Pending`.

use wasm_bindgen::prelude::*;

use crate::json::NonNullish;

#[wasm_bindgen(module = "/js/io.js")]
extern "C" {
    #[wasm_bindgen(js_name = onSettled)]
    pub fn on_settled(wake: JsValue);
    #[wasm_bindgen(js_name = stateOf)]
    pub fn state_of(ticket: &JsValue) -> u8;
    #[wasm_bindgen(js_name = valueOf)]
    pub fn value_of(ticket: &JsValue) -> JsValue;
    pub fn forget(ticket: &JsValue);

    pub fn sleep(key: usize, ms: f64) -> JsValue;
    pub fn ask(key: usize, callback: &JsValue, a: &JsValue, b: &JsValue) -> JsValue;
    pub fn notify(listener: &JsValue, value: &JsValue) -> JsValue;

    #[wasm_bindgen(js_name = newExchange)]
    pub fn new_exchange() -> JsValue;
    pub fn send(
        key: usize,
        exchange: &JsValue,
        fetch: &JsValue,
        url: &str,
        init: &JsValue,
        as_stream: bool,
    ) -> JsValue;
    /// A request body as a stream that no runtime can send a second time.
    #[wasm_bindgen(js_name = streamOf)]
    pub fn stream_of(body: &JsValue) -> JsValue;
    #[wasm_bindgen(js_name = canStreamRequests)]
    pub fn can_stream_requests() -> bool;
    #[wasm_bindgen(js_name = isDeno)]
    pub fn is_deno() -> bool;
    #[wasm_bindgen(js_name = isOffline)]
    pub fn is_offline() -> bool;
    #[wasm_bindgen(js_name = statusOf)]
    pub fn status_of(response: &JsValue) -> i32;
    pub fn header(response: &JsValue, name: &str) -> Option<String>;
    pub fn read(key: usize, exchange: &JsValue, response: &JsValue) -> JsValue;
    #[wasm_bindgen(js_name = chunkOf)]
    pub fn chunk_of(exchange: &JsValue, result: &JsValue) -> Option<NonNullish>;
    pub fn abort(exchange: &JsValue);
    /// Reads a body to its end, or aborts it after `ms` or `chunks`.
    pub fn release(exchange: &JsValue, response: &JsValue, ms: u32, chunks: u32);

    pub fn now() -> f64;
    #[wasm_bindgen(js_name = parseTime)]
    pub fn parse_time(text: &str) -> f64;
    #[wasm_bindgen(js_name = formatTime)]
    pub fn format_time(time: f64) -> String;
    pub fn describe(error: &JsValue) -> String;
    #[wasm_bindgen(js_name = resolveUrl)]
    pub fn resolve_url(url: &str, base: Option<&str>) -> Option<String>;
    #[wasm_bindgen(js_name = pageOrigin)]
    pub fn page_origin() -> Option<String>;
}
