//! The server side of the app: one function from `Request` to `Response`.
//!
//! Node runs [`Local`] on a person's own machine (`js/cli/local-server.ts`), and workerd runs [`Worker`] and its
//! Durable Objects when deployed (`js/worker/index.ts`). Both serve the same app through the same relay.

mod local;
mod site;
mod worker;

use endue_relay::{body, web};
pub use local::Local;
pub use worker::Worker;
