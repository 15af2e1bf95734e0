//! The two kinds of request that a screen makes, with their waiting and failed states.

use endue_core::{Code, Error};
use futures::future::{FutureExt, LocalBoxFuture};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::reactive::effect;
use super::tasks::{sleep, spawn_scoped};
use super::time;
use super::toast::toast;

/// A failure, in words for the person.
#[derive(Clone, PartialEq)]
pub struct Problem {
    pub message: String,
    /// The write may have happened all the same.
    pub outcome_unknown: bool,
    /// What the server sent, as JSON, if its shape was the problem.
    pub result: Option<String>,
}

impl From<String> for Problem {
    fn from(message: String) -> Self {
        Self { message, outcome_unknown: false, result: None }
    }
}

impl From<&str> for Problem {
    fn from(message: &str) -> Self {
        message.to_owned().into()
    }
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let result = error.result.clone().filter(|_| error.code == Code::InvalidResponse);
        Self { message: error.message.clone(), outcome_unknown: error.outcome_unknown, result }
    }
}

/// A read. It runs again when a signal that it used changes, and is aborted when its screen goes.
pub struct Load<T: Send + Sync + 'static> {
    value: RwSignal<Option<T>>,
    problem: RwSignal<Option<Problem>>,
    /// When the read that gave the value began.
    as_of: RwSignal<f64>,
    refreshing: StoredValue<bool>,
    reading: StoredValue<bool>,
    again: Trigger,
}

impl<T: Send + Sync> Clone for Load<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Send + Sync> Copy for Load<T> {}

impl<T: Clone + PartialEq + Send + Sync> Load<T> {
    pub fn new<F: Future<Output = Result<T, Problem>> + 'static>(read: impl Fn() -> F + 'static) -> Self {
        Self::start(Box::new(move || read().boxed_local()))
    }

    fn start(read: Box<dyn Fn() -> LocalBoxFuture<'static, Result<T, Problem>>>) -> Self {
        let (value, problem, as_of) = (RwSignal::new(None), RwSignal::new(None), RwSignal::new(time::now()));
        let (refreshing, reading, again) = (StoredValue::new(false), StoredValue::new(false), Trigger::new());
        effect(move || {
            again.track();
            if !refreshing.get_value() {
                value.set(None);
                problem.set(None);
            }
            refreshing.set_value(false);
            reading.set_value(true);
            let (request, began) = (read(), time::now());
            spawn_scoped(async move {
                let result = request.await;
                reading.set_value(false);
                problem.set(result.as_ref().err().cloned());
                as_of.maybe_update(|as_of| result.is_ok() && std::mem::replace(as_of, began) != began);
                if let Some(fresh) =
                    result.ok().filter(|fresh| value.read_untracked().as_ref() != Some(fresh))
                {
                    value.set(Some(fresh));
                }
            });
        });
        Self { value, problem, as_of, refreshing, reading, again }
    }

    pub fn get(&self) -> Option<T> {
        self.value.get()
    }

    /// The value shows all that had happened by this time.
    pub fn as_of(&self) -> Signal<f64> {
        self.as_of.into()
    }

    pub fn has_value(&self) -> bool {
        self.value.read().is_some()
    }

    pub fn problem(&self) -> Option<Problem> {
        self.problem.get()
    }

    /// Reads again, from nothing.
    pub fn reload(&self) {
        self.again.notify();
    }

    pub fn has_failed(&self) -> bool {
        self.problem.read().is_some()
    }

    /// Reads again, and shows the old value meanwhile.
    pub fn refresh(&self) {
        if self.refreshing.try_set_value(true).is_none() {
            self.again.notify();
        }
    }

    /// Refreshes now and then, while the tab is in sight and the last read has ended.
    pub fn refresh_every(self, milliseconds: i32) {
        spawn_scoped(async move {
            loop {
                sleep(milliseconds).await;
                if !document().hidden() && !self.reading.get_value() {
                    self.refresh();
                }
            }
        });
    }
}

/// A write. Only one runs at a time, and it runs to its end even if the person leaves the screen.
#[derive(Clone, Copy, Default)]
pub struct Write {
    running: RwSignal<bool>,
    problem: RwSignal<Option<Problem>>,
}

impl Write {
    /// `work` may outlive its screen, so after an await it must not read the screen's signals.
    pub fn run(self, work: impl Future<Output = Result<(), Problem>> + 'static) {
        self.start(work.boxed_local());
    }

    fn start(self, work: LocalBoxFuture<'static, Result<(), Problem>>) {
        if self.running.get_untracked() {
            return;
        }
        self.running.set(true);
        self.problem.set(None);
        spawn_local(async move {
            let problem = work.await.err();
            self.running.try_set(false);
            if let Some(Some(unseen)) = self.problem.try_set(problem) {
                toast(unseen.message);
            }
        });
    }

    pub fn problem(self) -> Option<Problem> {
        self.problem.get()
    }

    pub fn is_running(self) -> bool {
        self.running.get()
    }
}
