//! A message between its box and the database. The box is emptied at once, and the database takes a moment,
//! so meanwhile the message is kept in Web Storage.

use endue_core::Millis;
use endue_core::endue::conversation::{Message, Recipient};
use serde::{Deserialize, Serialize};

use super::records::{Address, Conversation};
use crate::platform::storage::settings::{self, Keep};

#[derive(Clone, Serialize, Deserialize)]
pub struct Handover {
    pub address: Address,
    pub recipient: Recipient,
    /// The conversation that it begins, unless that is stored already.
    pub conversation: Option<Conversation>,
    pub message: Message,
    pub at: Millis,
}

impl Handover {
    /// Those that a tab did not live to store, oldest first.
    pub fn left_over(connection: &str) -> Vec<Self> {
        let prefix = format!("handover/{connection}/");
        let keys = settings::keys().into_iter().filter(|key| key.starts_with(&prefix));
        let mut all: Vec<Self> =
            keys.filter_map(|key| serde_json::from_str(&settings::get(&key)?).ok()).collect();
        all.sort_unstable_by_key(|handover| handover.at);
        all
    }

    pub fn keep(&self) {
        Keep::OnDevice.set(&self.key(), &serde_json::to_string(self).unwrap_or_default());
    }

    pub fn forget(&self) {
        Keep::OnDevice.remove(&self.key());
    }

    fn key(&self) -> String {
        format!("handover/{}/{}", self.address.connection, self.message.id)
    }
}
