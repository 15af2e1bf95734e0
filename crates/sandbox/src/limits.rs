//! Sliding-window rate limits.

use std::collections::{BTreeMap, VecDeque};

use crate::Millis;

pub const MINUTE: Millis = 60_000;
pub const HOUR: Millis = 60 * MINUTE;
pub const DAY: Millis = 24 * HOUR;

pub struct Limit {
    pub count: usize,
    pub window: Millis,
    /// Completes "The limit is 10 …".
    pub unit: &'static str,
}

/// The state of one limit after a request.
pub struct Usage {
    pub limit: &'static Limit,
    pub allowed: bool,
    pub remaining: usize,
    /// Seconds until the oldest use leaves the window.
    pub reset: u64,
}

impl Usage {
    pub fn untouched(limit: &'static Limit) -> Self {
        Self { limit, allowed: true, remaining: limit.count, reset: limit.window / 1000 }
    }

    pub fn refusal(&self) -> String {
        format!("The limit is {} {}. Try again in {} s.", self.limit.count, self.limit.unit, self.reset)
    }
}

#[derive(Default)]
pub struct Limits(BTreeMap<(&'static str, String), VecDeque<Millis>>);

impl Limits {
    pub fn spend(&mut self, limit: &'static Limit, who: &str, now: Millis) -> Usage {
        let uses = self.0.entry((limit.unit, who.to_owned())).or_default();
        uses.retain(|&at| at + limit.window > now);
        let allowed = uses.len() < limit.count;
        if allowed {
            uses.push_back(now);
        }
        let reset = uses.front().map_or(0, |oldest| (oldest + limit.window - now).div_ceil(1000));
        Usage { limit, allowed, remaining: limit.count - uses.len(), reset }
    }
}
