//! Takes a turn from its question to its answer, whatever becomes of the screen or the tab.
//!
//! The tab that follows a turn holds the turn's lock and stores each state. Every other tab waits for
//! that lock, and takes the turn over if it is still open when the lock comes free.

use endue_core::endue::{Tool, tools::InvokeAgent};
use futures::StreamExt;
use futures::channel::mpsc::unbounded;
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::cell::RefCell;
use std::collections::BTreeSet;

use super::history::{Address, Conversation, Peer, PeerKind, State, Turn};
use super::requests::{Progress, Requests, Step};
use crate::account::Account;
use crate::browser::{locks, new_id, time};
use crate::storage::records;
use crate::ui::{self, text};

/// A browser opens six connections to a host for all its tabs, and each run holds one for up to 50 s.
const MAX_OPEN_RUNS: usize = 4;
const TITLE_CHARACTERS: usize = 60;

thread_local! {
    /// The keys of the turns that this tab follows, or waits to take over.
    static CLAIMED: RefCell<BTreeSet<String>> = RefCell::default();
    /// The keys of the turns that would be cut off if the page went now.
    static UNCONFIRMED: RefCell<BTreeSet<String>> = {
        window_event_listener(ev::beforeunload, |event| {
            if UNCONFIRMED.with_borrow(|turns| !turns.is_empty()) {
                event.prevent_default();
            }
        });
        RefCell::default()
    };
}

pub struct Question {
    pub peer: Peer,
    pub text: String,
    /// An earlier attempt at it, which was not sent.
    pub replaces: Option<String>,
}

/// Stores a question, calls `stored`, and asks it.
pub fn ask(account: Account, address: Address, question: Question, stored: impl FnOnce() + 'static) {
    let Question { peer, text, replaces } = question;
    Run { account, address, turn: replaces.unwrap_or_else(new_id) }.start(async move |run| {
        let title = text::shortened(text.lines().next().unwrap_or_default(), TITLE_CHARACTERS);
        let conversation =
            Conversation { peer, title, session: None, open_turn: None, updated_at: time::now() };
        records::add(&run.address.key(), &conversation).await;
        run.open().await;
        records::put(
            &run.key(),
            &Turn { question: text.clone(), asked_at: time::now(), state: State::Queued },
        )
        .await;
        stored();
        UNCONFIRMED.with_borrow_mut(|turns| turns.insert(run.key()));
        let slot = locks::acquire_one_of("run-slot", MAX_OPEN_RUNS).await;
        // Stored before it is true, so that a turn found queued after a reload has surely not been sent.
        run.record((State::Sending, None)).await;
        records::discard_if_outdated(&run.key()).await;
        run.follow(Step::Send(text, slot)).await;
    });
}

/// Looks for the answer to a turn that was cut off. This never sends the question again.
pub fn look_again(account: Account, address: Address, turn: String) {
    Run { account, address, turn }.start(async |run| {
        let step = match run.state().await {
            Some(State::Unknown(_)) => Step::Check,
            Some(State::Interrupted(_)) => Step::Wait,
            _ => return,
        };
        run.open().await;
        run.follow(step).await;
    });
}

/// Takes over each open turn as soon as no other tab is following it.
pub fn resume_open_turns(account: Account) {
    ui::effect(move || {
        if !account.is_restored() {
            return;
        }
        for (id, conversation) in account.conversations.records.read().iter() {
            let Some(turn) = conversation.open_turn.clone() else { continue };
            let run = Run { account, address: Address { connection: account.id(), id: id.clone() }, turn };
            // A tab without the credential leaves the turn to one that has it.
            let can_follow =
                conversation.peer.kind == PeerKind::Live || account.can(InvokeAgent::SPEC.access);
            if can_follow && !CLAIMED.with_borrow(|claimed| claimed.contains(&run.key())) {
                run.start(async |run| run.take_over().await);
            }
        }
    });
}

struct Run {
    account: Account,
    address: Address,
    turn: String,
}

impl Run {
    fn key(&self) -> String {
        self.address.turn_key(&self.turn)
    }

    fn start(self, work: impl AsyncFnOnce(&Self) + 'static) {
        CLAIMED.with_borrow_mut(|claimed| claimed.insert(self.key()));
        spawn_local(async move {
            let _lock = locks::acquire(&self.key()).await;
            work(&self).await;
            self.allow_unload();
            CLAIMED.with_borrow_mut(|claimed| claimed.remove(&self.key()));
        });
    }

    fn allow_unload(&self) {
        UNCONFIRMED.with_borrow_mut(|turns| turns.remove(&self.key()));
    }

    async fn state(&self) -> Option<State> {
        records::get::<Turn>(&self.key()).await.map(|turn| turn.state)
    }

    async fn open(&self) {
        self.address
            .change(&|conversation| {
                conversation.open_turn = Some(self.turn.clone());
                conversation.updated_at = time::now();
            })
            .await;
    }

    async fn close(&self) {
        self.address
            .change(&|conversation| drop(conversation.open_turn.take_if(|open| *open == self.turn)))
            .await;
    }

    async fn take_over(&self) {
        match self.state().await {
            Some(State::Queued) => {
                self.record((State::NotSent("The page closed while it was queued.".into()), None)).await
            }
            Some(State::Sending | State::Checking) => self.follow(Step::Check).await,
            Some(State::Running | State::AwaitingApproval) => self.follow(Step::Wait).await,
            _ => self.close().await,
        }
    }

    async fn record(&self, (state, session): Progress) {
        if session.is_some() {
            self.address.change(&|conversation| conversation.session.clone_from(&session)).await;
        }
        records::update(&self.key(), |turn: &mut Turn| turn.state = state.clone()).await;
        if state != State::Sending {
            self.allow_unload();
        }
        if !state.is_open() {
            self.close().await;
        }
    }

    /// Does a step, and stores its states in the order in which they come.
    async fn follow(&self, step: Step) {
        // It may have been deleted meanwhile.
        let Some(conversation) = records::get::<Conversation>(&self.address.key()).await else { return };
        let (progress, mut reports) = unbounded();
        let working = Requests {
            account: self.account,
            address: &self.address,
            turn: &self.turn,
            conversation,
            progress,
        }
        .make(step);
        let recording = async {
            while let Some(report) = reports.next().await {
                self.record(report).await;
            }
        };
        futures::future::join(working, recording).await;
    }
}
