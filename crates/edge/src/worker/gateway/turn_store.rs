//! How turns are kept in the gateway's storage.
//!
//! | Key | Value |
//! | --- | --- |
//! | `turn/CONVERSATION/PLACE` | the [`Record`] |
//! | `open/CONVERSATION/PLACE` | marks a turn to take up again after a restart |
//! | `day/DAY/conversation/CONVERSATION` | marks the day of a conversation's last question, for expiry |
//! | `day/DAY/…` | that day's counts for the [`caps`](super::caps) |

use endue_core::Millis;
use wasm_bindgen::{JsError, JsValue};

use super::record::Record;
use super::record_v1::RecordV1;
use crate::worker::durable::Store;

pub const DAY: Millis = 24 * 60 * 60 * 1000;
const RECORD_VERSION: u32 = 2;

pub struct TurnStore(pub Store);

/// The prefix of the keys that expire with the UTC day in which `time` falls.
pub fn day_prefix(time: Millis) -> String {
    format!("day/{:06}/", time / DAY)
}

fn key(kind: &str, record: &Record) -> String {
    format!("{kind}/{}/{:03}", record.conversation, record.place)
}

fn expiry_key(record: &Record) -> String {
    format!("{}conversation/{}", day_prefix(record.turn.asked_at), record.conversation)
}

impl TurnStore {
    /// In the order in which they are sent.
    pub fn conversation(&self, conversation: &str) -> Result<Vec<Record>, JsValue> {
        let mut records = Vec::new();
        for key in self.0.keys_under(&format!("turn/{conversation}/"))? {
            records.extend(self.read(&key, &records)?);
        }
        records.sort_by_key(|record| record.turn.number);
        Ok(records)
    }

    /// The turns that were being followed, oldest first.
    pub fn open_turns(&self) -> Result<Vec<Record>, JsValue> {
        let read = |key: &String| self.read(&key.replacen("open/", "turn/", 1), &[]).transpose();
        let mut records: Vec<_> =
            self.0.keys_under("open/")?.iter().filter_map(read).collect::<Result<_, _>>()?;
        records.sort_by_key(|record| record.turn.asked_at);
        Ok(records)
    }

    pub fn reload(&self, record: &Record) -> Result<Option<Record>, JsValue> {
        self.read(&key("turn", record), &[])
    }

    fn read(&self, key: &str, earlier: &[Record]) -> Result<Option<Record>, JsValue> {
        let Some((version, value)) = self.0.get_versioned(key, RECORD_VERSION)? else { return Ok(None) };
        let record = match version {
            1 => serde_json::from_value(value).map(|old: RecordV1| old.upgrade(earlier)),
            _ => serde_json::from_value(value),
        };
        Ok(Some(record.map_err(JsError::from)?))
    }

    /// `before` is the record that this one replaces.
    pub fn save(&self, record: &Record, before: Option<&Record>) -> Result<(), JsValue> {
        self.0.put_versioned(&key("turn", record), RECORD_VERSION, record)?;
        let is_open = record.turn.is_unfinished();
        if is_open != before.is_some_and(|before| before.turn.is_unfinished()) {
            self.mark_open(record, is_open)?;
        }
        Ok(())
    }

    /// Counts a conversation's days from its newest question, and no longer from the `previous` one.
    pub fn postpone_expiry(&self, newest: &Record, previous: Option<&Record>) -> Result<(), JsValue> {
        previous.map(|previous| self.0.delete(&expiry_key(previous))).transpose()?;
        self.0.put(&expiry_key(newest), &true)
    }

    pub fn mark_open(&self, record: &Record, is_open: bool) -> Result<(), JsValue> {
        if is_open { self.0.put(&key("open", record), &true) } else { self.0.delete(&key("open", record)) }
    }

    /// Keeps a restart from taking up the conversation's turns.
    pub fn set_aside(&self, conversation: &str) -> Result<(), JsValue> {
        self.0.keys_under(&format!("open/{conversation}/"))?.iter().try_for_each(|key| self.0.delete(key))
    }

    /// Deletes all that belongs to days before the one of `time`, except conversations that are in use.
    pub fn expire_before(&self, time: Millis, is_in_use: impl Fn(&str) -> bool) -> Result<(), JsValue> {
        for expired in self.0.keys_between("day/", &day_prefix(time))? {
            if let Some((_, conversation)) = expired.split_once("/conversation/") {
                if is_in_use(conversation) {
                    continue;
                }
                self.0
                    .keys_under(&format!("turn/{conversation}/"))?
                    .iter()
                    .try_for_each(|key| self.0.delete(key))?;
            }
            self.0.delete(&expired)?;
        }
        Ok(())
    }
}
