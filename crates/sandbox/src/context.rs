//! What every handler is given beside its request.

use crate::limits::{Limit, Limits, Usage};
use crate::{Millis, Options};

pub struct Context<'a> {
    pub now: Millis,
    /// The origin at which the request arrived.
    pub origin: String,
    pub options: &'a Options,
    pub ids: &'a mut Ids,
    pub limits: &'a mut Limits,
}

impl Context<'_> {
    /// Counts one use by `who`, unless that would pass the limit.
    pub fn spend(&mut self, limit: &'static Limit, who: &str) -> Usage {
        if self.options.rate_limits {
            self.limits.spend(limit, who, self.now)
        } else {
            Usage::untouched(limit)
        }
    }
}

/// A seeded source of ids and tokens.
pub struct Ids(fastrand::Rng);

impl Ids {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// The prefix, followed by 26 characters in the form of a ULID.
    pub fn next(&mut self, prefix: &str) -> String {
        const CROCKFORD: &[u8] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
        let random: String =
            (0..23).filter_map(|_| self.0.choice(CROCKFORD)).map(|&c| char::from(c)).collect();
        format!("{prefix}01K{random}")
    }
}
