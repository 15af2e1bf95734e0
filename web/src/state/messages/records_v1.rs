//! What format 1 stored about messages. It is read, and never written.

use endue_core::Millis;
use endue_core::endue::conversation::{Answer, Cause, Doubt, Message, Search, State, Turn};
use endue_core::endue::results::RunStatus;
use serde::Deserialize;
use serde_json::Value;

use crate::platform::storage::settings;

#[derive(Clone, Deserialize)]
pub struct TurnV1 {
    question: String,
    asked_at: f64,
    state: StateV1,
}

#[derive(Clone, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StateV1 {
    Queued,
    Sending,
    Running,
    AwaitingApproval,
    Checking,
    Ended { status: Option<RunStatus>, text: Option<String>, result: Option<Value>, at: f64 },
    NotSent(String),
    Unknown(String),
    Interrupted(String),
}

impl TurnV1 {
    /// Its number is zero, so these turns come first, in the order of their ids.
    pub fn upgrade(self, id: String, session: Option<&str>) -> Turn {
        let running = |status| State::Running { status, is_out_of_reach: false };
        let state = match self.state {
            StateV1::Queued => State::Queued,
            StateV1::Sending | StateV1::Checking => State::Sending,
            StateV1::Running => running(RunStatus::Running),
            StateV1::AwaitingApproval => running(RunStatus::AwaitingApproval),
            StateV1::Ended { status, text, result, at } => {
                State::Ended(Answer { status, text, result, at: at as Millis })
            }
            StateV1::NotSent(reason) => State::NotSent { cause: Cause::Refused, reason },
            StateV1::Unknown(reason) => in_doubt(reason, false),
            StateV1::Interrupted(reason) => in_doubt(reason, true),
        };
        let message = Message { id, text: self.question, ..Message::default() };
        Turn { state, session: session.map(Into::into), ..Turn::queued(message, 0, self.asked_at as Millis) }
    }
}

pub fn in_doubt(reason: String, has_begun: bool) -> State {
    State::InDoubt(Doubt { reason, has_begun, search: Search::Fruitless })
}

/// A post, a comment or a piece of work whose outcome was not known. Its text stayed in the draft at `place`.
pub struct AttemptV1 {
    key: String,
    /// Its idempotency key.
    pub id: String,
    pub content: String,
}

impl AttemptV1 {
    pub fn at(place: &str) -> Option<Self> {
        let key = format!("attempt/{place}");
        let stored = settings::get(&key)?;
        stored.split_once(' ').map(|(id, content)| Self { key, id: id.into(), content: content.into() })
    }

    pub fn forget(&self) {
        settings::remove(&self.key);
    }
}
