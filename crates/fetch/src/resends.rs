//! Keeping a runtime from sending a write twice.
//!
//! When a reused connection drops, Deno and browsers send the request again inside the same `fetch`. They cannot
//! if its body is a stream. But not every server takes one, a browser streams only over HTTP/2 or later, and its
//! refusal looks just like a lost reply. So streams are first tried on a request that is safe to repeat.

use std::cell::{Cell, RefCell};

use endue_core::host::{Request, Response};

use endue_core::{Host, Millis, Reach, Result, WebUrl, error};

use crate::host::is_write;
use crate::{Fetch, FetchResponse, JsJson, io};

const LENGTH_REQUIRED: u16 = 411;
/// How long other writes wait for the first one's ping, and how often they look.
const PING_TIMEOUT: Millis = 5_000;
const PING_POLL_INTERVAL: Millis = 20;

/// Whether this runtime sends a request again by itself, unless its body is a stream.
pub fn runtime_resends() -> bool {
    io::is_deno() || io::page_origin().is_some()
}

/// Which origins take a streamed body by one host's route, as far as that is known.
#[derive(Default)]
pub(crate) struct StreamSupport {
    by_origin: RefCell<Vec<(String, bool)>>,
    pinging_until: Cell<Millis>,
}

impl StreamSupport {
    fn of(&self, request: &Request<JsJson>) -> Option<bool> {
        let by_origin = self.by_origin.borrow();
        by_origin
            .iter()
            .find(|(origin, _)| origin == request.url.origin())
            .map(|(_, takes_streams)| *takes_streams)
    }

    fn record(&self, request: &Request<JsJson>, takes_streams: Option<bool>) {
        let (origin, mut by_origin) = (request.url.origin(), self.by_origin.borrow_mut());
        by_origin.retain(|(known, _)| known != origin);
        by_origin.extend(takes_streams.map(|takes_streams| (origin.into(), takes_streams)));
    }
}

impl Fetch {
    pub(crate) async fn send_once(&self, request: &Request<JsJson>) -> Result<FetchResponse> {
        if request.body.is_some() && self.0.streams.of(request).is_none() && self.would_stream_help(request) {
            if !is_write(request) {
                return self.try_streaming(request, None).await;
            }
            self.probe_streaming_by_ping(request).await?;
        }
        if request.body.is_some() && is_write(request) && self.0.streams.of(request) == Some(true) {
            // The network may have changed to one without HTTP/2, so a failure puts streams in doubt.
            let response =
                self.attempt(request, true).await.inspect_err(|_| self.0.streams.record(request, None))?;
            if response.status() != LENGTH_REQUIRED {
                return Ok(response);
            }
            self.0.streams.record(request, Some(false));
        }
        self.attempt(request, false).await
    }

    fn would_stream_help(&self, request: &Request<JsJson>) -> bool {
        // Browsers speak HTTP/2 only over TLS.
        let is_secure = || match self.relay() {
            Some(relay) => WebUrl::parse(self, &relay).is_some_and(|relay| relay.is_https()),
            None => request.url.is_https(),
        };
        !self.0.relay_stops_resends
            && runtime_resends()
            && (io::is_deno() || is_secure() && io::can_stream_requests())
    }

    /// Sends a request that is safe to repeat as a stream, and as text if that fails. `if_both_refused` is
    /// what to conclude when the server turns both away in the same manner.
    async fn try_streaming(
        &self,
        safe: &Request<JsJson>,
        if_both_refused: Option<bool>,
    ) -> Result<FetchResponse> {
        let streamed = self.attempt(safe, true).await.ok();
        let streamed_status = streamed.as_ref().map(Response::status);
        let response = match streamed.filter(|response| matches!(response.status(), 200..300 | 429)) {
            Some(response) => response,
            None => self.attempt(safe, false).await?,
        };
        let learnt = match (streamed_status, response.status()) {
            (Some(200..300), _) => Some(true),
            (Some(streamed), as_text) if streamed == as_text => if_both_refused,
            (_, 429 | 500..) => None,
            (Some(400..500), _) => Some(false),
            // A stale connection or a passing fault must not turn the protection off.
            (_, as_text) => Some(self.attempt(safe, true).await.is_ok_and(|again| again.status() == as_text)),
        };
        self.0.streams.record(safe, self.0.streams.of(safe).or(learnt));
        Ok(response)
    }

    /// For a write that no handshake went before, as after `resume`. An error means that it was not sent.
    async fn probe_streaming_by_ping(&self, write: &Request<JsJson>) -> Result<()> {
        let Some(ping) = self.ping_before(write) else { return Ok(()) };
        let streams = &self.0.streams;
        while streams.of(write).is_none() && self.now() < streams.pinging_until.get() {
            self.sleep(PING_POLL_INTERVAL).await;
        }
        if streams.of(write).is_some() {
            return Ok(());
        }
        streams.pinging_until.set(self.now() + PING_TIMEOUT);
        let outcome = self.try_streaming(&ping, Some(true)).await;
        streams.pinging_until.set(0);
        let error = match outcome {
            Ok(_) if streams.of(write).is_some() => return Ok(()),
            Ok(response) => error!(Network, "The server answered a ping with HTTP {}.", response.status()),
            Err(error) => error,
        };
        Err(error.with_reach(Reach::NotSent).advise("The request was not sent."))
    }
}
