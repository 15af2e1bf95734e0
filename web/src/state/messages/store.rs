//! One thread's turns in IndexedDB, as the core's conversation machine wants them.

use endue_core::endue::conversation::{History, Recipient, State, Store, Turn};
use endue_core::endue::results::Work;
use endue_core::{Json, Result, error};
use std::any::Any;

use super::records::{Address, StartedWork, Unfinished, history_of};
use crate::platform::locks;
use crate::platform::storage::records::{self, Change};

#[derive(Clone)]
pub struct ThreadStore {
    pub address: Address,
    pub recipient: Recipient,
}

impl Store for ThreadStore {
    async fn history(&self) -> Result<History> {
        Ok(self.address.history().await)
    }

    async fn change(&self, change: &dyn Fn(&History) -> Option<Turn>) -> Result<bool> {
        let conversation = records::get(&self.address.conversation_key()).await;
        let (mut is_changed, mut left_queue) = (false, None);
        let mut write = |turns| {
            let history = history_of(turns, conversation.as_ref());
            let Some(turn) = change(&history) else { return Vec::new() };
            let was_queued = history.find(&turn.message.id).is_some_and(Turn::is_queued);
            left_queue = (was_queued && !turn.is_queued()).then(|| self.address.turn_key(&turn.message.id));
            is_changed = true;
            self.changes(&history, &turn)
        };
        records::change_under(&self.address.turns_prefix(), &mut write).await;
        // If storage is full, the stored copy still says that the turn is queued, and a reload would send it.
        match left_queue {
            Some(key) if !records::discard_if_outdated(&key).await => {
                Err(error!(Internal, "The browser's storage cannot record that the message is leaving."))
            }
            _ => Ok(is_changed),
        }
    }

    async fn lock(&self) -> Box<dyn Any> {
        Box::new(locks::acquire(&self.address.turns_prefix()).await)
    }
}

impl ThreadStore {
    /// The turn's own record, and those that follow from it.
    fn changes(&self, history: &History, turn: &Turn) -> Vec<Change> {
        let others = history.iter().filter(|other| other.message.id != turn.message.id);
        let last_number =
            others.chain([turn]).filter(|turn| turn.is_unfinished()).map(|turn| turn.number).max();
        let unfinished =
            last_number.map(|last_number| Unfinished { recipient: self.recipient.clone(), last_number });
        let mut changes = vec![
            Change::to(self.address.turn_key(&turn.message.id), Some(turn)),
            Change::to(self.address.unfinished_key(), unfinished.as_ref()),
        ];
        changes.extend(self.started_work(turn));
        changes
    }

    fn started_work(&self, turn: &Turn) -> Option<Change> {
        let (Recipient::Work { space_id, .. }, State::Ended(answer)) = (&self.recipient, &turn.state) else {
            return None;
        };
        let id = Work(answer.result.clone()?).work_item_id()?;
        let started =
            StartedWork { title: turn.message.extras.get("title")?.to_plain_text(), at: answer.at as f64 };
        Some(Change::to(
            format!("{}{id}", StartedWork::prefix(&self.address.connection, space_id)),
            Some(&started),
        ))
    }
}
