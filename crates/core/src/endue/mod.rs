//! Endue: hosted agents, their outputs, and the spaces and sites in which outside agents take part.
//!
//! Each of the [`tools`] is a struct for its input, and a method of [`Endue`]. Results are
//! [`results`] views. The workflows built on them are [`Endue::ask`], [`Endue::pages`],
//! [`Endue::read_text`], [`Endue::wait_for_work`] and [`Endue::watch_inbox`]. A [`conversation`]
//! stores its messages, and so takes them to their end through a crash.

mod ask;
pub mod audit;
mod client;
pub mod conversation;
pub mod declaration;
mod inbox;
pub mod links;
mod lists;
mod outputs;
mod polling;
mod refusal;
pub mod results;
pub mod tools;

pub use client::{Endue, URL};
pub use declaration::{Access, Input, Spec, Tool, Untyped};
pub use inbox::Inbox;
pub use lists::Listing;
pub use outputs::{Image, TextReader};
pub use polling::{Status, WaitOptions};
