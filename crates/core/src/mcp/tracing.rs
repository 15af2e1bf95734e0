//! Reporting to `on_trace`.

use super::{Client, ResponseHead, Trace, TraceEvent, TracedRequest, TracedResponse, WaitReason};
use crate::host::{Request, Response};
use crate::json::ToJson;
use crate::{Error, Host, Json, MASK, Masker, Millis, Result};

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
    /// Builds the event only if somebody listens.
    fn trace(&self, describe: &dyn Fn(&Masker<H::Json>) -> TraceEvent<H::Json>) {
        if let Some(on_trace) = &self.shared.config.on_trace {
            on_trace(Trace { at: self.shared.host.now(), event: describe(&self.masker()) });
        }
    }

    /// Returns the number that ties the response's event to this one.
    pub(super) fn trace_request(&self, request: &Request<H::Json>, message: Option<&H::Json>) -> u64 {
        let exchange = self.shared.last_exchange.get() + 1;
        self.shared.last_exchange.set(exchange);
        self.trace(&|masker| {
            let mut headers = masker.json(&request.headers);
            let custom = self.shared.config.headers.iter().map(|(name, _)| name.as_str());
            for name in custom.chain(["authorization", "x-api-key", "mcp-session-id"]).map(H::Json::string) {
                if headers.entry(&name).is_some() {
                    headers.insert(&name, Json::string(MASK));
                }
            }
            TraceEvent::Request(TracedRequest {
                exchange,
                method: request.method,
                url: masker.text(&request.url.to_string()),
                headers,
                message: message.map(|message| masker.json(message)),
            })
        });
        exchange
    }

    pub(super) fn trace_response(&self, exchange: u64, sent_at: Millis, outcome: &Result<H::Response>) {
        self.trace(&|masker| {
            let outcome = match outcome {
                Ok(response) => {
                    let shown = |all: H::Json, name| all.with_some(name, response.header(name).to_json());
                    let headers = SHOWN_RESPONSE_HEADERS.into_iter().fold(Json::object(), shown);
                    Ok(ResponseHead { status: response.status(), headers: masker.json(&headers) })
                }
                Err(error) => Err(masker.text(&error.message)),
            };
            let elapsed_ms = self.shared.host.now().saturating_sub(sent_at);
            TraceEvent::Response(TracedResponse { exchange, elapsed_ms, outcome })
        });
    }

    pub(super) fn trace_message(&self, message: &H::Json) {
        self.trace(&|masker| TraceEvent::Message(masker.json(message)));
    }

    pub(super) fn trace_wait(&self, reason: WaitReason, wait_ms: Millis) {
        self.trace(&|_| TraceEvent::Wait { reason, wait_ms });
    }

    pub(super) fn trace_retry(&self, cause: &Error, wait_ms: Millis) {
        self.trace(&|masker| TraceEvent::Retry { reason: masker.text(&cause.message), wait_ms });
    }

    pub(super) fn trace_dropped_tool(&self, name: H::Json) {
        let reason = "Its x-mcp-header annotation is invalid.";
        self.trace(&|masker| TraceEvent::DroppedTool { name: masker.json(&name), reason });
    }
}
