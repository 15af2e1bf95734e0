//! What `on_trace` receives. Secrets are masked in all of it, and each document is a copy that may be kept.

use crate::json::ToJson;
use crate::{Json, Millis};

/// Something that the client did or saw.
#[derive(Clone, Debug, PartialEq)]
pub struct Trace<J> {
    /// When it happened.
    pub at: Millis,
    /// What happened.
    pub event: TraceEvent<J>,
}

/// What a [`Trace`] reports.
#[derive(Clone, Debug, PartialEq)]
pub enum TraceEvent<J> {
    /// An HTTP request is leaving.
    Request(TracedRequest<J>),
    /// An HTTP request got its status and headers, or failed.
    Response(TracedResponse<J>),
    /// This JSON-RPC message arrived.
    Message(J),
    /// A request is about to wait for a rate limit.
    Wait {
        /// Whose limit it is.
        reason: WaitReason,
        /// How long it will wait.
        wait_ms: Millis,
    },
    /// A request will be sent again.
    Retry {
        /// The message of the failure before.
        reason: String,
        /// How long it will wait first.
        wait_ms: Millis,
    },
    /// A listed tool was left out.
    DroppedTool {
        /// Its `name`, as the server gave it.
        name: J,
        /// What is wrong with it.
        reason: &'static str,
    },
}

/// An HTTP request in a trace.
#[derive(Clone, Debug, PartialEq)]
pub struct TracedRequest<J> {
    /// The number that its response carries too. Each client counts for itself.
    pub exchange: u64,
    /// The HTTP method.
    pub method: &'static str,
    /// The URL as it prints, without its secrets.
    pub url: String,
    /// An object of lowercase names and their values.
    pub headers: J,
    /// The JSON-RPC message in its body.
    pub message: Option<J>,
}

/// What came of a [`TracedRequest`].
#[derive(Clone, Debug, PartialEq)]
pub struct TracedResponse<J> {
    /// The number of its request.
    pub exchange: u64,
    /// The time since that left.
    pub elapsed_ms: Millis,
    /// The start of the response, or the message of the failure.
    pub outcome: Result<ResponseHead<J>, String>,
}

/// The start of an HTTP response.
#[derive(Clone, Debug, PartialEq)]
pub struct ResponseHead<J> {
    /// The HTTP status.
    pub status: u16,
    /// An object of the headers that tell of the content type, the sign-in and rate limits.
    pub headers: J,
}

/// Why a request waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WaitReason {
    /// The client keeps itself within a limit.
    Pacing,
    /// The server answered 429.
    RetryAfter,
}

impl WaitReason {
    /// The reason as JavaScript sees it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Pacing => "pacing",
            Self::RetryAfter => "retry_after",
        }
    }
}

impl<J> TraceEvent<J> {
    /// The event's `type` as JavaScript sees it.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Request(_) => "request",
            Self::Response(_) => "response",
            Self::Message(_) => "message",
            Self::Wait { .. } => "wait",
            Self::Retry { .. } => "retry",
            Self::DroppedTool { .. } => "dropped_tool",
        }
    }

    /// Why a request waits or is repeated, or why a tool was left out.
    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::Wait { reason, .. } => Some(reason.as_str()),
            Self::Retry { reason, .. } => Some(reason),
            Self::DroppedTool { reason, .. } => Some(reason),
            _ => None,
        }
    }

    /// How long a request is about to wait.
    pub fn wait_ms(&self) -> Option<Millis> {
        match self {
            Self::Wait { wait_ms, .. } | Self::Retry { wait_ms, .. } => Some(*wait_ms),
            _ => None,
        }
    }
}

impl<J: Json> Trace<J> {
    /// The trace as JavaScript sees it.
    pub fn to_json(&self) -> J {
        let json = J::object().with_text("type", self.event.type_name()).with_some("at", self.at.to_json());
        let json = match &self.event {
            TraceEvent::Request(request) => json
                .with_some("exchange", request.exchange.to_json())
                .with_text("method", request.method)
                .with_text("url", &request.url)
                .with("headers", request.headers.clone())
                .with_some("message", request.message.clone()),
            TraceEvent::Response(response) => {
                let json = json
                    .with_some("exchange", response.exchange.to_json())
                    .with_some("elapsedMs", response.elapsed_ms.to_json());
                match &response.outcome {
                    Ok(head) => json
                        .with("status", J::number(head.status.into()))
                        .with("headers", head.headers.clone()),
                    Err(message) => json.with_text("error", message),
                }
            }
            TraceEvent::Message(message) => json.with("message", message.clone()),
            TraceEvent::DroppedTool { name, .. } => json.with("name", name.clone()),
            TraceEvent::Wait { .. } | TraceEvent::Retry { .. } => json,
        };
        json.with_some("reason", self.event.reason().map(J::string))
            .with_some("waitMs", self.event.wait_ms().to_json())
    }
}
