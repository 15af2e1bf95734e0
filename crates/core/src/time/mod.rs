//! Waiting: for a rate limit, for a free slot, or until a deadline.
//!
//! Waiters sleep on timers of their own and never wake each other, because workerd forbids one
//! request to wait on another's promise.

mod pacer;
mod queue;
mod single_flight;
mod slots;

use std::time::{Duration, UNIX_EPOCH};

pub(crate) use pacer::{Pacer, Permit};
pub use pacer::{Priority, Rate};
pub(crate) use single_flight::SingleFlight;
pub use slots::{Slot, Slots};

use crate::{Error, Host, Millis, Result};

/// Runs `work`, or drops it after `limit` and fails with `on_timeout()`.
pub async fn within<T>(
    host: &impl Host,
    limit: Millis,
    work: impl Future<Output = Result<T>>,
    on_timeout: impl FnOnce() -> Error,
) -> Result<T> {
    futures_lite::future::or(work, async {
        host.sleep(limit).await;
        Err(on_timeout())
    })
    .await
}

/// A time in ISO 8601, in whole seconds and UTC.
pub fn iso_time(time: Millis) -> String {
    const LAST_SECOND_OF_9999: u64 = 253_402_300_799;
    let seconds = (time / 1000).min(LAST_SECOND_OF_9999);
    humantime::format_rfc3339_seconds(UNIX_EPOCH + Duration::from_secs(seconds)).to_string()
}

/// A duration for a message, such as "300 ms", "90 s" or "3 h".
pub(crate) fn format_duration(duration: Millis) -> String {
    let (unit, name) = match duration {
        0..2_000 => (1, "ms"),
        2_000..180_000 => (1_000, "s"),
        180_000..7_200_000 => (60_000, "min"),
        _ => (3_600_000, "h"),
    };
    format!("{} {name}", duration.div_ceil(unit))
}

/// When to replace a token: a minute before it expires, or after nine tenths of a short life.
pub(crate) fn renewal_time(now: Millis, lifetime: Millis) -> Millis {
    now.saturating_add(lifetime - (lifetime / 10).min(60_000))
}
