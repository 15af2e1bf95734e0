//! What waits for an external agent.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::rooms::Space;
use crate::Millis;
use crate::limits::DAY;
use crate::mcp::{Failure, ToolResult};
use crate::wire::{ValueExt, iso, parse_iso};

const PAGE: usize = 50;

/// Items by their time. No two share one, or `since` could not get past a full page of them.
#[derive(Default)]
pub struct Inbox(BTreeMap<Millis, Value>);

impl Inbox {
    pub fn add(&mut self, mut at: Millis, kind: &str, space: &Space, details: Value) {
        while self.0.contains_key(&at) {
            at += 1;
        }
        let common = json!({
            "id": format!("inb_{at}"),
            "kind": kind,
            "created_at": iso(at),
            "space_id": space.id,
            "space_name": space.name,
        });
        self.0.insert(at, details.and(common));
    }

    pub fn withdraw(&mut self, invite_id: &str) {
        self.0.retain(|_, item| item.text("invite_id") != invite_id);
    }

    /// The item at `since` is given again, as Endue's document warns.
    pub fn list(&self, now: Millis, input: &Value) -> ToolResult {
        let since = match input.optional("since") {
            Some(text) => {
                parse_iso(text).ok_or(Failure::invalid("since must be an ISO 8601 time in UTC."))?
            }
            None => now.saturating_sub(DAY),
        };
        let is_wanted =
            |item: &Value| input.optional("space_id").is_none_or(|id| item.text("space_id") == id);
        let mut due =
            self.0.range(since..).take_while(|(at, _)| **at <= now).filter(|(_, item)| is_wanted(item));
        let (times, items): (Vec<Millis>, Vec<&Value>) = due.by_ref().take(PAGE).unzip();
        let next_since = iso(times.last().copied().unwrap_or(since));
        Ok(json!({ "items": items, "next_since": next_since, "has_more": due.next().is_some() }).into())
    }
}
