//! Asking again until something has ended.

use std::cell::Cell;
use std::rc::Rc;

use super::results::Work;
use super::tools::GetWorkStatus;
use super::{Endue, Input, Spec, Tool};
use crate::mcp::{Journal, Listener};
use crate::time::{Priority, format_duration, within};
use crate::{CallOptions, Code, Error, Host, Json, LocalFuture, Millis, Result, Setting, Slots, error};

const FIRST_INTERVAL: Millis = 250;
const LONGEST_INTERVAL: Millis = 5_000;
/// A poll goes on through faults for this long, since giving up would strand a paid answer.
const LONGEST_OUTAGE: Millis = 300_000;

/// Where a wait stands.
#[derive(Clone, Debug)]
pub enum Status<J> {
    /// It is waiting for one of [`WaitOptions::slots`].
    Queued,
    /// The question has to wait this long for the rate limit.
    Paced(Millis),
    /// The question is leaving. From here on the run may have begun.
    Sending,
    /// Endue gave this turn or work. It is reported first, and whenever its status changes.
    Reported(J),
    /// A poll failed, and will be tried again.
    Retrying(Error),
    /// A poll has succeeded after one that failed.
    Recovered,
}

/// Options for something that may take minutes.
#[derive(Clone)]
pub struct WaitOptions<J> {
    /// The longest to wait in all. `None` waits until it ends.
    pub timeout_ms: Option<Millis>,
    /// Told where the wait stands.
    pub on_status: Option<Listener<Status<J>>>,
    /// Limits how many questions are open at once. Each holds a connection for up to 50 s, and a
    /// browser has only six.
    pub slots: Option<Slots>,
    /// Records when the question leaves.
    pub journal: Option<Rc<dyn Journal>>,
}

impl<J> Default for WaitOptions<J> {
    fn default() -> Self {
        Self { timeout_ms: None, on_status: None, slots: None, journal: None }
    }
}

impl<J> WaitOptions<J> {
    pub(super) fn report(&self, status: Status<J>) {
        if let Some(on_status) = &self.on_status {
            on_status(status);
        }
    }
}

/// What to ask again and again, and when to stop.
pub(super) struct Poll<J> {
    pub spec: &'static Spec,
    pub arguments: J,
    pub is_waiting: fn(J) -> bool,
    /// The status that has just been reported. Without one, the first poll goes out at once.
    pub known_status: Option<String>,
    /// How much of the timeout is used up.
    pub elapsed: Millis,
}

impl<H: Host> Endue<H> {
    /// Polls a piece of work until it ends, pauses or needs a person.
    pub async fn wait_for_work(
        &self,
        work: impl Input<GetWorkStatus, H::Json>,
        options: &WaitOptions<H::Json>,
    ) -> Result<Work<H::Json>> {
        let is_waiting = |work| Work(work).is_under_way();
        let poll = Poll {
            spec: GetWorkStatus::SPEC,
            arguments: work.into_arguments(),
            is_waiting,
            known_status: None,
            elapsed: 0,
        };
        self.poll(poll, options).await.map(Work)
    }

    pub(super) fn poll<'a>(
        &'a self,
        poll: Poll<H::Json>,
        options: &'a WaitOptions<H::Json>,
    ) -> LocalFuture<'a, Result<H::Json>> {
        Box::pin(async move {
            let Poll { spec, arguments, is_waiting, mut known_status, elapsed } = poll;
            let polling = async {
                let _counted = Poller::join(&self.shared.pollers);
                let mut interval = FIRST_INTERVAL;
                let mut priority = Priority::Foreground;
                loop {
                    if known_status.is_some() {
                        self.client.pause(interval.max(self.fair_interval())).await?;
                        interval = (interval * 3 / 2).min(LONGEST_INTERVAL);
                        priority = Priority::Background;
                    }
                    let result = self.read_through_outage(spec, &arguments, priority, options).await?;
                    let status = result.text("status");
                    if status.is_none() {
                        return Err(error!(InvalidResponse, "The result of {} has no status.", spec.name)
                            .with_result(&result));
                    }
                    if status != known_status {
                        options.report(Status::Reported(result.clone()));
                    }
                    if !is_waiting(result.clone()) {
                        return Ok(result);
                    }
                    known_status = status;
                }
            };
            let Some(timeout) = options.timeout_ms else { return polling.await };
            within(self.client.host(), timeout.saturating_sub(elapsed), polling, || wait_timed_out(timeout))
                .await
        })
    }

    /// Spreads many waits' polls over the minute. In a burst they would leave most of it silent.
    fn fair_interval(&self) -> Millis {
        let others = self.shared.pollers.get().saturating_sub(1);
        self.client
            .rate_limit()
            .map_or(0, |rate| others * rate.window_ms / rate.share(Priority::Background) as Millis)
    }

    /// A read that outlasts a short outage.
    pub(super) async fn read_through_outage(
        &self,
        spec: &'static Spec,
        arguments: &H::Json,
        priority: Priority,
        options: &WaitOptions<H::Json>,
    ) -> Result<H::Json> {
        let call_options = CallOptions { priority, ..CallOptions::default() };
        let (mut failing_since, mut delay) = (None, FIRST_INTERVAL);
        loop {
            let error = match self.call_spec(spec, arguments.clone(), &call_options).await {
                Ok(result) => {
                    failing_since.inspect(|_| options.report(Status::Recovered));
                    return Ok(result);
                }
                Err(error) => error,
            };
            let may_pass = error.is_outage() || error.code == Code::RateLimited;
            delay = (delay * 2).min(LONGEST_INTERVAL);
            let (now, wait) = (self.client.host().now(), error.retry_after_ms.unwrap_or(0).max(delay));
            if !may_pass || now + wait > *failing_since.get_or_insert(now) + LONGEST_OUTAGE {
                return Err(error);
            }
            options.report(Status::Retrying(error));
            self.client.pause(wait).await?;
        }
    }
}

pub(super) fn wait_timed_out(timeout: Millis) -> Error {
    error!(Timeout, "It had not ended after {}.", format_duration(timeout)).concerning(Setting::Timeout)
}

struct Poller<'a>(&'a Cell<u64>);

impl<'a> Poller<'a> {
    fn join(count: &'a Cell<u64>) -> Self {
        count.set(count.get() + 1);
        Self(count)
    }
}

impl Drop for Poller<'_> {
    fn drop(&mut self) {
        self.0.set(self.0.get() - 1);
    }
}
