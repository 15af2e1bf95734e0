//! How turns are kept in the desk's storage.
//!
//! | Key | Value |
//! | --- | --- |
//! | `turn/CONVERSATION/NUMBER` | the [`Turn`] |
//! | `open/CONVERSATION/NUMBER` | marks a turn to take up again after a restart |
//! | `day/DAY/conversation/CONVERSATION` | marks the day of a conversation's last question, for expiry |
//! | `day/DAY/…` | that day's [`usage`](super::usage) |

use endue_core::Millis;
use wasm_bindgen::JsValue;

use super::turn::Turn;
use crate::worker::durable::Store;

pub const DAY: Millis = 24 * 60 * 60 * 1000;

pub struct Ledger(pub Store);

/// The prefix of the keys that expire with the UTC day in which `time` falls.
pub fn day_prefix(time: Millis) -> String {
    format!("day/{:06}/", time / DAY)
}

fn key(kind: &str, turn: &Turn) -> String {
    format!("{kind}/{}/{:03}", turn.conversation, turn.number)
}

fn expiry_key(turn: &Turn) -> String {
    format!("{}conversation/{}", day_prefix(turn.asked_at), turn.conversation)
}

impl Ledger {
    pub fn conversation(&self, conversation: &str) -> Result<Vec<Turn>, JsValue> {
        self.turns(self.0.keys_under(&format!("turn/{conversation}/"))?)
    }

    /// The turns that were being followed, oldest first.
    pub fn open_turns(&self) -> Result<Vec<Turn>, JsValue> {
        let mut turns =
            self.turns(self.0.keys_under("open/")?.iter().map(|key| key.replacen("open/", "turn/", 1)))?;
        turns.sort_by_key(|turn| turn.asked_at);
        Ok(turns)
    }

    fn turns(&self, keys: impl IntoIterator<Item = String>) -> Result<Vec<Turn>, JsValue> {
        keys.into_iter().filter_map(|key| self.0.get(&key).transpose()).collect()
    }

    pub fn add(&self, turn: &Turn, previous: Option<&Turn>) -> Result<(), JsValue> {
        previous.map(|previous| self.0.delete(&expiry_key(previous))).transpose()?;
        self.0.put(&expiry_key(turn), &true)?;
        self.save(turn)
    }

    pub fn save(&self, turn: &Turn) -> Result<(), JsValue> {
        self.0.put(&key("turn", turn), turn)
    }

    pub fn reload(&self, turn: &Turn) -> Result<Option<Turn>, JsValue> {
        self.0.get(&key("turn", turn))
    }

    pub fn mark_open(&self, turn: &Turn, is_open: bool) -> Result<(), JsValue> {
        if is_open { self.0.put(&key("open", turn), &true) } else { self.0.delete(&key("open", turn)) }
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
