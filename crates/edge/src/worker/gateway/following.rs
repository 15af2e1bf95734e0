//! The turns that a task is following, by conversation, which has at most one open turn.

use std::cell::RefCell;
use std::collections::HashMap;

use futures_channel::oneshot;

use super::turn::{Stage, Turn};

#[derive(Default)]
pub struct Following(RefCell<HashMap<String, Entry>>);

struct Entry {
    stage: Stage,
    /// Dropping these, as replacing or removing the entry does, wakes the watchers.
    watchers: Vec<oneshot::Sender<()>>,
}

impl Following {
    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    pub fn stage(&self, conversation: &str) -> Option<Stage> {
        Some(self.0.borrow().get(conversation)?.stage.clone())
    }

    pub fn set(&self, turn: &Turn) {
        let entry = Entry { stage: turn.stage.clone(), watchers: Vec::new() };
        self.0.borrow_mut().insert(turn.conversation.clone(), entry);
    }

    pub fn remove(&self, conversation: &str) {
        self.0.borrow_mut().remove(conversation);
    }

    /// Ends at the next news of the conversation, or at once if nothing follows it.
    pub async fn news(&self, conversation: &str) {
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
