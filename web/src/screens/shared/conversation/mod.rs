//! The screens of conversations with agents and Live agents, and of their history.

mod export;
mod list;
mod menu;
mod screen;
mod turn;

pub use list::pane;
pub use screen::{PeerOptions, screen};

use leptos::prelude::*;

use crate::state::account::Account;
use crate::state::messages::{Peer, PeerKind};

/// The peer of a stored conversation. Until that has loaded, its id stands in for its name.
pub fn stored_peer(account: Account, kind: PeerKind, peer_id: &str, conversation_id: &str) -> Signal<Peer> {
    let (unnamed, id) = (Peer { kind, id: peer_id.into(), name: peer_id.into() }, conversation_id.to_owned());
    Signal::derive(move || {
        account
            .threads
            .conversations
            .get(&id)
            .map_or_else(|| unnamed.clone(), |conversation| conversation.peer)
    })
}
