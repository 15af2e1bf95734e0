use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::format_duration;
use super::queue::{Place, Queue};
use crate::{Host, Millis, Result, error};

/// The server counts a request when it arrives, which is somewhat after it was sent.
const TRAVEL_MARGIN: Millis = 1_500;

/// At most `count` requests in any `window_ms`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rate {
    /// The number of requests.
    pub count: usize,
    /// The length of the window.
    pub window_ms: Millis,
}

impl Rate {
    /// `count` requests a minute.
    pub const fn per_minute(count: usize) -> Self {
        Self { count, window_ms: 60_000 }
    }

    /// How many requests of this priority fit in a window.
    pub(crate) fn share(self, priority: Priority) -> usize {
        match priority {
            Priority::Foreground => self.count,
            Priority::Background => self.count - self.count / 5,
        }
        .max(1)
    }
}

/// Who goes first when the rate limit is near.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    /// Something that a person just asked for.
    #[default]
    Foreground,
    /// A poll. It yields to the foreground, and leaves it a fifth of the limit.
    Background,
}

/// Keeps requests within a rate limit, and delays none while there is room.
#[derive(Default)]
pub(crate) struct Pacer {
    rate: Option<Rate>,
    /// When each counted request leaves the window, soonest first.
    counted: RefCell<Vec<Millis>>,
    held_until: Cell<Millis>,
    queue: Rc<Queue>,
}

impl Pacer {
    pub fn new(rate: Option<Rate>) -> Self {
        Self { rate, ..Self::default() }
    }

    /// This pacer, having counted requests that were sent at these times, oldest first.
    pub fn after(mut self, sent: &[Millis]) -> Self {
        let stay = self.rate.map_or(0, |rate| rate.window_ms + TRAVEL_MARGIN);
        self.counted.get_mut().extend(sent.iter().map(|time| time.saturating_add(stay)));
        self
    }

    /// Lets nothing through before `time`, because the server asked for that.
    pub fn hold_until(&self, time: Millis) {
        self.held_until.set(time.max(self.held_until.get()));
    }

    /// How many more requests fit at this moment.
    pub fn remaining(&self, now: Millis) -> Option<usize> {
        let used = self.counted.borrow().iter().filter(|leaves| **leaves > now).count();
        self.rate.map(|rate| if self.held_until.get() > now { 0 } else { rate.count.saturating_sub(used) })
    }

    /// Waits until one more request fits. Fails at once if that would take longer than `queue_timeout`.
    pub async fn admit(
        &self,
        host: &impl Host,
        priority: Priority,
        queue_timeout: Millis,
        on_wait: &dyn Fn(Millis),
    ) -> Result<Permit<'_>> {
        let place = self.queue.join(priority);
        let give_up = host.now().saturating_add(queue_timeout);
        loop {
            let now = host.now();
            let wait =
                self.wait(now, priority, place.renew(now, self.rate.map_or(0, |rate| 2 * rate.window_ms)));
            if wait == 0 {
                return Ok(Permit { pacer: self, _place: place });
            }
            if now.saturating_add(wait) > give_up {
                let mut error = error!(
                    RateLimited,
                    "The rate limit leaves no room for this request, so it was not sent. Try again in {}.",
                    format_duration(wait)
                );
                error.retry_after_ms = Some(wait);
                return Err(error);
            }
            place.renew(now, wait + TRAVEL_MARGIN);
            on_wait(wait);
            host.sleep(wait).await;
        }
    }

    fn wait(&self, now: Millis, priority: Priority, ahead: usize) -> Millis {
        let held = self.held_until.get().saturating_sub(now);
        let Some(rate) = self.rate else { return held };
        let window = rate.window_ms + TRAVEL_MARGIN;
        let mut counted = self.counted.borrow_mut();
        // The upper bound forgets what a clock that was set back would keep for too long.
        counted.retain(|leaves| *leaves > now && *leaves <= now + 2 * window);
        let must_leave = (counted.len() + ahead).checked_sub(rate.share(priority));
        held.max(must_leave.map_or(0, |index| counted.get(index).map_or(window, |leaves| leaves - now)))
    }
}

/// Room for one request, kept free while the request waits for another limit.
pub(crate) struct Permit<'a> {
    pacer: &'a Pacer,
    _place: Place,
}

impl Permit<'_> {
    /// Counts the request as sent.
    pub fn spend(self, now: Millis) {
        self.pacer
            .counted
            .borrow_mut()
            .extend(self.pacer.rate.map(|rate| now + rate.window_ms + TRAVEL_MARGIN));
    }
}
