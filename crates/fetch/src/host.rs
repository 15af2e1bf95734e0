use std::rc::Rc;

use endue_core::host::{Collected, Request, Response};

use endue_core::{Error, Host, Json, LocalFuture, Millis, Result, WebUrl, error};
use wasm_bindgen::{JsValue, UnwrapThrowExt};

use crate::failure::Thrown;
use crate::offline::mention_offline;
use crate::pending::Pending;
use crate::resends::StreamSupport;
use crate::{Chunk, JsJson, connection_failure, executor, io};

/// How long a body that should be ending may take, before its connection is closed instead.
const LINGER_MS: u32 = 200;
/// How many more chunks such a body may bring.
const LINGER_CHUNKS: u32 = 8;

/// Given a request, when it left, and what came of it.
type Watcher = dyn Fn(&Request<JsJson>, Millis, &Result<FetchResponse>);

/// A host over JavaScript's `fetch`, timers and `crypto`. The default uses the global `fetch`.
#[derive(Clone, Default)]
pub struct Fetch(pub(crate) Rc<Settings>);

#[derive(Default)]
pub(crate) struct Settings {
    /// `{ fetch?, relay? }`.
    route: Option<JsJson>,
    /// Whether the relay recognises a resend wherever it arrives, so that none has to be prevented.
    pub relay_stops_resends: bool,
    pub streams: StreamSupport,
    watcher: Option<Rc<Watcher>>,
}

impl Fetch {
    /// A host that calls `fetch` in place of the global one, unless it is undefined.
    pub fn using(fetch: JsValue) -> Self {
        Self::routed(JsJson::object().with("fetch", JsJson(fetch)))
    }

    /// A host that looks at the members `fetch` and `relay` of `route` before each request. That relay
    /// may run as several instances.
    pub fn routed(route: JsJson) -> Self {
        Self(Rc::new(Settings { route: Some(route), ..Settings::default() }))
    }

    /// This host, sending every request through the local server's or the Worker's relay, such as `/relay`.
    pub fn via_relay(self, relay: &str) -> Self {
        let route = JsJson::object().with_some("fetch", self.route("fetch")).with_text("relay", relay);
        let watcher = self.0.watcher.clone();
        Self(Rc::new(Settings {
            route: Some(route),
            relay_stops_resends: true,
            watcher,
            ..Settings::default()
        }))
    }

    /// This host, telling `watcher` of each request once it has its response or has failed.
    pub fn watched(self, watcher: Rc<Watcher>) -> Self {
        let (route, relay_stops_resends) = (self.0.route.clone(), self.0.relay_stops_resends);
        Self(Rc::new(Settings { route, relay_stops_resends, watcher: Some(watcher), ..Settings::default() }))
    }

    fn route(&self, name: &'static str) -> Option<JsJson> {
        self.0.route.as_ref()?.field(name)
    }

    pub(crate) fn relay(&self) -> Option<String> {
        self.route("relay")?.to_text()
    }

    /// Hands `request` to `fetch` one time, addressed to its server or to the relay.
    pub(crate) fn attempt<'a>(
        &'a self,
        request: &'a Request<JsJson>,
        as_stream: bool,
    ) -> LocalFuture<'a, Result<FetchResponse>> {
        Box::pin(async move {
            let relay = self.relay();
            let init = match relay {
                Some(_) => self.init_for_relay(request),
                None => JsJson::object()
                    .with_text("method", request.method)
                    .with("headers", request.headers.members()),
            };
            let init = init.with_some("body", request.body.clone());
            let response =
                self.fetch(relay.as_deref().unwrap_or(request.url.expose()), init, as_stream).await?;
            if relay.is_some() {
                crate::relay::response_or_relay_error(response).await?
            } else {
                Ok(response)
            }
        })
    }

    pub(crate) async fn fetch(&self, url: &str, init: JsJson, as_stream: bool) -> Result<FetchResponse> {
        let init = init.with_text("redirect", "manual");
        let exchange = Exchange(Some(io::new_exchange()));
        let function = self.route("fetch").map_or(JsValue::UNDEFINED, |function| function.0);
        let sent = Pending::new(|key| io::send(key, exchange.handle(), &function, url, &init.0, as_stream));
        let response = sent.await.map_err(|thrown| connection_failure(&thrown, url, as_stream))?;
        match u16::try_from(io::status_of(&response)) {
            Ok(status) => Ok(FetchResponse { exchange, response, status }),
            Err(_) => {
                Err(error!(InvalidInput, "The fetch function did not return a standard Response.")
                    .may_have_run())
            }
        }
    }
}

/// Whether `request` must reach its server once at most.
pub(crate) fn is_write(request: &Request<JsJson>) -> bool {
    request.is_write || request.write_id.is_some()
}

impl Host for Fetch {
    type Json = JsJson;
    type Response = FetchResponse;

    async fn send(&self, request: &Request<JsJson>) -> Result<FetchResponse> {
        let sent_at = self.now();
        let outcome = self.send_unless_offline(request).await;
        if let Some(watcher) = &self.0.watcher {
            watcher(request, sent_at, &outcome);
        }
        outcome
    }

    async fn collect(&self, write_id: &str) -> Result<Collected<FetchResponse>> {
        self.collect_from_relay(write_id).await
    }

    fn release(&self, write_id: &str) {
        self.release_at_relay(write_id);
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
        // Only a path is taken to be on the page's origin: "example.com/mcp" is a mistake.
        let page = if url.starts_with('/') { io::page_origin() } else { None };
        io::resolve_url(url, base.or(page.as_deref()))
    }

    fn parse_time(&self, text: &str) -> Option<Millis> {
        // `Date.parse` would find a date in "-1" too.
        if JsJson::string(text).matches(r"\d\d:\d\d") != Some(true) {
            return None;
        }
        Some(io::parse_time(text)).filter(|time| *time >= 0.0).map(|time| time as Millis)
    }

    fn format_time(&self, time: Millis) -> String {
        io::format_time(time as f64)
    }

    fn is_cross_origin(&self, url: &WebUrl) -> bool {
        self.relay().is_none() && io::page_origin().is_some_and(|page| page != url.origin())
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
        let result =
            Pending::new(|key| io::read(key, exchange, &self.response)).await.map_err(broken_reply)?;
        Ok(io::chunk_of(exchange, &result).map(|bytes| Chunk(bytes.into())))
    }

    fn release(mut self) {
        if let Some(exchange) = self.exchange.0.take() {
            io::release(&exchange, &self.response, LINGER_MS, LINGER_CHUNKS);
        }
    }
}

fn broken_reply(thrown: JsValue) -> Error {
    let cause = Thrown(io::describe(&thrown));
    mention_offline(error!(Network, "The connection broke during the reply: {cause}.").caused_by(cause))
        .may_have_run()
}
