//! The server side of the app: one function from `Request` to `Response`.
//!
//! Node runs it for local use (`js/local-server.ts`), and workerd runs it when deployed.

mod local;
mod relay;
mod site;
mod web;

pub use local::Local;
