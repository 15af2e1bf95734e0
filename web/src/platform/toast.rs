//! The short message that is showing, which any layer can set.

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::tasks::sleep;

thread_local! {
    static TOAST: ArcRwSignal<Option<String>> = ArcRwSignal::new(None);
}

/// Shows a short message for a few seconds.
pub fn toast(message: impl Into<String>) {
    let (shown, message) = (TOAST.with(Clone::clone), Some(message.into()));
    shown.set(message.clone());
    spawn_local(async move {
        sleep(4000).await;
        if shown.get_untracked() == message {
            shown.set(None);
        }
    });
}

pub fn current() -> Option<String> {
    TOAST.with(Get::get)
}
