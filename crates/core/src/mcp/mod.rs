//! MCP over Streamable HTTP, for any server. Nothing here knows a particular service.
//!
//! A call passes down through `request` (input rounds, repeats, session recovery), `exchange`
//! (pacing, credentials) and the host. Its answer comes up through `recovery` or `reply`.
//!
//! Paths that most calls never take are boxed and kept out of line: engines compile a wasm function
//! when it is first called, and a first call should not pay for them.

mod approval;
mod call;
mod catalog;
mod client;
mod closing;
mod config;
mod elicitation;
mod exchange;
mod handshake;
mod incoming;
mod journal;
mod listen;
mod mirrored_headers;
mod pieces;
mod recovery;
mod reply;
mod request;
mod revision;
mod secrets;
mod session;
mod sse;
mod tool_result;
mod tools;
mod trace;
mod tracing;

pub use approval::ApprovalRequest;
pub(crate) use call::Call;
pub use call::{CallOptions, Effect};
pub use catalog::List;
pub use client::Client;
pub(crate) use config::Service;
pub use config::{Config, Handler, Listener};
pub use elicitation::{Elicitation, ElicitationAnswer, ElicitationMode};
pub use journal::Journal;
pub use revision::{Protocol, Revision};
pub use tool_result::ToolResult;
pub use trace::{ResponseHead, Trace, TraceEvent, TracedRequest, TracedResponse, WaitReason};
