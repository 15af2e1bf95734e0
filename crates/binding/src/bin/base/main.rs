//! `endue-client`: MCP, Endue and Exayard, with no signing or OAuth code.

#![cfg_attr(target_arch = "wasm32", no_main)]

mod connection;
mod credential;
mod cursor;
mod operations;
mod options;

#[cfg(not(target_arch = "wasm32"))]
fn main() {}
