//! Locks that all tabs share, and that the browser releases when a tab dies.

use futures::channel::oneshot;
use futures::future::{Either, select};
use futures::lock::Mutex;
use js_sys::Promise;
use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};

thread_local! {
    static IN_TAB: RefCell<BTreeMap<String, Arc<Mutex<()>>>> = RefCell::default();
}

// web-sys has Web Locks only behind its unstable flag.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["navigator", "locks"], js_name = request)]
    fn request_lock(name: &str, when_granted: &JsValue) -> Result<Promise, JsValue>;
}

/// Holds a lock until it is dropped.
pub struct Lock {
    _guard: Box<dyn Any>,
}

/// Waits for the lock. Where the page has no Web Locks, as over plain HTTP, it holds within this tab only.
pub async fn acquire(name: &str) -> Lock {
    let (grant, granted) = oneshot::channel();
    let (release, released) = oneshot::channel::<()>();
    let when_granted = Closure::once_into_js(move || {
        let _ = grant.send(());
        future_to_promise(async move {
            let _ = released.await;
            Ok(JsValue::UNDEFINED)
        })
    });
    let is_shared = match request_lock(name, &when_granted) {
        Ok(request) => matches!(select(granted, JsFuture::from(request)).await, Either::Left(_)),
        Err(_) => false,
    };
    if is_shared {
        return Lock { _guard: Box::new(release) };
    }
    let in_tab = IN_TAB.with_borrow_mut(|locks| locks.entry(name.into()).or_default().clone());
    Lock { _guard: Box::new(in_tab.lock_owned().await) }
}

/// Waits for whichever of `count` locks comes free first. The others are let go as they are granted.
pub async fn acquire_one_of(name: &str, count: usize) -> Lock {
    let waits = (0..count).map(|number| Box::pin(async move { acquire(&format!("{name}/{number}")).await }));
    futures::future::select_all(waits).await.0
}
