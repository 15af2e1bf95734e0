//! The relay, through which a page reaches servers that refuse other origins. `docs/relay.md` is its contract.
//!
//! Whoever runs it decides which pages may use it and which servers it may reach, and hands the rest to [`Writes`].

pub mod body;
mod call;
mod failure;
mod headers;
mod purpose;
mod replies;
mod upstreams;
pub mod web;
mod writes;

pub use call::Call;
pub use failure::Failure;
pub use purpose::{Purpose, WriteId, pong};
pub use replies::{HELD_BYTES, MemoryReplies, Recorded, ReplyStore, charge, evictions};
pub use upstreams::Upstreams;
pub use writes::{ID_KEPT_MS, Writes};

/// Where the local server and the Worker serve it.
pub const PATH: &str = "/relay";
