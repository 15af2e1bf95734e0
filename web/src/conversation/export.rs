//! A conversation as a file. Neither form holds a credential.

use serde::Serialize;

use super::history::{Conversation, Peer, State, Turn};

#[derive(Serialize)]
struct Export<'a> {
    format: &'static str,
    version: u32,
    simulated: bool,
    title: &'a str,
    peer: &'a Peer,
    session: Option<&'a str>,
    turns: &'a [Turn],
}

pub fn as_json(conversation: &Conversation, turns: &[Turn], simulated: bool) -> String {
    let Conversation { title, peer, session, .. } = conversation;
    let export = Export {
        format: "endue-client/conversation",
        version: 1,
        simulated,
        title,
        peer,
        session: session.as_deref(),
        turns,
    };
    serde_json::to_string_pretty(&export).unwrap_or_default()
}

pub fn as_markdown(conversation: &Conversation, turns: &[Turn], simulated: bool) -> String {
    let mut document = format!("# {}\n", conversation.title);
    if simulated {
        document.push_str("\n_Simulated in the sandbox._\n");
    }
    for turn in turns {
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
            turn.question,
            conversation.peer.name,
            answer.trim_end()
        ));
    }
    document
}
