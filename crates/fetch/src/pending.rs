//! Waiting on JavaScript.
//!
//! `JsFuture` makes two closures for each promise and keeps them until it settles, which a cleared
//! timer never does. Here one closure serves every wait, and a dropped wait leaves nothing behind.

use std::cell::RefCell;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use slab::Slab;
use wasm_bindgen::prelude::*;

use crate::io;

/// A ticket's states, as `js/io.js` numbers them. The third is rejected.
const WAITING: u8 = 0;
const FULFILLED: u8 = 1;

thread_local! {
    static WAKERS: RefCell<Slab<Option<Waker>>> = {
        io::on_settled(Closure::<dyn Fn(usize)>::new(wake).into_js_value());
        RefCell::default()
    };
}

fn wake(key: usize) {
    if let Some(waker) = WAKERS.with_borrow_mut(|wakers| wakers.get_mut(key).and_then(Option::take)) {
        waker.wake();
    }
}

/// Something that JavaScript will fulfil or reject.
pub(crate) struct Pending {
    key: usize,
    ticket: JsValue,
}

impl Pending {
    pub fn new(start: impl FnOnce(usize) -> JsValue) -> Self {
        let key = WAKERS.with_borrow_mut(|wakers| wakers.insert(None));
        Self { key, ticket: start(key) }
    }
}

impl Future for Pending {
    type Output = Result<JsValue, JsValue>;

    fn poll(self: Pin<&mut Self>, context: &mut Context) -> Poll<Self::Output> {
        match io::state_of(&self.ticket) {
            WAITING => {
                let waker = context.waker().clone();
                let _previous = WAKERS.with_borrow_mut(|wakers| wakers.get_mut(self.key)?.replace(waker));
                Poll::Pending
            }
            FULFILLED => Poll::Ready(Ok(io::value_of(&self.ticket))),
            _ => Poll::Ready(Err(io::value_of(&self.ticket))),
        }
    }
}

impl Drop for Pending {
    fn drop(&mut self) {
        io::forget(&self.ticket);
        let _waker = WAKERS.with_borrow_mut(|wakers| wakers.try_remove(self.key));
    }
}
