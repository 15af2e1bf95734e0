//! Version 1 of a stored turn, which is read and never written.

use endue_core::Millis;
use endue_core::endue::conversation::{Answer, Cause, Doubt, Message, Search, State, Turn};
use endue_core::endue::results::RunStatus;
use serde::Deserialize;

use super::record::{Asker, Record};

#[derive(Deserialize)]
pub struct RecordV1 {
    conversation: String,
    number: usize,
    id: String,
    agent: String,
    agent_id: String,
    input: String,
    #[serde(default)]
    address: String,
    asked_at: Millis,
    stage: Stage,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stage {
    Queued,
    Sending,
    Running { session_id: String, status: RunStatus },
    Ended { session_id: Option<String>, status: RunStatus, answer: Option<String> },
    Refused,
    Unknown,
}

impl RecordV1 {
    /// Version 1 kept a session only where a reply named it. The others left in that of the `earlier` turns.
    pub fn upgrade(self, earlier: &[Record]) -> Record {
        let Self { conversation, number, id, agent, agent_id, input, address, asked_at, stage } = self;
        let inherited = earlier.iter().rev().find_map(|record| record.turn.session.clone());
        let (state, session) = match stage {
            Stage::Queued => (State::Queued, None),
            Stage::Sending => (State::Sending, inherited),
            Stage::Running { session_id, status } => {
                (State::Running { status, is_out_of_reach: false }, Some(session_id))
            }
            Stage::Ended { session_id, status, answer } => {
                let text = answer.filter(|text| !text.is_empty());
                (
                    State::Ended(Answer { status: Some(status), text, result: None, at: asked_at }),
                    session_id.or(inherited),
                )
            }
            Stage::Refused => (State::NotSent { cause: Cause::Refused, reason: String::new() }, None),
            Stage::Unknown => (
                State::InDoubt(Doubt { reason: String::new(), has_begun: false, search: Search::Fruitless }),
                inherited,
            ),
        };
        let message = Message { id, text: input, ..Message::default() };
        let turn = Turn { state, session, ..Turn::queued(message, number as u64, asked_at) };
        Record { conversation, place: number, asker: Asker { agent, agent_id, address }, turn }
    }
}
