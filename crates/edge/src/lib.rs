//! The server side of the app: one function from `Request` to `Response`.
//!
//! Node runs [`Local`] on a person's own machine (`js/local-server.ts`), and workerd runs [`Worker`] and its
//! Durable Objects when deployed (`js/worker.ts`). Both serve the same app through the same relay.

mod body;
mod local;
mod relay;
mod site;
mod web;
mod worker;

pub use local::Local;
pub use worker::Worker;
