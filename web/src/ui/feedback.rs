//! Ways to tell the person how things stand.

use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;

use super::{Tone, icon};
use crate::platform::toast::{self, toast};

/// A message in a coloured box, with the buttons or links that answer it.
pub fn notice(tone: Tone, message: impl Into<String>, actions: impl IntoView + 'static) -> AnyView {
    fn boxed(tone: Tone, message: String, actions: AnyView) -> AnyView {
        let mark = match tone {
            Tone::Danger | Tone::Warning => "alert",
            Tone::Good => "check",
            _ => "info",
        };
        view! {
            <div class=tone.on("notice") role=(tone == Tone::Danger).then_some("alert")>
                {icon(mark)}
                <div>
                    <p class="typed">{message}</p>
                    {actions}
                </div>
            </div>
        }
        .into_any()
    }
    boxed(tone, message.into(), actions.into_any())
}

/// What stands where there is nothing to show: `advice` says what to do next.
pub fn empty(mark: &str, title: &str, advice: &str) -> AnyView {
    view! {
        <div class="empty">
            {icon(mark)} <h2>{title.to_owned()}</h2> <p class="muted">{advice.to_owned()}</p>
        </div>
    }
    .into_any()
}

/// A remark in a quieter colour.
pub fn aside(remark: &'static str) -> AnyView {
    view! { <p class="muted">{remark}</p> }.into_any()
}

pub fn busy(doing: &str) -> AnyView {
    view! {
        <p class="busy" role="status">
            {doing.to_owned()}
        </p>
    }
    .into_any()
}

/// The place where toasts appear.
pub fn toasts() -> AnyView {
    let message = || toast::current().map(|message| view! { <p>{message}</p> });
    view! {
        <div class="toast" role="status">
            {message}
        </div>
    }
    .into_any()
}

pub fn copy(text: &str) {
    let writing = window().is_secure_context().then(|| window().navigator().clipboard().write_text(text));
    spawn_local(async move {
        let copied = match writing {
            Some(writing) => JsFuture::from(writing).await.is_ok(),
            None => false,
        };
        toast(if copied { "Copied" } else { "The browser refused to copy. Select the text instead." });
    });
}
