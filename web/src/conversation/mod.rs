//! Conversations with agents and Live agents, and their history.

mod export;
mod history;
mod list;
mod menu;
mod requests;
mod runs;
mod screen;
mod turn;

pub use history::{Conversation, Peer, PeerKind, conversations_prefix as prefix};
pub use list::pane;
pub use runs::resume_open_turns;
pub use screen::{Setting, screen};

use leptos::prelude::*;

use crate::account::Account;

/// The peer of a stored conversation. Until that has loaded, its id stands in for its name.
pub fn stored_peer(account: Account, kind: PeerKind, peer_id: &str, conversation_id: &str) -> Signal<Peer> {
    let (unnamed, id) = (Peer { kind, id: peer_id.into(), name: peer_id.into() }, conversation_id.to_owned());
    Signal::derive(move || {
        account.conversations.get(&id).map_or_else(|| unnamed.clone(), |conversation| conversation.peer)
    })
}
