//! The browser's own facilities, in the shapes that the app needs. Nothing here knows what the app is for.

pub mod faults;
pub mod files;
mod ids;
pub mod locks;
pub mod reactive;
pub mod requests;
pub mod route;
pub mod sorting;
pub mod storage;
pub mod tasks;
pub mod text;
pub mod time;
pub mod toast;
mod values;

pub use ids::{new_id, short_hash};
pub use values::{Json, Uncopied, describe, to_json};
