//! Work that ends with the view that started it.

use futures::future::{FutureExt, LocalBoxFuture, abortable};
use leptos::prelude::*;
use leptos::task::spawn_local;

/// Runs `work` until it ends or the current view goes away. Dropping a request aborts it.
pub fn spawn_scoped(work: impl Future<Output = ()> + 'static) {
    fn spawn(work: LocalBoxFuture<'static, ()>) {
        let (work, handle) = abortable(work);
        on_cleanup(move || handle.abort());
        spawn_local(work.map(drop));
    }
    spawn(work.boxed_local());
}

pub async fn sleep(milliseconds: i32) {
    let timer = js_sys::Promise::new(&mut |resolve, _| {
        let _ = window().set_timeout_with_callback_and_timeout_and_arguments_0(&resolve, milliseconds);
    });
    let _ = wasm_bindgen_futures::JsFuture::from(timer).await;
}

/// Lets the browser paint and take input in the middle of long work.
pub async fn yield_to_browser() {
    sleep(0).await;
}

/// The time, renewed each second for as long as the current view lasts.
pub fn clock() -> RwSignal<f64> {
    let now = RwSignal::new(super::time::now());
    spawn_scoped(async move {
        loop {
            sleep(1000).await;
            now.set(super::time::now());
        }
    });
    now
}
