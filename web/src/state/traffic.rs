//! What a connection has sent and received, put together from the core's trace. The core has masked
//! the credentials already.

use endue_core::Json as _;
use endue_core::host::Response as _;
use endue_core::http::without_query;
use endue_core::mcp::Listener;
use endue_fetch::Fetch;
use leptos::prelude::*;
use std::collections::VecDeque;
use std::rc::Rc;

use super::host::host;
use crate::platform::Json;
use crate::platform::text;
use crate::platform::time;

const MAX_ENTRIES: usize = 300;
const MAX_MESSAGE_CHARACTERS: usize = 50_000;

/// An exchange, or an event between exchanges.
#[derive(Clone)]
pub struct Entry {
    pub number: usize,
    /// The client that it belongs to. Each counts its exchanges and ids for itself.
    source: usize,
    /// A trace event. A request's gains `response`, `reply` and `elapsedMs` as they come.
    pub event: Json,
    /// Counts the changes to `event`.
    pub version: usize,
}

#[derive(Default)]
struct Log {
    entries: VecDeque<Entry>,
    last_number: usize,
    last_source: usize,
    /// Kept apart, since it is needed to repeat any later request of its session.
    initialize: Option<Json>,
}

#[derive(Clone, Copy, Default)]
pub struct Traffic {
    log: RwSignal<Log>,
    /// When the latest wait for a rate limit or a retry ends.
    pub waiting_until: RwSignal<f64>,
    /// How many requests the server last said were left.
    pub remaining: RwSignal<Option<String>>,
}

impl Traffic {
    /// The `on_trace` of one client.
    pub fn listener(self) -> Listener<Json> {
        let source = self.log.try_update_untracked(|log| {
            log.last_source += 1;
            log.last_source
        });
        Rc::new(move |event| self.note(source.unwrap_or_default(), event))
    }

    /// A host for OAuth or DID sign-in. Their headers and bodies hold secrets, and are left out of the log.
    pub fn sign_in_host(self) -> Fetch {
        let note = self.listener();
        host().watched(Rc::new(move |request, sent_at, outcome| {
            let response = match outcome {
                Ok(response) => Json::object().with("status", Json::number(response.status().into())),
                Err(error) => Json::object().with_text("error", &error.message),
            };
            note(
                Json::object()
                    .with_text("type", "request")
                    .with("at", Json::number(sent_at as f64))
                    .with_text("reason", "sign-in")
                    .with_text("method", request.method)
                    .with_text("url", without_query(&request.url))
                    .with("response", response)
                    .with("elapsedMs", Json::number(time::now() - sent_at as f64)),
            );
        }))
    }

    /// Newest first.
    pub fn entries(self) -> Vec<Entry> {
        self.log.read().entries.iter().cloned().collect()
    }

    pub fn initialize(self) -> Option<Json> {
        self.log.read_untracked().initialize.clone()
    }

    pub fn clear(self) {
        self.log.write().entries.clear();
    }

    fn note(self, source: usize, event: Json) {
        let (kind, at) = (event.text("type").unwrap_or_default(), event.float("at").unwrap_or_default());
        if let Some(wait) = event.float("waitMs") {
            self.waiting_until.update(|until| *until = until.max(at + wait));
        }
        if let Some(remaining) = event.field("headers").as_ref().and_then(remaining_in) {
            self.remaining.set(Some(remaining));
        }
        let (message, mut log) = (event.field("message"), self.log.write());
        let (id, method) =
            (event.path(&["message", "id"]), message.as_ref().and_then(|message| message.text("method")));
        let is_reply = kind == "message" && method.is_none();
        let is_answered = |request: &Json| match is_reply {
            true => request
                .path(&["message", "id"])
                .zip(id.as_ref())
                .is_some_and(|(asked, id)| asked.to_plain_text() == id.to_plain_text()),
            false => kind == "response" && request.field("exchange") == event.field("exchange"),
        };
        let is_request = |entry: &&mut Entry| {
            entry.source == source && entry.event.text("type").as_deref() == Some("request")
        };
        if let Some(entry) = log.entries.iter_mut().filter(is_request).find(|entry| is_answered(&entry.event))
        {
            let elapsed = Json::number(at - entry.event.float("at").unwrap_or(at));
            let (name, value) = if is_reply {
                ("reply", message.map_or_else(Json::null, bounded))
            } else {
                ("response", event.clone())
            };
            entry.event = entry.event.members().with(name, value).with("elapsedMs", elapsed);
            entry.version += 1;
            return;
        }
        if method.as_deref() == Some("initialize") {
            log.initialize = Some(event.clone());
        }
        log.last_number += 1;
        let entry = Entry {
            number: log.last_number,
            source,
            event: event.with_some("message", message.map(bounded)),
            version: 0,
        };
        log.entries.push_front(entry);
        log.entries.truncate(MAX_ENTRIES);
    }
}

/// From `X-RateLimit-Remaining: 7` or `RateLimit: "default";r=7;t=30`.
fn remaining_in(headers: &Json) -> Option<String> {
    let structured = || {
        headers
            .text("ratelimit")?
            .split(';')
            .find_map(|part| part.trim().strip_prefix("r=").map(str::to_owned))
    };
    headers.text("x-ratelimit-remaining").or_else(structured)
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
