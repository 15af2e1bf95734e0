//! Takes each message from the typed text to its end, whatever becomes of the process meanwhile.
//!
//! ```text
//! Queued ⇄ Held ──▶ Sending ──▶ Running ──▶ Ended
//!   ▲        │         │  │        ⇅          ▲
//!   │        ▼         │  └───▶ InDoubt ──────┘
//!   └──── NotSent ◀────┘
//! ```
//!
//! Each state is stored before it is acted on, so [`Conversation::run`] may be dropped at any await
//! and called again. A front end supplies a [`Store`] and a [`Connector`], and draws the turns.
//!
//! Endue gives only a session's latest turn, and turns have no ids. So a conversation sends one turn
//! at a time, and looks for a lost answer before the next turn can replace it.

mod following;
mod history;
mod outage;
mod outcome;
mod recipient;
mod searching;
mod sending;
mod turn;

use std::any::Any;
use std::rc::Rc;

pub use history::History;
pub use outage::Outage;
pub use recipient::Recipient;
pub use turn::{Answer, Cause, Doubt, Message, Search, State, Turn};

use super::Endue;
use crate::{Code, Host, Millis, Result};

/// The pauses before more looks for a lost answer, once the first search has ended without it.
const LATER_LOOKS: [Millis; 4] = [15_000, 30_000, 60_000, 180_000];
/// The pause before another try at something that an outage stopped.
const PAUSE_IN_OUTAGE: Millis = 5_000;
const LONGEST_PAUSE_IN_OUTAGE: Millis = 60_000;
const SIGNED_OUT: &str = "The sign-in ended before it left.";

/// Where one conversation's turns are kept.
pub trait Store: 'static {
    /// The turns as they are stored now.
    async fn history(&self) -> Result<History>;

    /// Stores the turn that `change` gives in place of the one with its id, and says whether it gave
    /// one. No other change may come between the reading and the writing.
    async fn change(&self, change: &dyn Fn(&History) -> Option<Turn>) -> Result<bool>;

    /// Waits until nobody else is running this conversation, in this process or another. The lock is
    /// held until the guard is dropped or the process dies.
    async fn lock(&self) -> Box<dyn Any>;
}

/// The way to Endue, which all conversations with one credential share.
pub trait Connector: 'static {
    /// Where it runs.
    type Host: Host;

    /// The host, for its clock.
    fn host(&self) -> &Self::Host;

    /// The connection. The error has [`Code::Closed`] if the person has signed out.
    async fn endue(&self) -> Result<Endue<Self::Host>>;

    /// Tells this credential from another that the same conversations may be run with. It is stored, so it
    /// must be no secret.
    fn sender(&self) -> Option<String> {
        None
    }

    /// Waits for room for one more request that Endue may hold open for 50 s.
    async fn slot(&self) -> Box<dyn Any>;

    /// What is known about Endue being out of reach.
    fn outage(&self) -> &Outage;
}

/// What differs between a conversation that a person watches and one that is run for them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Policy {
    /// How long a turn is held through an outage before it is marked as not sent.
    pub hold_for: Millis,
    /// A turn that [`Conversation::run`] finds queued for longer than this is marked as not sent.
    pub stale_after: Option<Millis>,
    /// How long [`Conversation::run`] waits for one answer. The turn stays as it is for the next call.
    pub follow_for: Option<Millis>,
    /// Whether a turn whose session Endue has forgotten goes on in a new one without being asked to.
    pub renews_session: bool,
    /// Whether requests go through a relay, from which a lost reply can be collected.
    pub has_relay: bool,
    /// Longer answers are cut to this many characters.
    pub max_answer_characters: Option<usize>,
}

/// The messages to one recipient. Clones share it.
pub struct Conversation<S, C>(Rc<Parts<S, C>>);

struct Parts<S, C> {
    recipient: Recipient,
    store: S,
    connector: C,
    policy: Policy,
}

impl<S, C> Clone for Conversation<S, C> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<S: Store, C: Connector> Conversation<S, C> {
    /// Reads and sends nothing yet.
    pub fn new(recipient: Recipient, store: S, connector: C, policy: Policy) -> Self {
        Self(Rc::new(Parts { recipient, store, connector, policy }))
    }

    /// Queues a message behind the others, unless its id is known. Then call [`run`](Self::run).
    pub async fn add(&self, message: Message) -> Result<bool> {
        self.add_as_of(message, self.now()).await
    }

    /// Like [`add`](Self::add), for a message that the person sent at an earlier time.
    pub async fn add_as_of(&self, message: Message, asked_at: Millis) -> Result<bool> {
        let add = |history: &History| {
            let is_new = history.find(&message.id).is_none();
            is_new.then(|| Turn::queued(message.clone(), history.next_number(), asked_at))
        };
        self.0.store.change(&add).await
    }

    /// Queues a turn again under its id, if that [cannot run it twice](Turn::can_retry).
    pub async fn retry(&self, id: &str) -> Result<bool> {
        let sender = self.0.connector.sender();
        let retry = |history: &History| {
            let turn =
                history.find(id).filter(|turn| turn.can_retry(&self.0.recipient, sender.as_deref()))?;
            let message = Message { sender: sender.clone(), ..turn.message.clone() };
            Some(Turn {
                forgotten_session: turn.forgotten_session.clone().filter(|_| turn.message.sender == sender),
                has_lost_attempt: matches!(turn.state, State::InDoubt(_)),
                ..Turn::queued(message, history.next_number(), self.now())
            })
        };
        self.0.store.change(&retry).await
    }

    /// Takes a turn out of the queue, unless it has left.
    pub async fn take_back(&self, id: &str) -> Result<bool> {
        let take_back = |history: &History| {
            let mut turn = history.find(id).filter(|turn| turn.is_queued())?.clone();
            turn.mark_not_sent(Cause::TakenBack, "It was taken out of the queue.");
            Some(turn)
        };
        self.0.store.change(&take_back).await
    }

    /// Sends what is queued, follows what is running and looks for what is lost, until nothing is left
    /// to do. Any number of calls may overlap. It fails if the store does, if the person signs out, or
    /// after [`Policy::follow_for`].
    pub async fn run(&self) -> Result<()> {
        let (started, mut later_looks) = (self.now(), LATER_LOOKS.into_iter());
        loop {
            self.settle().await?;
            let history = self.0.store.history().await?;
            let waited = self.now().saturating_sub(started);
            let pause = if history.iter().any(Turn::is_blocked) {
                self.check_patience(waited)?;
                Some((waited / 4).clamp(PAUSE_IN_OUTAGE, LONGEST_PAUSE_IN_OUTAGE))
            } else {
                later_looks.next().filter(|_| self.findable(&history).next().is_some())
            };
            let Some(pause) = pause else { return Ok(()) };
            self.sleep(pause).await;
        }
    }

    /// Looks once for each lost answer, and takes every open turn to a state that is not.
    pub async fn settle(&self) -> Result<()> {
        let _lock = self.0.store.lock().await;
        if let Some(age) = self.0.policy.stale_after {
            let why = "It had waited in the queue for too long.";
            self.mark_queued_not_sent(self.now().saturating_sub(age), Cause::Stale, why).await?;
        }
        let outcome = self.take_steps().await;
        if outcome.as_ref().is_err_and(|error| error.code == Code::Closed) {
            self.mark_queued_not_sent(Millis::MAX, Cause::SignedOut, SIGNED_OUT).await?;
        }
        outcome
    }

    async fn take_steps(&self) -> Result<()> {
        let mut has_stepped = false;
        loop {
            let history = self.0.store.history().await?;
            match history.iter().find(|turn| turn.is_open()) {
                Some(turn) if turn.is_queued() => self.send(turn).await?,
                Some(turn) if matches!(turn.state, State::Running { .. }) => self.follow(turn).await?,
                Some(turn) => self.search(turn).await?,
                None if has_stepped => return Ok(()),
                None => drop(self.look_again().await?),
            }
            has_stepped = true;
        }
    }

    async fn mark_queued_not_sent(&self, asked_before: Millis, cause: Cause, why: &str) -> Result<()> {
        let history = self.0.store.history().await?;
        for turn in history.iter().filter(|turn| turn.is_queued() && turn.asked_at < asked_before) {
            self.update(turn, &|turn| turn.mark_not_sent(cause, why)).await?;
        }
        Ok(())
    }

    /// Changes a turn as it is stored now. Gives `false`, and changes nothing, if the person has taken it
    /// back, retried it or deleted it since `turn` was read.
    async fn update(&self, turn: &Turn, change: &dyn Fn(&mut Turn)) -> Result<bool> {
        let is_current = std::cell::Cell::new(false);
        let update = |history: &History| {
            let stored = history.same_attempt(turn)?;
            let mut changed = Some(stored.clone()).filter(|_| !stored.is_not_sent())?;
            is_current.set(true);
            change(&mut changed);
            (changed != *stored).then_some(changed)
        };
        self.0.store.change(&update).await?;
        Ok(is_current.get())
    }

    /// Waits for room for a request that Endue may hold open. Signing out ends the wait.
    async fn slot(&self, endue: &Endue<C::Host>) -> Result<Box<dyn Any>> {
        endue.client().unless_closed(async { Ok(self.0.connector.slot().await) }).await
    }

    fn check_patience(&self, waited: Millis) -> Result<()> {
        match self.0.policy.follow_for {
            Some(limit) if waited >= limit => Err(super::polling::wait_timed_out(limit)),
            _ => Ok(()),
        }
    }

    fn now(&self) -> Millis {
        self.0.connector.host().now()
    }

    async fn sleep(&self, duration: Millis) {
        self.0.connector.host().sleep(duration).await;
    }
}
