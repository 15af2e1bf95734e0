//! Conversations as they are stored. Each turn is a record of its own, so tabs never write over each other.

use serde::{Deserialize, Serialize};

use crate::storage::records;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PeerKind {
    Agent,
    Live,
}

impl PeerKind {
    /// The area of the app in which these are found.
    pub fn area(self) -> &'static str {
        match self {
            Self::Agent => "agents",
            Self::Live => "live",
        }
    }
}

/// Who is being talked to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Peer {
    pub kind: PeerKind,
    /// An agent's id, or a Live agent's slug.
    pub id: String,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conversation {
    pub peer: Peer,
    pub title: String,
    /// Endue's `session_id`, or a Live agent's `context_id`.
    pub session: Option<String>,
    /// The id of the turn that has not ended yet.
    pub open_turn: Option<String>,
    pub updated_at: f64,
}

impl Conversation {
    /// The session in which a lost answer can be looked for. Live agents have no way to look.
    pub fn checkable_session(&self) -> Option<&str> {
        self.session.as_deref().filter(|_| self.peer.kind == PeerKind::Agent)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    pub question: String,
    pub asked_at: f64,
    pub state: State,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Queued,
    Sending,
    Running,
    AwaitingApproval,
    /// Looking for the answer to a question that may or may not have arrived.
    Checking,
    Ended(Answer),
    /// Nothing ran, so it is safe to send again.
    NotSent(String),
    /// It may have run.
    Unknown(String),
    /// It ran, but the wait for its answer failed.
    Interrupted(String),
}

impl State {
    pub fn is_open(&self) -> bool {
        matches!(self, Self::Queued | Self::Sending | Self::Running | Self::AwaitingApproval | Self::Checking)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    pub status: Option<String>,
    pub text: Option<String>,
    /// The whole result, kept when it holds no text where text was expected.
    pub result: Option<serde_json::Value>,
    pub at: f64,
}

/// Where one conversation's records are.
#[derive(Clone, PartialEq)]
pub struct Address {
    pub connection: String,
    pub id: String,
}

pub fn conversations_prefix(connection: &str) -> String {
    format!("conversation/{connection}/")
}

/// Every turn of a connection, by `<conversation>/<turn>`.
pub async fn all_turns(connection: &str) -> Vec<(String, Turn)> {
    records::list(&format!("turn/{connection}/")).await
}

impl Address {
    pub fn key(&self) -> String {
        format!("{}{}", conversations_prefix(&self.connection), self.id)
    }

    pub fn turns_prefix(&self) -> String {
        format!("turn/{}/{}/", self.connection, self.id)
    }

    pub fn turn_key(&self, turn: &str) -> String {
        format!("{}{turn}", self.turns_prefix())
    }

    pub async fn turns(&self) -> Vec<(String, Turn)> {
        records::list(&self.turns_prefix()).await
    }

    pub async fn change(&self, change: &dyn Fn(&mut Conversation)) {
        records::update(&self.key(), change).await;
    }

    pub async fn delete(&self) {
        records::remove(&[self.key(), self.turns_prefix()]).await;
    }
}
