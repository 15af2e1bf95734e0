//! What is stored about messages. Each turn is a record of its own, so tabs never write over each other.

use endue_core::endue::conversation::{History, Recipient, Turn};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::records_v1::TurnV1;
use crate::platform::storage::records;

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

impl Peer {
    pub fn recipient(&self) -> Recipient {
        match self.kind {
            PeerKind::Agent => Recipient::Agent { agent_id: self.id.clone() },
            PeerKind::Live => Recipient::Live { slug: self.id.clone() },
        }
    }
}

/// A conversation as the history lists it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Conversation {
    pub peer: Peer,
    pub title: String,
    pub updated_at: f64,
    /// The session of those turns that are stored in format 1, which name none themselves.
    #[serde(default, rename = "session", skip_serializing_if = "Option::is_none")]
    pub session_v1: Option<String>,
    /// How format 1 marked a conversation as unfinished.
    #[serde(default, rename = "open_turn", skip_serializing_if = "Option::is_none")]
    pub open_turn_v1: Option<String>,
}

/// Marks a thread that has to be run, by this tab or by the next one that opens.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Unfinished {
    pub recipient: Recipient,
    /// The number of its last turn, by which tabs see that there is new work.
    pub last_number: u64,
}

/// Work begun in this browser. Endue has no tool that lists it.
#[derive(Clone, Serialize, Deserialize)]
pub struct StartedWork {
    pub title: String,
    pub at: f64,
}

impl StartedWork {
    pub(super) fn prefix(connection: &str, space_id: &str) -> String {
        format!("work/{connection}/{space_id}/")
    }
}

#[derive(Clone, Deserialize)]
#[serde(try_from = "Value")]
pub enum StoredTurn {
    Current(Turn),
    V1(TurnV1),
}

impl TryFrom<Value> for StoredTurn {
    type Error = serde_json::Error;

    fn try_from(record: Value) -> Result<Self, Self::Error> {
        match record.get("message") {
            Some(_) => serde_json::from_value(record).map(Self::Current),
            None => serde_json::from_value(record).map(Self::V1),
        }
    }
}

impl StoredTurn {
    fn into_turn(self, id: String, session_v1: Option<&str>) -> Turn {
        match self {
            Self::Current(turn) => turn,
            Self::V1(old) => old.upgrade(id, session_v1),
        }
    }
}

/// `turns` are by their ids. A room, work or a post has no `conversation`.
pub fn history_of(turns: Vec<(String, StoredTurn)>, conversation: Option<&Conversation>) -> History {
    let session_v1 = conversation.and_then(|conversation| conversation.session_v1.as_deref());
    turns.into_iter().map(|(id, turn)| turn.into_turn(id, session_v1)).collect()
}

/// Every turn of a connection, each after the id of its thread.
pub async fn all_turns(connection: &str) -> Vec<(String, Turn)> {
    let turns = records::list::<StoredTurn>(&format!("turn/{connection}/")).await;
    let in_thread = |(key, turn): (String, StoredTurn)| {
        key.split_once('/').map(|(thread, id)| (thread.into(), turn.into_turn(id.into(), None)))
    };
    turns.into_iter().filter_map(in_thread).collect()
}

/// Where one thread's records are. A thread is a conversation, or what was sent to one room or post.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Address {
    pub connection: String,
    pub id: String,
}

impl Address {
    pub(super) fn conversation_key(&self) -> String {
        format!("conversation/{}/{}", self.connection, self.id)
    }

    pub(super) fn unfinished_key(&self) -> String {
        format!("unfinished/{}/{}", self.connection, self.id)
    }

    pub(super) fn turns_prefix(&self) -> String {
        format!("turn/{}/{}/", self.connection, self.id)
    }

    pub(super) fn turn_key(&self, turn: &str) -> String {
        format!("{}{turn}", self.turns_prefix())
    }

    pub async fn history(&self) -> History {
        let conversation = records::get(&self.conversation_key()).await;
        history_of(records::list(&self.turns_prefix()).await, conversation.as_ref())
    }

    pub async fn change(&self, change: &dyn Fn(&mut Conversation)) {
        records::update(&self.conversation_key(), change).await;
    }

    pub async fn delete(&self) {
        records::remove(&[self.conversation_key(), self.unfinished_key(), self.turns_prefix()]).await;
    }
}
