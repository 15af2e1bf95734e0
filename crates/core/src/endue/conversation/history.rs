//! A conversation's turns in order, and what they tell about its session.

use std::ops::Deref;

use super::{Answer, Doubt, Recipient, Search, State, Turn};

/// A conversation's turns, oldest first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct History(Vec<Turn>);

/// How to recognise a lost answer in what its session shows.
pub(super) enum AnswerMatch<'a> {
    /// The run is known to have begun, so the session's latest turn is this one.
    Latest,
    /// Whatever differs from this answer, which the session showed when the turn left.
    OtherThan(&'a Answer),
}

impl FromIterator<Turn> for History {
    fn from_iter<I: IntoIterator<Item = Turn>>(turns: I) -> Self {
        let mut turns = Vec::from_iter(turns);
        turns.sort_unstable_by(|a, b| (a.number, &a.message.id).cmp(&(b.number, &b.message.id)));
        Self(turns)
    }
}

impl Deref for History {
    type Target = [Turn];

    fn deref(&self) -> &[Turn] {
        &self.0
    }
}

impl History {
    /// The turn whose message has this id.
    pub fn find(&self, id: &str) -> Option<&Turn> {
        self.iter().rfind(|turn| turn.message.id == id)
    }

    /// `turn` as it stands now, unless it has been retried or deleted since it was read.
    pub(super) fn same_attempt(&self, turn: &Turn) -> Option<&Turn> {
        self.find(&turn.message.id).filter(|stored| stored.number == turn.number)
    }

    /// The session in which `sender`'s next turn will be sent, or `None` if that begins one.
    pub fn session(&self, sender: Option<&str>) -> Option<&str> {
        let own = || self.iter().filter(|turn| turn.message.sender.as_deref() == sender);
        self.last_session().filter(|id| !own().any(|turn| turn.forgotten_session.as_deref() == Some(id)))
    }

    /// Whether `turn` is in doubt, and there is still somewhere to look for its answer.
    pub fn can_look_for(&self, turn: &Turn, recipient: &Recipient) -> bool {
        turn.search().is_some() && (turn.write_id.is_some() || self.answer_match(turn, recipient).is_some())
    }

    /// The latest session that a turn was in, forgotten or not.
    pub fn last_session(&self) -> Option<&str> {
        self.iter().rev().find_map(|turn| turn.session.as_deref())
    }

    /// The number that puts a turn after all the others.
    pub fn next_number(&self) -> u64 {
        self.last().map_or(0, |last| last.number) + 1
    }

    /// Whether a later turn may have replaced this one as the latest of its session.
    pub(super) fn is_superseded(&self, turn: &Turn) -> bool {
        self.sent_in_session_of(turn).next().is_some_and(|latest| latest.message.id != turn.message.id)
    }

    /// `None` if the session cannot be read, or what it shows could belong to another turn.
    pub(super) fn answer_match(&self, turn: &Turn, recipient: &Recipient) -> Option<AnswerMatch<'_>> {
        let is_readable = matches!(recipient, Recipient::Agent { .. })
            && turn.session.is_some()
            && turn.forgotten_session != turn.session;
        if !is_readable || self.is_superseded(turn) {
            return None;
        }
        if matches!(turn.state, State::InDoubt(Doubt { has_begun: true, .. })) {
            return Some(AnswerMatch::Latest);
        }
        let mut earlier = self.sent_in_session_of(turn).skip(1);
        match &earlier.find(|turn| turn.search() != Some(Search::SessionUnchanged))?.state {
            State::Ended(answer) if answer.status.is_some() => Some(AnswerMatch::OtherThan(answer)),
            _ => None,
        }
    }

    /// Whether an answer that is taken for this turn's could be a late one to another question.
    pub(super) fn may_answer_earlier(&self, turn: &Turn) -> bool {
        let earlier = self.sent_in_session_of(turn).skip(1);
        let mut unanswered = earlier.take_while(|other| other.search() == Some(Search::SessionUnchanged));
        unanswered.any(|other| other.message.text != turn.message.text)
    }

    /// The turns that may have run in the same session as `turn`, latest first.
    fn sent_in_session_of(&self, turn: &Turn) -> impl Iterator<Item = &Turn> {
        self.iter().rev().filter(move |other| other.session == turn.session && other.may_have_run())
    }
}
