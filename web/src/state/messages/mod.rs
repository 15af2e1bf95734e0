//! Everything that a person writes and sends: to an agent, a Live agent, a room, work or a post.
//!
//! The core's conversation machine decides what happens to each message. This module gives it the
//! browser's storage and locks, and runs it in whichever tab is open.

mod connector;
mod draft;
mod handover;
mod records;
mod records_v1;
mod store;
mod thread;
mod threads;

pub use draft::MessageDraft;
pub use records::{Address, Conversation, Peer, PeerKind, StartedWork, all_turns};
pub use thread::{Thread, WatchedTurns};
pub use threads::Threads;
