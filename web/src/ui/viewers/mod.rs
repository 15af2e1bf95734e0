//! Ways to show content that others wrote. None of them ever turns it into markup of the app's page.

mod cells;
mod code;
mod diff;
mod file;
mod highlight;
mod json;
mod markdown;
mod rows;
mod table;

pub use code::{snippet, source};
pub use diff::diff;
pub use file::{Format, image, text_file};
pub use json::{details, folded, items_or_unexpected, json_tree, unexpected};
pub use markdown::markdown;
pub use rows::Table;
pub use table::table;
