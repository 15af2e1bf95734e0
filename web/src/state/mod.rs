//! What the app knows, and the actions that change it. Nothing here draws.
//!
//! `Connections` is the one root. It owns each `Server`, and each Endue connection's `Account`. Whatever is
//! stored is read through records that follow the database, so every tab and screen sees the same facts.

pub mod account;
pub mod calls;
pub mod config;
pub mod connections;
pub mod credential_slot;
pub mod credentials;
pub mod failure;
pub mod host;
pub mod identity;
pub mod inbox;
pub mod messages;
pub mod oauth;
pub mod outputs;
pub mod traffic;
