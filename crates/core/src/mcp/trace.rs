//! The events that `on_trace` receives. Each has a `type` and the time `at` which it happened.

use super::Client;
use crate::auth::MASK;
use crate::host::{Request, Response};
use crate::http::without_query;
use crate::json::ToJson;
use crate::{Error, Host, Json, Millis, Result};

const SHOWN_RESPONSE_HEADERS: [&str; 7] = [
    "content-type",
    "retry-after",
    "www-authenticate",
    "ratelimit",
    "x-ratelimit-limit",
    "x-ratelimit-remaining",
    "x-ratelimit-reset",
];

impl<H: Host> Client<H> {
    /// Builds the event only if somebody listens. The listener gets a copy that it may keep.
    fn trace(&self, kind: &str, describe: &dyn Fn(H::Json) -> H::Json) {
        if let Some(on_trace) = &self.shared.config.on_trace {
            let event = describe(
                H::Json::object().with_text("type", kind).with_some("at", self.shared.host.now().to_json()),
            );
            if let Some(event) = event.stringify().and_then(|text| self.redacted_text(text).parse()) {
                on_trace(event);
            }
        }
    }

    /// Returns the number that ties the response's event to this one.
    pub(super) fn trace_request(&self, request: &Request<H::Json>, message: Option<&H::Json>) -> u64 {
        let exchange = self.shared.last_exchange.get() + 1;
        self.shared.last_exchange.set(exchange);
        self.trace("request", &|event| {
            let mut headers = request.headers.members();
            let custom = self.shared.config.headers.iter().map(|(name, _)| name.as_str());
            for name in custom.chain(["authorization", "x-api-key", "mcp-session-id"]).map(H::Json::string) {
                if headers.entry(&name).is_some() {
                    headers.insert(&name, Json::string(MASK));
                }
            }
            event
                .with_some("exchange", exchange.to_json())
                .with_text("method", request.method)
                .with_text("url", without_query(&request.url))
                .with("headers", headers)
                .with_some("message", message.cloned())
        });
        exchange
    }

    pub(super) fn trace_response(&self, exchange: u64, sent_at: Millis, outcome: &Result<H::Response>) {
        self.trace("response", &|event| {
            let elapsed = self.shared.host.now().saturating_sub(sent_at);
            let event =
                event.with_some("exchange", exchange.to_json()).with_some("elapsedMs", elapsed.to_json());
            match outcome {
                Ok(response) => {
                    let shown = |all: H::Json, name| all.with_some(name, response.header(name).to_json());
                    let headers = SHOWN_RESPONSE_HEADERS.into_iter().fold(Json::object(), shown);
                    event.with("status", Json::number(response.status().into())).with("headers", headers)
                }
                Err(error) => event.with_text("error", &error.message),
            }
        });
    }

    pub(super) fn trace_message(&self, message: &H::Json) {
        self.trace("message", &|event| event.with("message", message.clone()));
    }

    pub(super) fn trace_wait(&self, reason: &str, wait: Millis) {
        self.trace("wait", &|event| event.with_text("reason", reason).with_some("waitMs", wait.to_json()));
    }

    pub(super) fn trace_retry(&self, cause: &Error, wait: Millis) {
        self.trace("retry", &|event| {
            event.with_text("reason", &cause.message).with_some("waitMs", wait.to_json())
        });
    }

    pub(super) fn trace_dropped_tool(&self, name: H::Json) {
        self.trace("dropped_tool", &|event| {
            event.with("name", name.clone()).with_text("reason", "Its x-mcp-header annotation is invalid.")
        });
    }
}
