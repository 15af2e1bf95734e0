//! One question of a visitor, and what became of it.

use endue_core::Millis;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::markdown;

#[derive(Clone, Deserialize, Serialize)]
pub struct Turn {
    pub conversation: String,
    /// Its place in the conversation, from zero.
    pub number: usize,
    /// The visitor's id for it, by which a repeat is known.
    pub id: String,
    pub agent: String,
    pub agent_id: String,
    pub input: String,
    /// The keyed hash of the network address that it is counted against.
    #[serde(default)]
    pub address: String,
    pub asked_at: Millis,
    pub stage: Stage,
}

#[derive(Clone, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Queued,
    /// Stored before the question leaves. A turn that is found like this after a restart is never sent again.
    Sending,
    Running {
        session_id: String,
        status: String,
    },
    Ended {
        session_id: Option<String>,
        status: String,
        answer: Option<String>,
    },
    /// Endue did not take the question.
    Refused,
    /// It may have run, and its answer cannot be found.
    Unknown,
}

impl Turn {
    pub fn is_open(&self) -> bool {
        matches!(self.stage, Stage::Queued | Stage::Sending | Stage::Running { .. })
    }

    /// The bytes of text in its question and answer.
    pub fn size(&self) -> usize {
        match &self.stage {
            Stage::Ended { answer: Some(answer), .. } => self.input.len() + answer.len(),
            _ => self.input.len(),
        }
    }

    pub fn session_id(&self) -> Option<&str> {
        match &self.stage {
            Stage::Running { session_id, .. } => Some(session_id),
            Stage::Ended { session_id, .. } => session_id.as_deref(),
            _ => None,
        }
    }

    /// What the visitor sees. Endue's ids and error messages are the owner's business.
    pub fn view(&self) -> Value {
        let (status, answer) = match &self.stage {
            Stage::Queued => ("queued", None),
            Stage::Sending => ("running", None),
            Stage::Running { status, .. } => (status.as_str(), None),
            Stage::Ended { status, answer, .. } => (status.as_str(), answer.as_deref()),
            Stage::Refused => ("refused", None),
            Stage::Unknown => ("unknown", None),
        };
        json!({
            "id": self.id,
            "agent": self.agent,
            "input": self.input,
            "status": status,
            "done": !self.is_open(),
            "answer": answer,
            "answer_nodes": answer.map(markdown::nodes),
        })
    }
}
