//! Polling a run that has begun, until it ends.

use std::rc::Rc;

use futures_channel::mpsc::unbounded;
use futures_lite::StreamExt;
use futures_lite::future::try_zip;

use super::outcome::JsonOf;
use super::{Connector, Conversation, PAUSE_IN_OUTAGE, State, Store, Turn};
use crate::endue::ask::session_poll;
use crate::endue::polling::Poll;
use crate::endue::{Endue, Status, WaitOptions};
use crate::{Code, Json, Millis, Result};

impl<S: Store, C: Connector> Conversation<S, C> {
    /// The answer is paid for, so the turn goes on running through an outage of any length.
    pub(super) async fn follow(&self, turn: &Turn) -> Result<()> {
        let started = self.now();
        loop {
            let waited = self.now().saturating_sub(started);
            let polled = async { self.poll(&self.reach().await?, turn, waited).await };
            let Err(error) = polled.await else { return Ok(()) };
            self.check_patience(self.now().saturating_sub(started))?;
            match error.code {
                Code::Closed | Code::Internal => return Err(error),
                _ if error.is_outage() => self.mark_out_of_reach(turn, true).await?,
                _ => return self.update(turn, &|turn| turn.doubt(&error.message)).await.map(drop),
            }
            self.sleep(PAUSE_IN_OUTAGE).await;
        }
    }

    /// Stores each status in the order in which it comes.
    async fn poll(&self, endue: &Endue<C::Host>, turn: &Turn, waited: Millis) -> Result<()> {
        let session = turn.session.as_deref().unwrap_or_default();
        let (reporter, mut reports) = unbounded();
        let polling = async move {
            let options = WaitOptions {
                timeout_ms: self.0.policy.follow_for,
                on_status: Some(Rc::new(move |status| drop(reporter.unbounded_send(status)))),
                ..WaitOptions::default()
            };
            // Its failure waits until the statuses before it are stored.
            Ok(endue.poll(Poll { elapsed: waited, ..session_poll(session) }, &options).await)
        };
        let recording = async {
            while let Some(status) = reports.next().await {
                match status {
                    Status::Reported(result) => self.record_result(endue, turn, &result).await?,
                    Status::Retrying(error) if error.is_outage() => {
                        self.0.connector.outage().note(&error);
                        self.mark_out_of_reach(turn, true).await?;
                    }
                    _ => self.mark_out_of_reach(turn, false).await?,
                }
            }
            Ok(())
        };
        let Err(error) = try_zip(polling, recording).await?.0 else { return Ok(()) };
        // A result of a shape that cannot be followed may still hold the answer.
        let strange = error.result.as_deref().filter(|_| error.code == Code::InvalidResponse);
        match strange.and_then(|result| JsonOf::<C>::string(result).parse()) {
            Some(result) => self.record_result(endue, turn, &result).await,
            None => Err(error),
        }
    }

    async fn mark_out_of_reach(&self, turn: &Turn, is_so: bool) -> Result<()> {
        let mark = |turn: &mut Turn| {
            if let State::Running { is_out_of_reach, .. } = &mut turn.state {
                *is_out_of_reach = is_so;
            }
        };
        self.update(turn, &mark).await.map(drop)
    }
}
