//! One line of the traffic log, and its form in an export.

use endue_core::json::ToJson;
use endue_core::mcp::{Trace, TraceEvent, TracedRequest};
use endue_core::{Json as _, Millis};

use crate::platform::{Json, text};

const MAX_MESSAGE_CHARACTERS: usize = 50_000;
/// Marks a sign-in's request in the log and in an export.
pub const SIGN_IN: &str = "sign-in";

#[derive(Clone)]
pub struct Entry {
    pub number: usize,
    /// The client that it belongs to. Each counts its exchanges and ids for itself.
    pub(super) source: usize,
    pub at: Millis,
    pub logged: Logged,
    /// Counts the changes to `logged`.
    pub version: usize,
}

#[derive(Clone)]
pub enum Logged {
    Exchange(Exchange),
    /// A request of an OAuth or DID sign-in. Its headers and bodies hold secrets, and are left out.
    SignIn {
        method: &'static str,
        url: String,
        outcome: Result<u16, String>,
        elapsed_ms: Millis,
    },
    /// Something between exchanges: a wait, a retry or a message that answers no request here.
    Event(TraceEvent<Json>),
}

/// An MCP request, with its response and its JSON-RPC reply as they come.
#[derive(Clone)]
pub struct Exchange {
    pub request: TracedRequest<Json>,
    pub response: Option<Trace<Json>>,
    pub reply: Option<Json>,
    /// The time until the later of the two.
    pub elapsed_ms: Option<Millis>,
}

impl From<TraceEvent<Json>> for Logged {
    fn from(event: TraceEvent<Json>) -> Self {
        match event {
            TraceEvent::Request(request) => {
                let request = TracedRequest { message: request.message.map(bounded), ..request };
                Self::Exchange(Exchange { request, response: None, reply: None, elapsed_ms: None })
            }
            TraceEvent::Message(message) => Self::Event(TraceEvent::Message(bounded(message))),
            event => Self::Event(event),
        }
    }
}

impl Exchange {
    /// The HTTP status or the failure's message, once there is one.
    pub fn outcome(&self) -> Option<Result<u16, String>> {
        let TraceEvent::Response(response) = &self.response.as_ref()?.event else { return None };
        Some(response.outcome.clone().map(|head| head.status))
    }

    /// Whether its message was kept whole, so that it can be sent again.
    pub fn is_whole(&self) -> bool {
        self.request.message.as_ref().is_none_or(|message| message.field("omitted").is_none())
    }

    fn is_answered_by(&self, message: &Json) -> bool {
        let id_of = |message: &Json| message.field("id").map(|id| id.to_plain_text());
        let asked = self.request.message.as_ref().and_then(id_of);
        message.text("method").is_none() && asked.is_some() && asked == id_of(message)
    }
}

impl Entry {
    /// Takes `trace` in if it is the response or the reply to this entry's request, and says whether it was.
    pub(super) fn complete_with(&mut self, trace: &Trace<Json>) -> bool {
        let Logged::Exchange(exchange) = &mut self.logged else { return false };
        match &trace.event {
            TraceEvent::Response(response) if response.exchange == exchange.request.exchange => {
                exchange.response = Some(trace.clone());
            }
            TraceEvent::Message(message) if exchange.is_answered_by(message) => {
                exchange.reply = Some(bounded(message.clone()));
            }
            _ => return false,
        }
        exchange.elapsed_ms = Some(trace.at.saturating_sub(self.at));
        self.version += 1;
        true
    }

    pub fn exchange(&self) -> Option<&Exchange> {
        match &self.logged {
            Logged::Exchange(exchange) => Some(exchange),
            _ => None,
        }
    }

    /// The entry as an export has it.
    pub fn to_json(&self) -> Json {
        let traced = |event| Trace { at: self.at, event }.to_json();
        match &self.logged {
            Logged::Exchange(exchange) => traced(TraceEvent::Request(exchange.request.clone()))
                .with_some("response", exchange.response.as_ref().map(Trace::to_json))
                .with_some("elapsedMs", exchange.elapsed_ms.to_json())
                .with_some("reply", exchange.reply.clone()),
            Logged::SignIn { method, url, outcome, elapsed_ms } => {
                let response = match outcome {
                    Ok(status) => Json::object().with("status", Json::number((*status).into())),
                    Err(message) => Json::object().with_text("error", message),
                };
                Json::object()
                    .with_text("type", "request")
                    .with_some("at", self.at.to_json())
                    .with_text("reason", SIGN_IN)
                    .with_text("method", method)
                    .with_text("url", url)
                    .with("response", response)
                    .with_some("elapsedMs", elapsed_ms.to_json())
            }
            Logged::Event(event) => traced(event.clone()),
        }
    }
}

/// A long message is kept as its start only, so that the log's memory has a bound.
fn bounded(message: Json) -> Json {
    let whole = message.stringify().map(|json| js_sys::JsString::from(json.0));
    let Some(whole) = whole.filter(|whole| whole.length() as usize > MAX_MESSAGE_CHARACTERS) else {
        return message;
    };
    // Going through Rust makes a copy. A slice would keep the whole string alive.
    let start = whole.slice(0, 2000).as_string().unwrap_or_default();
    Json::object()
        .with_some("id", message.field("id"))
        .with_some("method", message.field("method"))
        .with_text(
            "omitted",
            &format!(
                "This message has {}. Only its start is kept.",
                text::count(whole.length() as usize, "character")
            ),
        )
        .with_text("start", &start)
}
