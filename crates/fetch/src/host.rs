use std::rc::Rc;

use endue_core::host::{Request, Response};
use endue_core::http::origin;
use endue_core::{Error, Host, Json, LocalFuture, Millis, Result, error};
use wasm_bindgen::{JsValue, UnwrapThrowExt};

use crate::pending::Pending;
use crate::{Chunk, JsJson, executor, io};

/// The failures after which a request is known not to have left.
const NEVER_CONNECTED: &str = "ECONNREFUSED|ENOTFOUND|EAI_AGAIN|CONNECT_TIMEOUT|ConnectionRefused";

/// Sends a request some other way than straight to its URL.
pub(crate) type Detour =
    dyn for<'a> Fn(&'a Fetch, &'a Request<JsJson>) -> LocalFuture<'a, Result<FetchResponse>>;

/// A host over JavaScript's `fetch`, timers and `crypto`. The default uses the global `fetch`.
#[derive(Clone, Default)]
pub struct Fetch {
    function: JsValue,
    pub(crate) detour: Option<Rc<Detour>>,
}

impl Fetch {
    /// A host that calls `fetch` in place of the global one, unless it is undefined.
    pub fn using(fetch: JsValue) -> Self {
        Self { function: fetch, detour: None }
    }

    pub(crate) async fn fetch(&self, url: &str, init: JsJson) -> Result<FetchResponse> {
        let exchange = Exchange(Some(io::new_exchange()));
        let sent = Pending::new(|key| io::send(key, exchange.handle(), &self.function, url, &init.0));
        let response = sent.await.map_err(|thrown| {
            // The query may hold a key, and some runtimes quote the whole URL.
            let reason = JsJson::string(&io::describe(&thrown)).replace(url, origin(url));
            let mut error =
                error!(Network, "The connection to {} failed: {}.", origin(url), reason.to_plain_text());
            error.outcome_unknown = reason.matches(NEVER_CONNECTED) != Some(true);
            error
        })?;
        match u16::try_from(io::status_of(&response)) {
            Ok(status) => Ok(FetchResponse { exchange, response, status }),
            Err(_) => {
                Err(error!(InvalidInput, "The fetch function did not return a standard Response.")
                    .may_have_run())
            }
        }
    }
}

pub(crate) fn init_of(request: &Request<JsJson>) -> JsJson {
    JsJson::object()
        .with_text("method", request.method)
        .with("headers", request.headers.members())
        .with_some("body", request.body.clone())
}

impl Host for Fetch {
    type Json = JsJson;
    type Response = FetchResponse;

    async fn send(&self, request: &Request<JsJson>) -> Result<FetchResponse> {
        match &self.detour {
            Some(detour) => detour(self, request).await,
            None => self.fetch(&request.url, init_of(request)).await,
        }
    }

    fn now(&self) -> Millis {
        io::now() as Millis
    }

    async fn sleep(&self, duration: Millis) {
        let _ = Pending::new(|key| io::sleep(key, duration as f64)).await;
    }

    fn fill_random(&self, bytes: &mut [u8]) {
        // Every supported runtime has WebCrypto, and to go on without randomness would be unsafe.
        getrandom::fill(bytes).ok().expect_throw("crypto.getRandomValues is missing");
    }

    fn spawn(&self, task: LocalFuture<'static, ()>) {
        executor::spawn(task);
    }

    fn resolve_url(&self, url: &str, base: Option<&str>) -> Option<String> {
        io::resolve_url(url, base)
    }

    fn parse_time(&self, text: &str) -> Option<Millis> {
        Some(io::parse_time(text)).filter(|time| *time >= 0.0).map(|time| time as Millis)
    }

    fn format_time(&self, time: Millis) -> String {
        io::format_time(time as f64)
    }

    fn is_cross_origin(&self, url: &str) -> bool {
        self.detour.is_none() && io::page_origin().is_some_and(|page| page != origin(url))
    }
}

/// Aborts its request when it is dropped, unless the body has ended or was released.
struct Exchange(Option<JsValue>);

impl Exchange {
    fn handle(&self) -> &JsValue {
        const RELEASED: &JsValue = &JsValue::UNDEFINED;
        self.0.as_ref().unwrap_or(RELEASED)
    }
}

impl Drop for Exchange {
    fn drop(&mut self) {
        self.0.iter().for_each(io::abort);
    }
}

/// A response from [`Fetch`].
pub struct FetchResponse {
    exchange: Exchange,
    response: JsValue,
    status: u16,
}

impl Response for FetchResponse {
    type Bytes = Chunk;

    fn status(&self) -> u16 {
        self.status
    }

    fn header(&self, name: &'static str) -> Option<String> {
        io::header(&self.response, name)
    }

    async fn chunk(&mut self) -> Result<Option<Chunk>> {
        let exchange = self.exchange.handle();
        let result = Pending::new(|key| io::read(key, exchange, &self.response)).await.map_err(broken)?;
        Ok(io::chunk_of(exchange, &result).map(|bytes| Chunk(bytes.into())))
    }

    fn release(mut self) {
        if let Some(exchange) = self.exchange.0.take() {
            io::release(&exchange, &self.response);
        }
    }
}

fn broken(thrown: JsValue) -> Error {
    error!(Network, "The connection broke during the reply: {}.", io::describe(&thrown)).may_have_run()
}
