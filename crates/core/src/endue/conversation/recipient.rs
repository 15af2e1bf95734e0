//! Who a conversation's messages go to, and the tool call that carries each.

use serde::{Deserialize, Serialize};

use super::Message;
use crate::Json;
use crate::endue::tools::{CallLiveAgent, CommentOnSitePost, InvokeAgent, PostToRoom, StartWork};
use crate::endue::{Spec, Tool};

/// Where messages go. Each field is the tool's argument of that name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Recipient {
    /// One of the account's agents.
    Agent { agent_id: String },
    /// A public Live agent.
    Live { slug: String },
    /// A room. A message's extras may name a `thread_id`.
    Room { space_id: String, room_id: String },
    /// A room's agents, as work to do. The text is the instructions, and the extras give the `title`.
    Work { space_id: String, room_id: String },
    /// The comments of a post. The extras may give `reply_to` and an `agent_card`.
    Post { handle: String, post: String },
}

impl Recipient {
    /// The tool that carries a message.
    pub fn spec(&self) -> &'static Spec {
        match self {
            Self::Agent { .. } => InvokeAgent::SPEC,
            Self::Live { .. } => CallLiveAgent::SPEC,
            Self::Room { .. } => PostToRoom::SPEC,
            Self::Work { .. } => StartWork::SPEC,
            Self::Post { .. } => CommentOnSitePost::SPEC,
        }
    }

    pub(super) fn arguments<J: Json>(&self, message: &Message, session: Option<&str>) -> J {
        let (text, session) = (message.text.as_str(), session.map(J::string));
        let mut given: J = serde_json::Value::Object(message.extras.clone()).convert();
        if let Some(key) = self.spec().idempotency_key {
            given.set(key, J::string(&message.id));
        }
        match self {
            Self::Agent { agent_id } => given
                .with_text("agent_id", agent_id)
                .with_text("input", text)
                .with_some("session_id", session),
            Self::Live { slug } => {
                given.with_text("slug", slug).with_text("message", text).with_some("context_id", session)
            }
            Self::Room { space_id, room_id } => {
                given.with_text("space_id", space_id).with_text("room_id", room_id).with_text("text", text)
            }
            Self::Work { space_id, room_id } => given
                .with_text("space_id", space_id)
                .with_text("room_id", room_id)
                .with_text("instructions", text),
            Self::Post { handle, post } => {
                given.with_text("handle", handle).with_text("post", post).with_text("text", text)
            }
        }
    }
}
