//! The frame of a screen.

use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::{effect, empty, icon, name, reactive, text};

/// Names the tab, and the entry in the browser's history.
pub fn set_title(title: &str) {
    document().set_title(&format!("{} · endue-client", text::without_bidi_controls(title)));
}

#[component]
pub fn Page(
    #[prop(into)] title: Signal<String>,
    /// One line under the title.
    #[prop(optional, into)]
    about: Option<Signal<String>>,
    /// The label and address of the screen above this one.
    #[prop(optional)]
    back: Option<(&'static str, String)>,
    #[prop(optional)] actions: Option<AnyView>,
    /// Whether lines are kept short, for reading and for forms.
    #[prop(optional)]
    narrow: bool,
    children: Children,
) -> AnyView {
    effect(move || set_title(&title.read()));
    let back = back.map(|(label, href)| {
        view! {
            <a class="button quiet back" href=href>
                {icon("back")}
                {label}
            </a>
        }
    });
    view! {
        <div class="page" class:narrow=narrow>
            <div class="page-head">
                <div class="grow">
                    {back} <h1>{reactive(move || name(&title.read()))}</h1>
                    {about
                        .map(|about| view! { <p class="muted">{reactive(move || name(&about.read()))}</p> })}
                </div>
                {actions.map(|actions| view! { <div class="row wrap">{actions}</div> })}
            </div>
            {children()}
        </div>
    }
    .into_any()
}

pub fn not_found() -> AnyView {
    let advice = "Check the address, or choose an area from the navigation.";
    view! { <Page title="Not found">{empty("search", "Nothing is at this address", advice)}</Page> }
        .into_any()
}

pub fn brand() -> AnyView {
    view! {
        <p class="brand">
            <img src="/logo.svg" alt="" width="26" height="26" />
            "endue-client"
        </p>
    }
    .into_any()
}

/// Puts the keyboard in the box at the end of the screen, where a message or a comment is written.
pub fn focus_main_box() {
    focus("main form:not(.replies *, dialog *) textarea");
}

/// Puts the keyboard in the first element that fits `selector`, if there is one.
pub fn focus(selector: &str) {
    let found = document().query_selector(selector).ok().flatten();
    let _ = found.map(|element| element.unchecked_into::<web_sys::HtmlElement>().focus());
}
