use std::cell::Cell;
use std::rc::Rc;

use super::{Journal, Listener};
use crate::Millis;
use crate::time::{Pacer, Priority};

/// Endue's `invoke_agent` is silent for 50 s, and its `Retry-After` reaches 60 s.
const DEFAULT_TIMEOUT: Millis = 90_000;
/// However much progress it reports, a request ends after this many timeouts.
const CEILING_IN_TIMEOUTS: Millis = 10;

/// What a request does to the server, which decides whether it may be sent again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It changes nothing.
    Read,
    /// Sending it twice does the same as sending it once.
    Idempotent,
    /// It is never sent again once it may have run.
    Write,
}

/// Options for one call.
#[derive(Clone)]
pub struct CallOptions<J> {
    /// Replaces the connection's timeout.
    pub timeout_ms: Option<Millis>,
    /// Told of each progress notification's `params`.
    pub on_progress: Option<Listener<J>>,
    /// Told how long the call is about to wait for a rate limit.
    pub on_wait: Option<Listener<Millis>>,
    /// Whether the call yields to others near the rate limit.
    pub priority: Priority,
    /// Records when a tool call leaves.
    pub journal: Option<Rc<dyn Journal>>,
}

impl<J> Default for CallOptions<J> {
    fn default() -> Self {
        Self {
            timeout_ms: None,
            on_progress: None,
            on_wait: None,
            priority: Priority::Foreground,
            journal: None,
        }
    }
}

/// One call under way, across all its attempts.
pub(crate) struct Call<'a, J> {
    pub method: &'a str,
    pub effect: Effect,
    pub options: &'a CallOptions<J>,
    /// A limit of the tool's own, beside the connection's.
    pub quota: Option<&'a Pacer>,
    /// Set for the tool call itself, and not for the requests that are made on its behalf.
    pub(super) journal: Option<&'a dyn Journal>,
    /// Headers that mirror the request's parameters.
    pub(super) headers: Vec<(String, String)>,
    /// Whether a request has left and no refusal of it has come back.
    pub(super) in_flight: Cell<bool>,
    /// The id of its latest request.
    pub(super) id: Cell<u64>,
    pub(super) timer: Timer,
}

impl<'a, J> Call<'a, J> {
    pub(super) fn new(
        method: &'a str,
        effect: Effect,
        options: &'a CallOptions<J>,
        timeout: Option<Millis>,
    ) -> Self {
        let timer = Timer { chosen: options.timeout_ms.or(timeout), ..Timer::default() };
        Self {
            method,
            effect,
            options,
            quota: None,
            journal: None,
            headers: Vec::new(),
            in_flight: Cell::new(false),
            id: Cell::new(0),
            timer,
        }
    }
}

/// Measures the server's silence. It stands still while the call waits for a limit or a person.
#[derive(Default)]
pub(super) struct Timer {
    chosen: Option<Millis>,
    started: Cell<Option<Millis>>,
    last_progress: Cell<Millis>,
}

impl Timer {
    pub fn timeout(&self) -> Millis {
        self.chosen.unwrap_or(DEFAULT_TIMEOUT)
    }

    /// How long the call may queue behind others: a burst outlasts the default timeout by design.
    pub fn queue_timeout(&self) -> Millis {
        self.chosen.unwrap_or(DEFAULT_TIMEOUT * CEILING_IN_TIMEOUTS)
    }

    pub fn start(&self, now: Millis) {
        self.started.set(Some(now));
        self.progress(now);
    }

    pub fn stop(&self) {
        self.started.set(None);
    }

    pub fn progress(&self, now: Millis) {
        self.last_progress.set(now);
    }

    /// The time until the next look at the timer. Zero once it has run out.
    pub fn left(&self, now: Millis) -> Millis {
        let timeout = self.timeout();
        let Some(started) = self.started.get() else { return timeout.max(1) };
        let ceiling = started.saturating_add(timeout.saturating_mul(CEILING_IN_TIMEOUTS));
        self.last_progress.get().saturating_add(timeout).min(ceiling).saturating_sub(now)
    }
}
