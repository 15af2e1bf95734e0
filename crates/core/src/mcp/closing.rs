use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::task::{Poll, Waker};

use slab::Slab;

use crate::{Error, Result, error};

/// Ends everything that a client has under way when it is closed.
#[derive(Default)]
pub(super) struct Closing {
    closed: Cell<bool>,
    waiting: RefCell<Slab<Waker>>,
}

pub(super) fn closed() -> Error {
    error!(Closed, "The client is closed. Connect again to make more calls.")
}

impl Closing {
    pub fn is_closed(&self) -> bool {
        self.closed.get()
    }

    pub fn close(&self) {
        self.closed.set(true);
        self.waiting.take().iter().for_each(|(_, waker)| waker.wake_by_ref());
    }

    /// Runs `work` until it ends or the client is closed.
    pub async fn unless_closed<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let mut work = std::pin::pin!(work);
        let mut waiter = Waiter { closing: self, key: None };
        poll_fn(|context| {
            if self.is_closed() {
                return Poll::Ready(Err(closed()));
            }
            waiter.register(context.waker());
            work.as_mut().poll(context)
        })
        .await
    }
}

struct Waiter<'a> {
    closing: &'a Closing,
    key: Option<usize>,
}

impl Waiter<'_> {
    fn register(&mut self, waker: &Waker) {
        let mut waiting = self.closing.waiting.borrow_mut();
        match self.key.and_then(|key| waiting.get_mut(key)) {
            Some(known) => known.clone_from(waker),
            None => self.key = Some(waiting.insert(waker.clone())),
        }
    }
}

impl Drop for Waiter<'_> {
    fn drop(&mut self) {
        let _waker = self.key.and_then(|key| self.closing.waiting.borrow_mut().try_remove(key));
    }
}
