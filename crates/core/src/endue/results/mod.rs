//! Views of Endue's results.
//!
//! Endue documents few result shapes, so a view never fails: it wraps the JSON as it arrived (`.0`),
//! and each accessor gives `None` for a member that is absent, null or of another shape.

mod agents;
mod live;
mod outputs;
mod sites;
mod spaces;
mod statuses;

use serde_json::Value;

pub use self::{agents::*, live::*, outputs::*, sites::*, spaces::*, statuses::*};
use super::declaration::{Presence, ResultDocs, views};
use crate::Json;
use crate::json::{FromJson, Kind};

/// The documentation of every view.
pub fn docs() -> impl Iterator<Item = &'static ResultDocs> {
    [agents::DOCS, outputs::DOCS, spaces::DOCS, sites::DOCS, live::DOCS].into_iter().flatten()
}
