//! Looking for the answer to a turn in doubt: at the relay, and in its session. Nothing here sends it.

use super::history::AnswerMatch;
use super::outage::quick_read;
use super::outcome::JsonOf;
use super::{Connector, Conversation, History, Search, State, Store, Turn};
use crate::endue::refusal::sounds_like_not_found;
use crate::endue::tools::GetSession;
use crate::endue::{Tool, results};
use crate::{Code, Error, Host, Json, Millis, Result};

/// When the first looks are made, counted from the loss. A request that has not reached its session by
/// the last of them is taken never to arrive.
const FIRST_LOOKS: [Millis; 6] = [0, 500, 1_500, 3_500, 7_500, 15_000];

/// What one look showed.
enum Finding {
    /// The turn is in doubt no longer.
    Found,
    Nothing,
    SessionUnchanged,
    Blocked(Error),
}

impl<S: Store, C: Connector> Conversation<S, C> {
    /// Makes the first looks for a turn that has just been lost, or that was found on its way.
    pub(super) async fn search(&self, turn: &Turn) -> Result<()> {
        if turn.state == State::Sending {
            self.update(turn, &|turn| turn.doubt("It was cut off before its reply came.")).await?;
        }
        let (started, mut finding) = (self.now(), Finding::Nothing);
        for due in FIRST_LOOKS {
            self.sleep((started + due).saturating_sub(self.now()).min(due)).await;
            let history = self.0.store.history().await?;
            let Some(turn) = history.same_attempt(turn) else {
                break;
            };
            let is_last = FIRST_LOOKS.iter().all(|due| self.now() >= started + due);
            finding = self.look(&history, turn).await?;
            let is_hopeless = !history.can_look_for(turn, &self.0.recipient);
            if is_last || is_hopeless || matches!(finding, Finding::Found) {
                break;
            }
        }
        self.conclude(turn, &finding).await
    }

    /// Looks once for each answer whose first search has ended. Gives what blocked a look, if anything did.
    pub(super) async fn look_again(&self) -> Result<Option<Error>> {
        let (history, mut obstacle) = (self.0.store.history().await?, None);
        for turn in self.findable(&history) {
            let finding = self.look(&history, turn).await?;
            self.conclude(turn, &finding).await?;
            if let Finding::Blocked(error) = finding {
                obstacle = Some(error);
            }
        }
        Ok(obstacle)
    }

    /// A blocked turn with nowhere left to look is among these, so that its search can end.
    pub(super) fn findable<'a>(&'a self, history: &'a History) -> impl Iterator<Item = &'a Turn> {
        history.iter().filter(|turn| turn.is_blocked() || history.can_look_for(turn, &self.0.recipient))
    }

    async fn conclude(&self, turn: &Turn, finding: &Finding) -> Result<()> {
        let search = match finding {
            Finding::Found => return Ok(()),
            Finding::Nothing => Search::Fruitless,
            Finding::SessionUnchanged => Search::SessionUnchanged,
            Finding::Blocked(_) => Search::Blocked,
        };
        let conclude = |turn: &mut Turn| {
            // A later look that fails does not undo what an earlier one showed.
            if let State::InDoubt(doubt) = &mut turn.state
                && doubt.search != Search::SessionUnchanged
            {
                doubt.search = search;
                turn.write_id.take_if(|_| search != Search::Blocked);
            }
        };
        self.update(turn, &conclude).await.map(drop)
    }

    async fn look(&self, history: &History, turn: &Turn) -> Result<Finding> {
        let at_relay = self.finding(self.collect(history, turn).await)?;
        if matches!(at_relay, Finding::Found) {
            return Ok(at_relay);
        }
        Ok(match (at_relay, self.finding(self.read_session(history, turn).await)?) {
            (blocked @ Finding::Blocked(_), Finding::Nothing | Finding::SessionUnchanged) => blocked,
            (_, in_session) => in_session,
        })
    }

    fn finding(&self, outcome: Result<Finding>) -> Result<Finding> {
        outcome.or_else(|error| match error.code {
            Code::Closed | Code::Internal => Err(error),
            Code::RateLimited | Code::Unauthorized => Ok(Finding::Blocked(error)),
            _ if error.is_outage() => Ok(Finding::Blocked(error)),
            _ => Ok(Finding::Nothing),
        })
    }

    async fn collect(&self, history: &History, turn: &Turn) -> Result<Finding> {
        let Some(write_id) = &turn.write_id else { return Ok(Finding::Nothing) };
        let (endue, recipient) = (self.connect().await?, &self.0.recipient);
        let arguments = recipient.arguments(&turn.message, turn.session.as_deref());
        let slot = self.slot(&endue).await?;
        let Some(reply) = endue.collect(recipient.spec(), &arguments, write_id).await? else {
            return Ok(Finding::Nothing);
        };
        drop(slot);
        let tells_nothing = match &reply {
            // Polling would give a later turn's answer.
            Ok(result) => {
                results::Turn(result.clone()).is_waiting()
                    && turn.session.is_some()
                    && history.is_superseded(turn)
            }
            Err(error) => error.outcome_unknown,
        };
        if tells_nothing {
            self.update(turn, &|turn| turn.write_id = None).await?;
        } else {
            self.record_reply(&endue, turn, reply).await?;
        }
        endue.client().host().release(write_id);
        Ok(if tells_nothing { Finding::Nothing } else { Finding::Found })
    }

    async fn read_session(&self, history: &History, turn: &Turn) -> Result<Finding> {
        let Some((answer_match, session)) =
            history.answer_match(turn, &self.0.recipient).zip(turn.session.as_ref())
        else {
            return Ok(Finding::Nothing);
        };
        let endue = self.reach().await?;
        let arguments = JsonOf::<C>::object().with_text("session_id", session);
        let latest = match endue.call_spec(GetSession::SPEC, arguments, &quick_read()).await {
            Ok(latest) => latest,
            Err(error) if sounds_like_not_found::<JsonOf<C>>(&error) => {
                // Under another credential, the session may only be out of sight.
                if turn.message.sender == self.0.connector.sender() {
                    self.update(turn, &|turn| turn.forgotten_session = Some(session.clone())).await?;
                }
                return Ok(Finding::Nothing);
            }
            Err(error) => {
                self.0.connector.outage().note(&error);
                return Err(error);
            }
        };
        // Answers are compared as they are stored, since one may have been cut or masked.
        Ok(match (self.read_result(&endue, turn, &latest).0, answer_match) {
            (State::Ended(found), _) if found.status.is_none() => Finding::Nothing,
            (State::Ended(found), AnswerMatch::OtherThan(earlier))
                if (&found.status, &found.text) == (&earlier.status, &earlier.text) =>
            {
                Finding::SessionUnchanged
            }
            (_, answer_match) => {
                let may_answer_earlier =
                    matches!(answer_match, AnswerMatch::OtherThan(_)) && history.may_answer_earlier(turn);
                self.update(turn, &|turn| turn.may_answer_earlier = may_answer_earlier).await?;
                self.record_result(&endue, turn, &latest).await?;
                turn.write_id.iter().for_each(|id| endue.client().host().release(id));
                Finding::Found
            }
        })
    }
}
