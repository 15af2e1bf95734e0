//! Sending into one thread, and acting on its turns.

use endue_core::endue::conversation::{self, History, Message, Policy, Recipient, Store, Turn};
use endue_core::{Code, Millis};
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde_json::{Map, Value};

use super::connector::AccountConnector;
use super::handover::Handover;
use super::records::{Address, Conversation, Peer, StoredTurn, history_of};
use super::records_v1::{AttemptV1, in_doubt};
use super::store::ThreadStore;
use super::{MessageDraft, Threads};
use crate::platform::storage::Watched;
use crate::platform::storage::records::{self, Change};
use crate::platform::tasks::sleep;
use crate::platform::text;
use crate::platform::{locks, short_hash, time};
use crate::state::host::host;

const POLICY: Policy = Policy {
    // The person is there to press Retry.
    hold_for: 0,
    // Nobody expects a tab that opens the next day to pay for a run.
    stale_after: Some(10 * 60_000),
    follow_for: None,
    renews_session: false,
    has_relay: true,
    max_answer_characters: None,
};
const TITLE_CHARACTERS: usize = 60;
const PAUSE_AFTER_FAILURE_MS: i32 = 5_000;
/// Until then, a tab that still holds a posted message's draft finds out that it was sent.
const POSTED_KEPT: Millis = 7 * 24 * 3_600_000;

/// A conversation, or all that was sent from here to one room, as work, or to one post.
#[derive(Clone)]
pub struct Thread {
    threads: Threads,
    store: ThreadStore,
}

/// A thread's turns, kept current for a screen.
#[derive(Clone, Copy)]
pub struct WatchedTurns {
    pub history: Memo<History>,
    pub loaded: RwSignal<bool>,
}

impl Thread {
    pub fn new(threads: Threads, id: &str, recipient: Recipient) -> Self {
        Self {
            threads,
            store: ThreadStore {
                address: Address { connection: threads.connection.get_value(), id: id.into() },
                recipient,
            },
        }
    }

    /// The one thread of a recipient that has no conversations.
    pub fn to(threads: Threads, recipient: Recipient) -> Self {
        let id = short_hash(&serde_json::to_string(&recipient).unwrap_or_default());
        let thread = Self::new(threads, &id, recipient);
        spawn_local(thread.clone().forget_old_posts());
        thread
    }

    pub fn address(&self) -> &Address {
        &self.store.address
    }

    pub fn recipient(&self) -> &Recipient {
        &self.store.recipient
    }

    /// Whether this tab has the credential that the thread needs.
    pub fn is_signed_in(&self) -> bool {
        self.threads.credentials.can(self.recipient().spec().access)
    }

    /// Whose a message is if it is written now.
    pub fn sender(&self) -> Option<String> {
        self.threads.credentials.sender(self.recipient().spec().access)
    }

    pub fn turns(&self) -> WatchedTurns {
        let (stored, id) =
            (Watched::<StoredTurn>::new(self.address().turns_prefix()), self.address().id.clone());
        let conversations = self.threads.conversations;
        let conversation = Memo::new(move |_| conversations.get(&id));
        let history = Memo::new(move |_| history_of(stored.records.get(), conversation.read().as_ref()));
        WatchedTurns { history, loaded: stored.loaded }
    }

    /// Queues a message, or retries it if it was not sent. With a `peer`, the history lists the thread.
    pub fn send(&self, message: Message, peer: Option<Peer>) {
        let message = Message { sender: untrack(|| self.sender()), ..message };
        let conversation = peer.map(|peer| Conversation {
            peer,
            title: text::shortened(message.text.lines().next().unwrap_or_default(), TITLE_CHARACTERS),
            updated_at: time::now(),
            session_v1: None,
            open_turn_v1: None,
        });
        self.threads.last_sent.set_value(Some(message.id.clone()));
        let ThreadStore { address, recipient } = self.store.clone();
        let handover = Handover { address, recipient, conversation, message, at: time::now() as Millis };
        handover.keep();
        self.store(handover);
    }

    pub(super) fn store(&self, handover: Handover) {
        let (thread, threads) = (self.clone(), self.threads);
        threads.storing.write().push(handover.address.id.clone());
        spawn_local(async move {
            let Handover { address, conversation, message, at, .. } = &handover;
            let _in_order = locks::acquire("handover").await;
            if let Some(conversation) = conversation {
                records::add(&address.conversation_key(), conversation).await;
                address.change(&|stored| stored.updated_at = conversation.updated_at).await;
                threads.conversations.reread(&address.id).await;
            }
            let machine = thread.machine();
            if machine.add_as_of(message.clone(), *at).await == Ok(false) {
                let _ = machine.retry(&message.id).await;
            }
            handover.forget();
            let mut storing = threads.storing.write();
            storing.iter().position(|id| *id == address.id).map(|position| storing.remove(position));
        });
    }

    pub fn retry(&self, id: &str) {
        let (machine, id) = (self.machine(), id.to_owned());
        spawn_local(async move { drop(machine.retry(&id).await) });
    }

    pub fn take_back(&self, id: &str) {
        let (machine, id) = (self.machine(), id.to_owned());
        spawn_local(async move { drop(machine.take_back(&id).await) });
    }

    /// Removes a turn from this browser, unless it is unfinished.
    pub fn discard(&self, id: &str) {
        let (thread, id) = (self.clone(), id.to_owned());
        spawn_local(
            async move { thread.remove(&|turn| turn.message.id == id && !turn.is_unfinished()).await },
        );
    }

    /// Looks once more for each lost answer. This never sends one again.
    pub async fn look_again(&self) {
        let _ = self.machine().settle().await;
    }

    /// Turns what format 1 remembered about a lost reply at `place` into a turn in doubt, and takes its text
    /// out of the box. `read` gives the text and the extras that the attempt's content stands for.
    pub fn adopt_attempt_v1(
        &self,
        place: &str,
        draft: MessageDraft,
        read: &dyn Fn(&str) -> (String, Map<String, Value>),
    ) {
        let Some(attempt) = AttemptV1::at(place) else { return };
        let (text, extras) = read(&attempt.content);
        let (store, message) =
            (self.store.clone(), Message { id: attempt.id.clone(), text, extras, sender: self.sender() });
        if draft.text.read_untracked().trim() == message.text {
            draft.clear();
        }
        spawn_local(async move {
            let adopt = |history: &History| {
                let queued = Turn::queued(message.clone(), history.next_number(), time::now() as Millis);
                let state = in_doubt("Its reply was lost.".into(), false);
                history.find(&message.id).is_none().then_some(Turn { state, ..queued })
            };
            let _ = store.change(&adopt).await.map(|_| attempt.forget());
        });
    }

    /// Storing a turn again gives the thread today's mark in place of format 1's.
    pub(super) fn take_up_v1(self) {
        spawn_local(async move {
            let _ = self.store.change(&|history| history.last().cloned()).await;
            self.address().change(&|conversation| conversation.open_turn_v1 = None).await;
        });
    }

    pub(super) fn run(self, last_number: u64) {
        let (running, run) = (self.threads.running, (self.address().id.clone(), last_number));
        if running.read().contains(&run) {
            return;
        }
        running.write().push(run.clone());
        spawn_local(async move {
            if self.machine().run().await.is_err_and(|error| error.code != Code::Closed) {
                sleep(PAUSE_AFTER_FAILURE_MS).await;
            }
            self.threads.unfinished.reread(&run.0).await;
            running.write().retain(|other| *other != run);
        });
    }

    async fn forget_old_posts(self) {
        let is_old = |at| at + POSTED_KEPT < time::now() as Millis;
        self.remove(&|turn| matches!(&turn.state, conversation::State::Ended(answer) if is_old(answer.at)))
            .await;
    }

    async fn remove(&self, is_unwanted: &dyn Fn(&Turn) -> bool) {
        let mut remove = |turns| {
            let removal = |turn: &Turn| Change::to::<Turn>(self.address().turn_key(&turn.message.id), None);
            history_of(turns, None).iter().filter(|turn| is_unwanted(turn)).map(removal).collect()
        };
        records::change_under(&self.address().turns_prefix(), &mut remove).await;
    }

    fn machine(&self) -> conversation::Conversation<ThreadStore, AccountConnector> {
        let (threads, recipient) = (self.threads, self.recipient().clone());
        let connector = AccountConnector {
            credentials: threads.credentials,
            access: recipient.spec().access,
            host: host(),
            outage: threads.outage.get_value(),
            is_slow: matches!(recipient, Recipient::Agent { .. } | Recipient::Live { .. }),
        };
        conversation::Conversation::new(recipient, self.store.clone(), connector, POLICY)
    }
}
