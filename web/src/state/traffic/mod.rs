//! What a connection has sent and received, put together from the core's trace. The core has masked
//! the credentials already.

mod entry;

use endue_core::host::Response as _;
use endue_core::mcp::{Listener, Trace, TraceEvent, TracedRequest, TracedResponse};
use endue_core::{Json as _, Millis};
use endue_fetch::Fetch;
use leptos::prelude::*;
use std::collections::VecDeque;
use std::rc::Rc;

pub use entry::{Entry, Logged, SIGN_IN};

use super::host::host;
use crate::platform::Json;

use crate::platform::time;

const MAX_ENTRIES: usize = 300;
/// The source of a sign-in's requests. Clients are counted from 1.
const NO_CLIENT: usize = 0;

#[derive(Default)]
struct Log {
    entries: VecDeque<Entry>,
    last_number: usize,
    last_source: usize,
    /// Kept apart, since it is needed to repeat any later request of its session.
    initialize: Option<TracedRequest<Json>>,
}

impl Log {
    fn add(&mut self, source: usize, at: Millis, logged: Logged) {
        self.last_number += 1;
        self.entries.push_front(Entry { number: self.last_number, source, at, logged, version: 0 });
        self.entries.truncate(MAX_ENTRIES);
    }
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
    pub fn listener(self) -> Listener<Trace<Json>> {
        let source = self.log.try_update_untracked(|log| {
            log.last_source += 1;
            log.last_source
        });
        Rc::new(move |trace| self.note(source.unwrap_or_default(), trace))
    }

    /// A host for OAuth or DID sign-in, which has no trace of its own.
    pub fn sign_in_host(self) -> Fetch {
        host().watched(Rc::new(move |request, sent_at, outcome| {
            let logged = Logged::SignIn {
                method: request.method,
                url: request.url.to_string(),
                outcome: outcome
                    .as_ref()
                    .map(|response| response.status())
                    .map_err(|error| error.message.clone()),
                elapsed_ms: (time::now() as Millis).saturating_sub(sent_at),
            };
            self.log.write().add(NO_CLIENT, sent_at, logged);
        }))
    }

    /// Newest first.
    pub fn entries(self) -> Vec<Entry> {
        self.log.read().entries.iter().cloned().collect()
    }

    pub fn initialize(self) -> Option<TracedRequest<Json>> {
        self.log.read_untracked().initialize.clone()
    }

    pub fn clear(self) {
        self.log.write().entries.clear();
    }

    fn note(self, source: usize, trace: Trace<Json>) {
        if let Some(wait) = trace.event.wait_ms() {
            self.waiting_until.update(|until| *until = until.max((trace.at + wait) as f64));
        }
        if let TraceEvent::Response(TracedResponse { outcome: Ok(head), .. }) = &trace.event
            && let Some(remaining) = remaining_in(&head.headers)
        {
            self.remaining.set(Some(remaining));
        }
        let mut log = self.log.write();
        if log.entries.iter_mut().any(|entry| entry.source == source && entry.complete_with(&trace)) {
            return;
        }
        if let TraceEvent::Request(request) = &trace.event
            && request.message.as_ref().and_then(|message| message.text("method")).as_deref()
                == Some("initialize")
        {
            log.initialize = Some(request.clone());
        }
        log.add(source, trace.at, trace.event.into());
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
