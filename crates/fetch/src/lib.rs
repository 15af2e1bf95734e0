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
mod failure;
mod host;
mod io;
mod json;
mod offline;
mod pending;
mod ping;
mod relay;
mod resends;
mod storage;

pub use bytes::Chunk;
pub use callback::Callback;
pub use executor::on_crash;
pub use failure::connection_failure;
pub use host::{Fetch, FetchResponse};
pub use io::stream_of;
pub use json::JsJson;
pub use resends::runtime_resends;
pub use storage::JsStorage;
