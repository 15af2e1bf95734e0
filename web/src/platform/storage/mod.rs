//! What the app keeps in the browser. `docs/app.md` lists the keys and their formats.
//!
//! A write that fails is kept in memory, so the tab goes on working, and [`first_failure`] says what happened.

mod database;
pub mod drafts;
pub mod records;
pub mod settings;
mod watched;

use leptos::prelude::*;

pub use watched::Watched;

thread_local! {
    static FIRST_FAILURE: ArcRwSignal<Option<String>> = ArcRwSignal::new(None);
}

/// The first failure of storage in this tab, in words for the person.
pub fn first_failure() -> Option<String> {
    FIRST_FAILURE.with(Get::get)
}

fn report(message: String) {
    FIRST_FAILURE.with(|trouble| {
        if trouble.read_untracked().is_none() {
            trouble.set(Some(message));
        }
    });
}

fn report_unsaved(failure: Failure) {
    let cause = match failure {
        Failure::Full => "The browser's storage is full. Export and delete some conversations.".into(),
        Failure::Newer => {
            "A newer version of this app has stored data here, and it is left untouched.".into()
        }
        Failure::Other(reason) => format!("The browser's storage cannot be used ({reason})."),
    };
    report(format!("{cause} What you do now is kept only until this tab closes or reloads."));
}

#[derive(Clone)]
enum Failure {
    Full,
    Newer,
    Other(String),
}

impl From<wasm_bindgen::JsValue> for Failure {
    fn from(thrown: wasm_bindgen::JsValue) -> Self {
        use wasm_bindgen::JsCast;
        match thrown.dyn_ref::<web_sys::DomException>().map(web_sys::DomException::name).as_deref() {
            Some("QuotaExceededError") => Self::Full,
            Some("VersionError") => Self::Newer,
            _ => Self::Other(crate::platform::describe(&thrown)),
        }
    }
}
