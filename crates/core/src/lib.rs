//! An MCP client, with typed tools for Endue and Exayard.
//!
//! The crate does no I/O of its own. A [`Host`] supplies HTTP, time, randomness and the JSON
//! document type, so the same code runs in a page, in a Worker, or on a fake clock in a test.
//! `endue-fetch` is the host for JavaScript runtimes.
//!
//! ```
//! use endue_core::endue::{self, Endue, WaitOptions, tools::InvokeAgent};
//! use endue_core::{Auth, Config, Host, Result};
//!
//! async fn ask(host: impl Host, key: &str) -> Result<Option<String>> {
//!     let config = Config { auth: Auth::api_key(key)?, ..Config::new(endue::URL) };
//!     let endue = Endue::connect(host, config).await?;
//!     let question = InvokeAgent { agent_id: "ag_…".into(), input: "Hello".into(), session_id: None };
//!     Ok(endue.ask(question, &WaitOptions::default()).await?.output_text())
//! }
//! ```
//!
//! Dropping a future aborts its call. Nothing here is `Send`, except errors and detached results.

#![warn(missing_docs)]
// Hosts are single-threaded, so their futures need no `Send` bound.
#![allow(async_fn_in_trait)]

mod auth;
pub mod endue;
mod error;
pub mod exayard;
pub mod host;
pub mod http;
pub mod identity;
pub mod json;
mod masking;
pub mod mcp;
pub mod oauth;
mod outcome;
pub mod paging;
pub mod schema;
pub mod time;
mod web_url;

pub use auth::{ApiKey, Auth, Credential, CredentialKind, KeyHeader, Refusal};
pub use error::{Code, Details, Error, Issue, Result, Setting};
pub use host::{Host, LocalFuture, Millis};
pub use json::Json;
pub use masking::{MASK, Masker};
pub use mcp::{CallOptions, Client, Config, Effect, Protocol, Revision};
pub use outcome::Reach;
pub use time::Slots;
pub use web_url::{UrlFault, WebUrl};
