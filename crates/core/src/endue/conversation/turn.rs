//! One message, and what has become of it. Front ends store these as they are serialised here.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Recipient;
use crate::Millis;
use crate::endue::results::RunStatus;

/// What a person sends.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Message {
    /// Made before the message is stored, so that a repeat is known. It is the idempotency key too,
    /// where the tool takes one.
    pub id: String,
    /// What was typed.
    pub text: String,
    /// Whose it is, as [`Connector::sender`](super::Connector::sender) said when it was written. It is
    /// sent with no other credential.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sender: Option<String>,
    /// More arguments for the tool, such as the `title` of a piece of work.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub extras: Map<String, Value>,
}

/// A message in a conversation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    /// What is sent.
    pub message: Message,
    /// Turns are sent, and shown, in the order of their numbers. A clock could be set back.
    pub number: u64,
    /// When it was queued.
    pub asked_at: Millis,
    /// Where it stands.
    pub state: State,
    /// The session in which it left, or that its reply named. A Live agent's context counts as one.
    pub session: Option<String>,
    /// A session that Endue turned out not to know for this sender, who sends no later turn in it.
    pub forgotten_session: Option<String>,
    /// Whether it began a new session although earlier turns may have run.
    pub is_fresh_start: bool,
    /// Whether its answer was found in the session while an earlier turn with another text was in doubt. If that
    /// one reached Endue very late, the answer is to that one.
    #[serde(default)]
    pub may_answer_earlier: bool,
    /// The id under which a relay may hold its reply.
    pub write_id: Option<String>,
    /// Whether an earlier request with its idempotency key may have run. No refusal can then tell that
    /// it was not sent.
    pub has_lost_attempt: bool,
}

/// Where a turn stands.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// It waits for the turn before it, for a free connection or for the rate limit.
    Queued,
    /// It waits, unsent, for an outage to end.
    Held {
        /// When the wait began.
        since: Millis,
    },
    /// It has left. This is stored first, so a turn that is found like this is never sent again.
    Sending,
    /// Endue has begun the run.
    Running {
        /// One for which [`RunStatus::is_waiting`] holds.
        status: RunStatus,
        /// Whether the latest attempt to ask Endue about it failed.
        is_out_of_reach: bool,
    },
    /// Endue has answered, or reported the run's failure.
    Ended(Answer),
    /// It surely did not run.
    NotSent {
        /// Why, for a program.
        cause: Cause,
        /// Why, for a person.
        reason: String,
    },
    /// It may have run, and its answer is not known.
    InDoubt(Doubt),
}

/// What Endue gave for a turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    /// How an agent's run ended.
    pub status: Option<RunStatus>,
    /// What the agent said.
    pub text: Option<String>,
    /// The whole result, where the text is missing or does not tell all.
    pub result: Option<Value>,
    /// When it arrived.
    pub at: Millis,
}

/// Why a turn was not sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// Endue, or the check of its input, refused it.
    Refused,
    /// Endue could not be reached.
    Outage,
    /// Endue has forgotten the session. A retry begins a new one.
    SessionEnded,
    /// The person signed out first, or now has another credential.
    SignedOut,
    /// Nobody ran the conversation for [`Policy::stale_after`](super::Policy::stale_after).
    Stale,
    /// The person took it back.
    TakenBack,
}

/// What is known about a turn that may have run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Doubt {
    /// What went wrong, for a person.
    pub reason: String,
    /// Whether the run is known to have begun, so that only its answer is missing.
    pub has_begun: bool,
    /// How the search for its answer stands.
    pub search: Search,
}

/// How the search for a lost answer stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Search {
    /// The first looks are being made.
    UnderWay,
    /// Endue or the relay cannot be asked just now. The search goes on, and later turns are not sent.
    Blocked,
    /// The session still shows the answer before. Either this turn did not run, or it was answered in
    /// the very same words.
    SessionUnchanged,
    /// Nothing was learnt.
    Fruitless,
}

impl Turn {
    /// A turn that has just been queued.
    pub fn queued(message: Message, number: u64, asked_at: Millis) -> Self {
        Self {
            message,
            number,
            asked_at,
            state: State::Queued,
            session: None,
            forgotten_session: None,
            is_fresh_start: false,
            may_answer_earlier: false,
            write_id: None,
            has_lost_attempt: false,
        }
    }

    /// Whether it is still to be sent.
    pub fn is_queued(&self) -> bool {
        matches!(self.state, State::Queued | State::Held { .. })
    }

    /// Whether it is still to be sent, or its answer is expected soon.
    pub fn is_open(&self) -> bool {
        self.is_queued()
            || matches!(self.state, State::Sending | State::Running { .. })
            || self.search() == Some(Search::UnderWay)
    }

    /// Whether its conversation must be run again after a restart.
    pub fn is_unfinished(&self) -> bool {
        self.is_open() || self.is_blocked()
    }

    /// Whether `sender` can send it again under its id without making it run twice.
    pub fn can_retry(&self, recipient: &Recipient, sender: Option<&str>) -> bool {
        // An idempotency key may hold for one sender only.
        let is_keyed = recipient.spec().idempotency_key.is_some() && self.message.sender.as_deref() == sender;
        self.is_not_sent() || (is_keyed && self.search().is_some())
    }

    /// Whether it ended without having run.
    pub fn is_not_sent(&self) -> bool {
        matches!(self.state, State::NotSent { .. })
    }

    pub(super) fn may_have_run(&self) -> bool {
        !self.is_queued() && !self.is_not_sent()
    }

    pub(super) fn is_blocked(&self) -> bool {
        self.search() == Some(Search::Blocked)
    }

    pub(super) fn search(&self) -> Option<Search> {
        match &self.state {
            State::InDoubt(doubt) => Some(doubt.search),
            _ => None,
        }
    }

    /// Ends a turn whose latest request did not run.
    pub(super) fn mark_not_sent(&mut self, cause: Cause, reason: &str) {
        let reason = reason.into();
        self.write_id = None;
        self.state = match self.has_lost_attempt {
            true => State::InDoubt(Doubt { reason, has_begun: false, search: Search::Fruitless }),
            false => State::NotSent { cause, reason },
        };
    }

    /// Begins the search for its answer.
    pub(super) fn doubt(&mut self, reason: &str) {
        let has_begun = matches!(self.state, State::Running { .. });
        self.state = State::InDoubt(Doubt { reason: reason.into(), has_begun, search: Search::UnderWay });
    }
}
