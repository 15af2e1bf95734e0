//! Background tasks.
//!
//! With `spawn_local`, a panic or a trap is an uncaught exception, which ends a Node process and
//! leaves a page's promises pending. Here each poll is a microtask of its own, inside a `try`.

use std::cell::RefCell;
use std::sync::Arc;
use std::task::{Context, Wake, Waker};

use endue_core::LocalFuture;
use slab::Slab;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(module = "/js/tasks.js")]
extern "C" {
    #[wasm_bindgen(js_name = onScheduled)]
    fn on_scheduled(poll: JsValue);
    fn schedule(key: usize);

    /// Has a JavaScript function called with whatever a background task throws, in place of the console.
    #[wasm_bindgen(js_name = onCrash)]
    pub fn on_crash(listener: JsValue);
}

thread_local! {
    /// A task's slot is empty while it is being polled.
    static TASKS: RefCell<Slab<Option<(LocalFuture<'static, ()>, Waker)>>> = {
        on_scheduled(Closure::<dyn Fn(usize)>::new(poll).into_js_value());
        RefCell::default()
    };
}

struct Key(usize);

impl Wake for Key {
    fn wake(self: Arc<Self>) {
        schedule(self.0);
    }
}

pub(crate) fn spawn(task: LocalFuture<'static, ()>) {
    schedule(TASKS.with_borrow_mut(|tasks| {
        let waker = Arc::new(Key(tasks.vacant_key())).into();
        tasks.insert(Some((task, waker)))
    }));
}

fn poll(key: usize) {
    let Some((mut task, waker)) = TASKS.with_borrow_mut(|tasks| tasks.get_mut(key)?.take()) else { return };
    if task.as_mut().poll(&mut Context::from_waker(&waker)).is_ready() {
        TASKS.with_borrow_mut(|tasks| tasks.try_remove(key));
    } else {
        TASKS.with_borrow_mut(|tasks| tasks.get_mut(key)?.replace((task, waker)));
    }
}
