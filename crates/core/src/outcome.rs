//! Whether a failed request may have run.
//!
//! Hosts and the steps of a call report only a fact: how far the request got. [`Error::decide_outcome`]
//! alone turns that fact and the request's effect into `outcome_unknown`.

use crate::{Effect, Error};

/// How far a request got before it failed. Of several attempts, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// It never left.
    NotSent,
    /// The server, or something on the way, said that it did not act on it.
    Refused,
    /// It left, and nothing says that the server did not act on it.
    MayHaveRun,
}

impl Reach {
    /// A timeout (408), a failed dependency (424) and the codes that proxies make up (499) are no refusals.
    pub(crate) fn of_status(status: u16) -> Self {
        match status {
            400..=407 | 409..=417 | 421..=423 | 425 | 426 | 428 | 429 | 431 | 451 => Self::Refused,
            _ => Self::MayHaveRun,
        }
    }

    /// Only these JSON-RPC errors say that the request was turned away before anything ran.
    pub(crate) fn of_rpc_code(code: i32) -> Self {
        match code {
            -32700 | -32602..=-32600 | -32002 | -32022..=-32020 | -32042 => Self::Refused,
            _ => Self::MayHaveRun,
        }
    }
}

impl Error {
    /// Reports how far the request got.
    #[must_use]
    pub fn with_reach(mut self, reach: Reach) -> Self {
        self.reach = reach;
        self
    }

    /// Reports that the request left, and that nothing says that the server did not act on it.
    #[must_use]
    pub fn may_have_run(self) -> Self {
        self.with_reach(Reach::MayHaveRun)
    }

    /// Sets `outcome_unknown` for a request with this effect. Calls through a client come back decided.
    #[must_use]
    pub fn decide_outcome(mut self, effect: Effect) -> Self {
        self.outcome_unknown = self.reach == Reach::MayHaveRun && effect != Effect::Read;
        self
    }

    /// Says so in the message if the outcome is unknown.
    pub(crate) fn warn_if_outcome_unknown(self) -> Self {
        if !self.outcome_unknown {
            return self;
        }
        self.advise("The outcome is unknown: it may have run, so check before you send it again.")
    }
}
