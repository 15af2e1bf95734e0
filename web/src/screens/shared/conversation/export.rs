//! A conversation as a file. Neither form holds a credential.

use endue_core::endue::conversation::{History, State, Turn};
use serde::Serialize;
use serde_json::{Value, json};

use crate::state::messages::{Conversation, Peer};

#[derive(Serialize)]
struct Export<'a> {
    format: &'static str,
    version: u32,
    simulated: bool,
    title: &'a str,
    peer: &'a Peer,
    session: Option<&'a str>,
    turns: Vec<Value>,
}

pub fn as_json(conversation: &Conversation, history: &History, simulated: bool) -> String {
    let export = Export {
        format: "endue-client/conversation",
        version: 1,
        simulated,
        title: &conversation.title,
        peer: &conversation.peer,
        session: history.last_session(),
        turns: history.iter().map(exported).collect(),
    };
    serde_json::to_string_pretty(&export).unwrap_or_default()
}

/// The export has a format of its own, which stays as it is when the stored one changes.
fn exported(turn: &Turn) -> Value {
    let state = match &turn.state {
        State::Queued | State::Held { .. } => json!("queued"),
        State::Sending => json!("sending"),
        State::Running { status, .. } => json!(status),
        State::Ended(answer) => json!({ "ended": answer }),
        State::NotSent { reason, .. } => json!({ "not_sent": reason }),
        State::InDoubt(doubt) if doubt.has_begun => json!({ "interrupted": doubt.reason }),
        State::InDoubt(doubt) => json!({ "unknown": doubt.reason }),
    };
    json!({ "question": turn.message.text, "asked_at": turn.asked_at, "state": state })
}

pub fn as_markdown(conversation: &Conversation, history: &History, simulated: bool) -> String {
    let mut document = format!("# {}\n", conversation.title);
    if simulated {
        document.push_str("\n_Simulated in the sandbox._\n");
    }
    for turn in history.iter() {
        let answer = match &turn.state {
            State::Ended(answer) => match (&answer.text, &answer.result) {
                (Some(text), _) => text.clone(),
                (None, result) => {
                    format!("```json\n{}\n```", serde_json::to_string_pretty(result).unwrap_or_default())
                }
            },
            _ => "_No answer._".into(),
        };
        document.push_str(&format!(
            "\n## You\n\n{}\n\n## {}\n\n{}\n",
            turn.message.text,
            conversation.peer.name,
            answer.trim_end()
        ));
    }
    document
}
