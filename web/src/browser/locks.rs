//! Locks that all tabs share, and that the browser releases when a tab dies.

use futures::channel::oneshot;
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

// web-sys has Web Locks only behind its unstable flag.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["navigator", "locks"], js_name = request)]
    fn request_lock(name: &str, when_granted: &JsValue) -> Result<Promise, JsValue>;
}

/// Holds a lock until it is dropped.
pub struct Lock {
    _release: oneshot::Sender<()>,
}

/// Waits for the lock. Where the page has no locks, as over plain HTTP, it does not wait.
pub async fn acquire(name: &str) -> Lock {
    let (grant, granted) = oneshot::channel();
    let (release, released) = oneshot::channel();
    let when_granted = Closure::once_into_js(move || {
        let _ = grant.send(());
        future_to_promise(async move {
            let _ = released.await;
            Ok(JsValue::UNDEFINED)
        })
    });
    if let Ok(request) = request_lock(name, &when_granted) {
        let refused = wasm_bindgen_futures::JsFuture::from(request);
        futures::future::select(granted, refused).await;
    }
    Lock { _release: release }
}

/// Waits for whichever of `count` locks comes free first. The others are let go as they are granted.
pub async fn acquire_one_of(name: &str, count: usize) -> Lock {
    let waits = (0..count).map(|number| Box::pin(async move { acquire(&format!("{name}/{number}")).await }));
    futures::future::select_all(waits).await.0
}
