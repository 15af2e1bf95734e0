//! What a result or a failure from Endue means for a turn.

use super::{
    Answer, Cause, Connector, Conversation, PAUSE_IN_OUTAGE, Recipient, SIGNED_OUT, State, Store, Turn,
};
use crate::endue::refusal::refusal_status;
use crate::endue::{Endue, results};
use crate::{Code, Error, Host, Json, Result};

pub(super) type JsonOf<C> = <<C as Connector>::Host as Host>::Json;

impl<S: Store, C: Connector> Conversation<S, C> {
    /// Stores what came of the request that carried `turn`, whether it came at once or from a relay.
    pub(super) async fn record_reply(
        &self,
        endue: &Endue<C::Host>,
        turn: &Turn,
        reply: Result<JsonOf<C>>,
    ) -> Result<()> {
        match reply {
            Ok(result) => self.record_result(endue, turn, &result).await,
            Err(error) if error.outcome_unknown => {
                self.update(turn, &|turn| turn.doubt(&error.message)).await.map(drop)
            }
            Err(error) => self.record_refusal(turn, error).await,
        }
    }

    pub(super) async fn record_result(
        &self,
        endue: &Endue<C::Host>,
        turn: &Turn,
        result: &JsonOf<C>,
    ) -> Result<()> {
        let (state, session) = self.read_result(endue, turn, result);
        let record = |turn: &mut Turn| {
            turn.state = state.clone();
            turn.session = session.clone();
            turn.write_id = None;
        };
        self.update(turn, &record).await.map(drop)
    }

    /// Holds a turn whose call surely did not run, or marks it as not sent.
    pub(super) async fn record_refusal(&self, turn: &Turn, error: Error) -> Result<()> {
        let now = self.now();
        let since = if let State::Held { since } = turn.state { since } else { now };
        let is_held = error.is_outage() && now.saturating_sub(since) < self.0.policy.hold_for;
        let is_not_found = error.code == Code::Tool && refusal_status::<JsonOf<C>>(&error) == Some(404);
        let record = |stored: &mut Turn| {
            // The error speaks for every attempt of the call.
            stored.has_lost_attempt = turn.has_lost_attempt;
            match stored.session.take_if(|_| is_not_found) {
                Some(session) => {
                    stored.forgotten_session = Some(session);
                    match self.0.policy.renews_session {
                        true => stored.state = State::Queued,
                        false => stored.mark_not_sent(Cause::SessionEnded, &error.message),
                    }
                }
                None if is_held => stored.state = State::Held { since },
                None if error.is_outage() => stored.mark_not_sent(Cause::Outage, &error.message),
                None if error.code == Code::Closed => stored.mark_not_sent(Cause::SignedOut, SIGNED_OUT),
                None => stored.mark_not_sent(Cause::Refused, &error.message),
            }
        };
        self.update(turn, &record).await?;
        if is_held {
            self.sleep(PAUSE_IN_OUTAGE).await;
        }
        Ok(())
    }

    /// The state that a result puts `turn` in, and its session from then on.
    pub(super) fn read_result(
        &self,
        endue: &Endue<C::Host>,
        turn: &Turn,
        result: &JsonOf<C>,
    ) -> (State, Option<String>) {
        // An agent may know its owner's key, and may be talked into saying it.
        let result = endue.client().masker().json(result);
        let (run, live) = (results::Turn(result.clone()), results::LiveReply(result.clone()));
        let (status, text, session) = match self.0.recipient {
            Recipient::Agent { .. } => (run.status(), run.output_text(), run.session_id()),
            Recipient::Live { .. } => (None, live.reply(), live.context_id()),
            _ => (None, None, None),
        };
        let session = session.or_else(|| turn.session.clone());
        let state = match status {
            Some(status) if run.is_waiting() && session.is_some() => {
                State::Running { status, is_out_of_reach: false }
            }
            // A run that cannot be followed has no status to end with, and its result is kept whole.
            status => {
                let text = text.filter(|text| !text.is_empty()).map(|text| self.shortened(text));
                let whole = (text.is_none() || run.error().is_some()).then(|| result.convert());
                let status = status.filter(|_| !run.is_waiting());
                State::Ended(Answer { status, text, result: whole, at: self.now() })
            }
        };
        (state, session)
    }

    fn shortened(&self, mut answer: String) -> String {
        let limit = self.0.policy.max_answer_characters;
        if let Some((end, _)) = limit.and_then(|limit| answer.char_indices().nth(limit)) {
            answer.replace_range(end.., "\n\n[The answer was cut here.]");
        }
        answer
    }
}
