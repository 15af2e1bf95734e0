//! Asking an agent, and getting the answer however long it takes.

use std::cell::Cell;
use std::rc::Rc;

use super::polling::{Poll, wait_timed_out};
use super::results::Turn;
use super::tools::{GetSession, InvokeAgent};
use super::{Endue, Input, Status, Tool, WaitOptions};
use crate::mcp::Journal;
use crate::time::within;
use crate::{CallOptions, Host, Json, LocalFuture, Millis, Result, error};

/// Longer than Endue holds `invoke_agent` open.
const LONGEST_INVOKE: Millis = 90_000;

impl<H: Host> Endue<H> {
    /// Starts a run and polls until it ends. Any status but `running` and `awaiting_approval` ends
    /// it, so look at the status of the turn that comes back.
    ///
    /// The question is sent again only if Endue says that it did not run. An error after which it
    /// may have run has `outcome_unknown`, and the `session_id` if one is known.
    pub async fn ask(
        &self,
        question: impl Input<InvokeAgent, H::Json>,
        options: &WaitOptions<H::Json>,
    ) -> Result<Turn<H::Json>> {
        let question = self.checked(InvokeAgent::SPEC, &question.into_arguments())?;
        let host = self.client.host();
        let started = host.now();
        let turn = Turn(self.invoke(question.clone(), options).await?);
        options.report(Status::Reported(turn.0.clone()));
        if !turn.is_waiting() {
            return Ok(turn);
        }
        let Some(session_id) = turn.session_id().or_else(|| question.text("session_id")) else {
            let error =
                error!(InvalidResponse, "The run has begun, but Endue gave no session_id to follow it by.");
            return Err(error.may_have_run().decide_outcome(InvokeAgent::SPEC.effect).with_result(&turn.0));
        };
        let elapsed = host.now().saturating_sub(started);
        let outcome = self
            .poll(Poll { known_status: turn.0.text("status"), elapsed, ..session_poll(&session_id) }, options)
            .await;
        outcome.map(Turn).map_err(|mut error| {
            error.session_id = Some(session_id);
            error
                .may_have_run()
                .decide_outcome(InvokeAgent::SPEC.effect)
                .advise("The run has begun, so do not ask again: its answer will appear in its session.")
        })
    }

    async fn invoke(&self, question: H::Json, options: &WaitOptions<H::Json>) -> Result<H::Json> {
        let _slot = match &options.slots {
            Some(slots) => {
                let on_queued = || options.report(Status::Queued);
                let slot =
                    async { Ok(slots.acquire(self.client.host(), 2 * LONGEST_INVOKE, &on_queued).await) };
                Some(self.client.unless_closed(slot).await?)
            }
            None => None,
        };
        let tracker = Rc::new(SendTracker { options: options.clone(), has_left: Cell::new(false) });
        let call_options = CallOptions {
            timeout_ms: options.timeout_ms.filter(|timeout| *timeout < LONGEST_INVOKE),
            on_wait: options
                .on_status
                .clone()
                .map(|on_status| Rc::new(move |wait| on_status(Status::Paced(wait))) as _),
            journal: Some(tracker.clone()),
            ..CallOptions::default()
        };
        let session_id = question.text("session_id");
        let invoked = self.call_spec(InvokeAgent::SPEC, question, &call_options);
        let Some(timeout) = options.timeout_ms else { return invoked.await };
        // The call's own timer stands still while it waits for a rate limit.
        within(self.client.host(), timeout, invoked, || {
            let mut error = match tracker.has_left.get() {
                true => wait_timed_out(timeout)
                    .may_have_run()
                    .decide_outcome(InvokeAgent::SPEC.effect)
                    .warn_if_outcome_unknown(),
                false => wait_timed_out(timeout).advise("The question was not sent."),
            };
            error.session_id = session_id;
            error
        })
        .await
    }

    /// Polls a session until its latest turn ends.
    ///
    /// If it is not known whether a question reached the session, use [`check`](Self::check):
    /// the latest turn may still be the one before.
    pub async fn wait(&self, session_id: &str, options: &WaitOptions<H::Json>) -> Result<Turn<H::Json>> {
        self.poll(session_poll(session_id), options).await.map(Turn).map_err(|mut error| {
            error.session_id = Some(session_id.into());
            error
        })
    }

    /// Looks for the answer to a question whose outcome is unknown, and waits for it if it is running.
    ///
    /// `previous` is the session's last turn that is known to have ended. Turns have no ids, so
    /// `None` comes back while the latest turn looks like that one: either the question never ran,
    /// or it was answered in the very same words.
    pub async fn check<Stored: Json>(
        &self,
        session_id: &str,
        previous: &Turn<Stored>,
        options: &WaitOptions<H::Json>,
    ) -> Result<Option<Turn<H::Json>>> {
        if previous.status().is_none() || previous.is_waiting() {
            return Err(error!(
                InvalidInput,
                "The previous turn must be one that has ended, with its status."
            ));
        }
        let Poll { spec, arguments, .. } = session_poll(session_id);
        let call_options = CallOptions { timeout_ms: options.timeout_ms, ..CallOptions::default() };
        let latest = Turn(self.call_spec(spec, arguments, &call_options).await?);
        if latest.is_waiting() {
            options.report(Status::Reported(latest.0.clone()));
            let poll = Poll { known_status: latest.0.text("status"), ..session_poll(session_id) };
            return self.poll(poll, options).await.map(|turn| Some(Turn(turn)));
        }
        let is_same = latest.status() == previous.status()
            && latest.output_text().unwrap_or_default() == previous.output_text().unwrap_or_default();
        Ok((!is_same).then_some(latest))
    }
}

/// Notes whether a question is with Endue, and tells the caller when it leaves.
struct SendTracker<J> {
    options: WaitOptions<J>,
    has_left: Cell<bool>,
}

impl<J> Journal for SendTracker<J> {
    fn sending(&self) -> LocalFuture<'_, Result<Option<String>>> {
        Box::pin(async {
            let write_id = match &self.options.journal {
                Some(journal) => journal.sending().await?,
                None => None,
            };
            self.has_left.set(true);
            self.options.report(Status::Sending);
            Ok(write_id)
        })
    }

    fn refused(&self) -> LocalFuture<'_, Result<()>> {
        self.has_left.set(false);
        self.options.journal.as_ref().map_or(Box::pin(async { Ok(()) }), |journal| journal.refused())
    }
}

pub(super) fn session_poll<J: Json>(session_id: &str) -> Poll<J> {
    Poll {
        spec: GetSession::SPEC,
        arguments: J::object().with_text("session_id", session_id),
        is_waiting: |turn| Turn(turn).is_waiting(),
        known_status: None,
        elapsed: 0,
    }
}
