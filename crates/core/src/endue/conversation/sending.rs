//! Sending a queued turn, once.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Cause, Connector, Conversation, State, Store, Turn};
use crate::host::random_id;
use crate::mcp::Journal;
use crate::{CallOptions, Host, LocalFuture, Result, error};

impl<S: Store, C: Connector> Conversation<S, C> {
    /// Makes one attempt. The turn stays queued if an earlier one has to be followed first.
    pub(super) async fn send(&self, turn: &Turn) -> Result<()> {
        // This turn is about to replace, in the session, an answer that may be a lost one.
        if let Some(obstacle) = self.look_again().await? {
            return self.record_refusal(turn, obstacle).await;
        }
        let history = self.0.store.history().await?;
        if history.iter().find(|turn| turn.is_open()) != Some(turn) {
            return Ok(());
        }
        let endue = match self.reach().await {
            Ok(endue) => endue,
            Err(error) => return self.record_refusal(turn, error).await,
        };
        let sender = self.0.connector.sender();
        if turn.message.sender != sender {
            let reason = "It was written under another key or identity than the one that is now in use.";
            return self.update(turn, &|turn| turn.mark_not_sent(Cause::SignedOut, reason)).await.map(drop);
        }
        let session = history.session(sender.as_deref()).map(str::to_owned);
        let is_fresh_start = session.is_none() && history.iter().any(Turn::may_have_run);
        let turn = Turn { session, is_fresh_start, ..turn.clone() };
        let arguments = self.0.recipient.arguments(&turn.message, turn.session.as_deref());
        let recorder = Rc::new(SendRecorder {
            conversation: self.clone(),
            turn: turn.clone(),
            write_id: RefCell::default(),
        });
        let options = CallOptions { journal: Some(recorder.clone()), ..CallOptions::default() };

        let slot = self.slot(&endue).await?;
        let reply = endue.call_spec(self.0.recipient.spec(), arguments, &options).await;
        let reply = reply.inspect_err(|error| self.0.connector.outage().note(error));
        drop(slot);

        let is_known = !reply.as_ref().is_err_and(|error| error.outcome_unknown);
        self.record_reply(&endue, &turn, reply).await?;
        if is_known {
            recorder.release_reply();
        }
        Ok(())
    }
}

/// Stores a turn as sent at the moment when its request leaves, and no sooner.
struct SendRecorder<S, C> {
    conversation: Conversation<S, C>,
    turn: Turn,
    write_id: RefCell<Option<String>>,
}

impl<S: Store, C: Connector> SendRecorder<S, C> {
    fn release_reply(&self) {
        self.write_id.take().inspect(|id| self.conversation.0.connector.host().release(id));
    }
}

impl<S: Store, C: Connector> Journal for SendRecorder<S, C> {
    fn sending(&self) -> LocalFuture<'_, Result<Option<String>>> {
        Box::pin(async {
            let parts = &self.conversation.0;
            // An outage may have begun while this turn waited for the rate limit.
            parts.connector.outage().check()?;
            let write_id = parts.policy.has_relay.then(|| random_id(parts.connector.host()));
            let mark_sent = |turn: &mut Turn| {
                turn.has_lost_attempt |= turn.state == State::Sending;
                turn.state = State::Sending;
                turn.write_id = write_id.clone();
                turn.session = self.turn.session.clone();
                turn.is_fresh_start = self.turn.is_fresh_start;
            };
            if !self.conversation.update(&self.turn, &mark_sent).await? {
                return Err(error!(InvalidInput, "The message was taken back."));
            }
            self.write_id.replace(write_id.clone());
            Ok(write_id)
        })
    }

    fn refused(&self) -> LocalFuture<'_, Result<()>> {
        Box::pin(async {
            let requeue = |turn: &mut Turn| (turn.state, turn.write_id) = (State::Queued, None);
            self.conversation.update(&self.turn, &requeue).await?;
            self.release_reply();
            Ok(())
        })
    }
}
