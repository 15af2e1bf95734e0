//! The host of [`endue_core`] wherever there is `fetch`: pages, Web Workers, workerd, Node, Bun and Deno.
//!
//! ```no_run
//! # async fn example() -> endue_core::Result<()> {
//! use endue_core::{Client, Config};
//! use endue_fetch::Fetch;
//!
//! let client = Client::connect(Fetch::default(), Config::new("https://mcp.example/mcp")).await?;
//! # Ok(()) }
//! ```

#![warn(missing_docs)]

mod bytes;
mod callback;
mod executor;
mod host;
mod io;
mod json;
mod pending;
mod relay;
mod storage;

pub use bytes::Chunk;
pub use callback::Callback;
pub use executor::on_crash;
pub use host::{Fetch, FetchResponse};
pub use json::JsJson;
pub use storage::JsStorage;
