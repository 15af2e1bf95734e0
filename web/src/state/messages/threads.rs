//! An account's threads as a whole. Each tab that has the credential runs each unfinished one. One tab holds
//! the thread's lock and does the work, and the next takes over if that tab closes.

use endue_core::endue::conversation::Outage;
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::rc::Rc;

use super::Thread;
use super::handover::Handover;
use super::records::{Conversation, StartedWork, Unfinished};
use crate::platform::reactive::effect;
use crate::platform::storage::Watched;
use crate::state::credentials::Credentials;

#[derive(Clone, Copy)]
pub struct Threads {
    pub(super) connection: StoredValue<String>,
    pub(super) credentials: Credentials,
    pub conversations: Watched<Conversation>,
    pub(super) unfinished: Watched<Unfinished>,
    /// The threads that this tab has sent a message to which is not stored yet.
    pub(super) storing: RwSignal<Vec<String>>,
    /// The threads that this tab runs, each with the last number that it had when the run began.
    pub(super) running: RwSignal<Vec<(String, u64)>>,
    /// The id of the message that this tab sent last.
    pub last_sent: StoredValue<Option<String>>,
    pub(super) outage: StoredValue<Rc<Outage>, LocalStorage>,
}

impl Threads {
    pub fn open(connection: &str, credentials: Credentials) -> Self {
        Self {
            connection: StoredValue::new(connection.into()),
            credentials,
            conversations: Watched::new(format!("conversation/{connection}/")),
            unfinished: Watched::new(format!("unfinished/{connection}/")),
            storing: RwSignal::default(),
            running: RwSignal::default(),
            last_sent: StoredValue::default(),
            outage: StoredValue::new_local(Rc::default()),
        }
    }

    pub fn is_unfinished(self, thread: &str) -> bool {
        self.unfinished.get(thread).is_some()
    }

    /// The work that was started from this browser in a space, by its ids.
    pub fn started_work(self, space_id: &str) -> Watched<StartedWork> {
        Watched::new(StartedWork::prefix(&self.connection.read_value(), space_id))
    }

    /// Whether a conversation is stored, or is about to be.
    pub fn has_conversation(self, id: &str) -> bool {
        self.conversations.get(id).is_some() || self.storing.read().iter().any(|storing| storing == id)
    }

    /// Runs the account's unfinished threads, now and whenever there is a new one.
    pub fn keep_running(self) {
        for handover in Handover::left_over(&self.connection.read_value()) {
            Thread::new(self, &handover.address.id, handover.recipient.clone()).store(handover);
        }
        let unfinished = move || {
            let as_thread = move |(id, mark): (String, Unfinished)| {
                (Thread::new(self, &id, mark.recipient), mark.last_number)
            };
            self.unfinished
                .records
                .get()
                .into_iter()
                .map(as_thread)
                .filter(|(thread, _)| thread.is_signed_in())
        };
        effect(move || unfinished().for_each(|(thread, last_number)| thread.run(last_number)));
        window_event_listener(ev::online, move |_| {
            untrack(unfinished).for_each(|(thread, _)| spawn_local(async move { thread.look_again().await }))
        });
        effect(move || {
            let conversations = self.conversations.records.read();
            for (id, conversation) in conversations.iter().filter(|(_, it)| it.open_turn_v1.is_some()) {
                Thread::new(self, id, conversation.peer.recipient()).take_up_v1();
            }
        });
    }
}
