//! The parts of the web platform that server runtimes share, in a form that Rust can use.

use endue_core::Millis;
use gloo_net::http::ResponseBuilder;
use js_sys::{Date, Promise, Reflect};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::{ReadableStream, Request, Response, console};

/// A reply, or what the host threw.
pub type Reply = Result<Response, JsValue>;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_name = fetch)]
    async fn global_fetch(request: &Request) -> Result<JsValue, JsValue>;

    /// Anything that answers requests: the static assets, or a Durable Object.
    #[wasm_bindgen(typescript_type = "{ fetch(request: Request): Promise<Response> }")]
    #[derive(Clone)]
    pub type Fetcher;

    #[wasm_bindgen(method, catch, js_name = fetch)]
    fn start(this: &Fetcher, request: &Request) -> Result<Promise, JsValue>;
}

impl Fetcher {
    pub async fn fetch(&self, request: &Request) -> Reply {
        Ok(JsFuture::from(self.start(request)?).await?.unchecked_into())
    }
}

pub async fn fetch(request: &Request) -> Reply {
    Ok(global_fetch(request).await?.unchecked_into())
}

/// A handler's reply as a promise. What the host threw goes to the log, and not to the caller.
pub fn answer(handler: impl Future<Output = Reply> + 'static) -> Promise {
    future_to_promise(async move {
        let reply = handler.await.or_else(|thrown| {
            console::error_1(&thrown);
            text(500, "The server failed. Its log says why.")
        });
        Ok(reply?.into())
    })
}

pub fn now() -> Millis {
    Date::now() as Millis
}

pub fn header(request: &Request, name: &str) -> Option<String> {
    request.headers().get(name).ok().flatten()
}

/// A property of a JavaScript value, or `undefined`.
pub fn property(value: &JsValue, name: &str) -> JsValue {
    Reflect::get(value, &name.into()).unwrap_or_default()
}

/// A reply of our own, which no cache keeps and no browser reinterprets.
pub fn own(status: u16, content_type: &str, body: &str) -> Reply {
    let response = ResponseBuilder::new()
        .status(status)
        .header("content-type", content_type)
        .header("cache-control", "no-store")
        .header("x-content-type-options", "nosniff")
        .body(Some(body));
    Ok(response.map_err(JsError::from)?.into())
}

pub fn text(status: u16, message: &str) -> Reply {
    own(status, "text/plain; charset=utf-8", message)
}

pub fn json(status: u16, body: &serde_json::Value) -> Reply {
    own(status, "application/json", &body.to_string())
}

/// A document that any page may read, and that caches may keep for a few minutes.
pub fn public_document(body: &serde_json::Value) -> Reply {
    with_headers(
        json(200, body)?,
        &[("access-control-allow-origin", "*"), ("cache-control", "public, max-age=300")],
    )
}

pub fn with_headers(response: Response, headers: &[(&str, &str)]) -> Reply {
    headers.iter().try_for_each(|(name, value)| response.headers().set(name, value))?;
    Ok(response)
}

/// A reply with this status and these headers around a body that is not read.
pub fn streamed(status: u16, headers: &web_sys::Headers, body: Option<&ReadableStream>) -> Reply {
    Response::new_with_opt_readable_stream_and_init(body, &response_init(status, headers))
}

/// A copy of a fetched reply, whose own headers cannot be changed.
pub fn editable(response: &Response) -> Reply {
    streamed(response.status(), &response.headers(), response.body().as_ref())
}

pub fn response_init(status: u16, headers: &web_sys::Headers) -> web_sys::ResponseInit {
    let init = web_sys::ResponseInit::new();
    init.set_status(status);
    init.set_headers(headers);
    init
}
