//! One question of a visitor, as it is stored and as the visitor sees it.

use endue_core::endue::conversation::{Cause, Doubt, Search, State, Turn};
use endue_core::endue::results::RunStatus;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::markdown;

#[derive(Clone, Deserialize, PartialEq, Serialize)]
pub struct Record {
    pub conversation: String,
    /// The last part of its key. A retry changes the turn's number, and not this.
    pub place: usize,
    #[serde(flatten)]
    pub asker: Asker,
    pub turn: Turn,
}

/// Who asked whom.
#[derive(Clone, Deserialize, PartialEq, Serialize)]
pub struct Asker {
    pub agent: String,
    pub agent_id: String,
    /// The keyed hash of the network address that the question is counted against.
    pub address: String,
}

impl Record {
    fn answer(&self) -> Option<&str> {
        match &self.turn.state {
            State::Ended(answer) => answer.text.as_deref(),
            _ => None,
        }
    }

    /// The bytes of text in its question and answer.
    pub fn size(&self) -> usize {
        self.turn.message.text.len() + self.answer().map_or(0, str::len)
    }

    /// What the visitor sees. Endue's ids and error messages are the owner's business.
    pub fn view(&self) -> Value {
        let (status, is_outage) = match &self.turn.state {
            State::Queued => ("queued", false),
            State::Held { .. } => ("queued", true),
            State::Sending | State::InDoubt(Doubt { search: Search::UnderWay, .. }) => {
                (RunStatus::Running.as_str(), false)
            }
            State::Running { status, is_out_of_reach } => (status.as_str(), *is_out_of_reach),
            State::Ended(answer) => (answer.status.as_ref().map_or("unknown", RunStatus::as_str), false),
            State::NotSent { cause, .. } => ("refused", *cause == Cause::Outage),
            State::InDoubt(doubt) => ("unknown", doubt.search == Search::Blocked),
        };
        json!({
            "id": self.turn.message.id,
            "agent": self.asker.agent,
            "input": self.turn.message.text,
            "status": status,
            "reason": is_outage.then_some("outage"),
            "done": !self.turn.is_open(),
            "new_session": self.turn.is_fresh_start && !self.turn.is_not_sent(),
            "may_answer_earlier": self.turn.may_answer_earlier,
            "answer": self.answer(),
            "answer_nodes": self.answer().map(markdown::nodes),
        })
    }
}
