//! What the front asks of the Durable Object.

use serde::{Deserialize, Serialize};

#[derive(Deserialize, Serialize)]
pub struct Command {
    /// Made from the visitor's token and their name for the conversation, so nobody else can address it.
    pub conversation: String,
    pub action: Action,
}

#[derive(Deserialize, Serialize)]
pub enum Action {
    History,
    Show { turn: String },
    Watch { turn: String },
    Ask { turn: String, question: Question, address: String },
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Question {
    pub input: String,
    pub agent: Option<String>,
    /// Asks for a turn that was refused to be queued again.
    #[serde(default)]
    pub retry: bool,
}
