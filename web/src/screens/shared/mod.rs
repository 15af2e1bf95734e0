//! Parts that several areas show. Unlike the widgets in `ui`, these read the app's state.

mod agent_choices;
pub mod connection_status;
pub mod conversation;
pub mod delivery;
pub mod saving;
pub mod sign_in;

pub use agent_choices::agent_choices;
