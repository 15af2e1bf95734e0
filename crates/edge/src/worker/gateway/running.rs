//! The conversations that are being run, and who is watching each.

use std::cell::RefCell;
use std::collections::HashMap;

use endue_core::Slots;
use futures_channel::oneshot;

#[derive(Default)]
pub struct Running(RefCell<HashMap<String, Entry>>);

struct Entry {
    /// A new question's task can begin while an earlier one still looks for a lost answer.
    tasks: usize,
    lock: Slots,
    /// Dropping these wakes the watchers.
    watchers: Vec<oneshot::Sender<()>>,
}

impl Running {
    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    pub fn contains(&self, conversation: &str) -> bool {
        self.0.borrow().contains_key(conversation)
    }

    pub fn enter(&self, conversation: &str) {
        let first = || Entry { tasks: 0, lock: Slots::new(1), watchers: Vec::new() };
        self.0.borrow_mut().entry(conversation.into()).or_insert_with(first).tasks += 1;
    }

    pub fn leave(&self, conversation: &str) {
        let mut entries = self.0.borrow_mut();
        if let Some(entry) = entries.remove(conversation).filter(|entry| entry.tasks > 1) {
            entries.insert(conversation.into(), Entry { tasks: entry.tasks - 1, ..entry });
        }
    }

    /// The lock that a conversation's tasks share.
    pub fn lock(&self, conversation: &str) -> Slots {
        self.0.borrow().get(conversation).map_or_else(|| Slots::new(1), |entry| entry.lock.clone())
    }

    pub fn announce(&self, conversation: &str) {
        if let Some(entry) = self.0.borrow_mut().get_mut(conversation) {
            entry.watchers.clear();
        }
    }

    /// Ends at the next change to the conversation, or at once if it is not being run.
    pub async fn next_change(&self, conversation: &str) {
        let (sender, receiver) = oneshot::channel();
        match self.0.borrow_mut().get_mut(conversation) {
            Some(entry) => {
                entry.watchers.retain(|watcher| !watcher.is_canceled());
                entry.watchers.push(sender);
            }
            None => return,
        }
        receiver.await.ok();
    }
}
