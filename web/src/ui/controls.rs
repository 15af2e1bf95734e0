//! Buttons and fields.

use leptos::ev::{Event, SubmitEvent};
use leptos::prelude::*;
use web_sys::{File, HtmlInputElement};

use super::{effect, icon, reactive, text};
use crate::platform::new_id;

pub fn button(mark: &str, label: &'static str, act: impl Fn() + 'static) -> AnyView {
    any_button("button", mark, label, Box::new(act))
}

pub fn quiet_button(mark: &str, label: &'static str, act: impl Fn() + 'static) -> AnyView {
    any_button("button quiet", mark, label, Box::new(act))
}

fn any_button(class: &'static str, mark: &str, label: &'static str, act: Box<dyn Fn()>) -> AnyView {
    view! {
        <button type="button" class=class on:click=move |_| act()>
            {icon(mark)}
            {label}
        </button>
    }
    .into_any()
}

/// A link within the app that looks like a button.
pub fn link_button(href: String, mark: &str, label: &'static str) -> AnyView {
    view! {
        <a class="button" href=href>
            {icon(mark)}
            {label}
        </a>
    }
    .into_any()
}

pub fn icon_button(mark: &str, label: &'static str, act: impl Fn() + 'static) -> AnyView {
    let act: Box<dyn Fn()> = Box::new(act);
    view! {
        <button
            type="button"
            class="button quiet square"
            aria-label=label
            title=label
            on:click=move |_| act()
        >
            {icon(mark)}
        </button>
    }
    .into_any()
}

pub fn file_button(label: &'static str, take: impl Fn(File) + 'static) -> AnyView {
    let chosen = move |event: Event| {
        let input: HtmlInputElement = event_target(&event);
        input.files().and_then(|files| files.get(0)).map(&take);
        // Otherwise choosing the same file again is no change.
        input.set_value("");
    };
    view! {
        <label class="button">
            {icon("upload")}{label}<input class="unseen" type="file" on:change=chosen />
        </label>
    }
    .into_any()
}

/// A form's `on:submit` handler.
pub fn on_submit(act: impl Fn() + 'static) -> Box<dyn FnMut(SubmitEvent)> {
    Box::new(move |event| {
        event.prevent_default();
        act();
    })
}

/// A labelled text field.
#[component]
pub fn Field(
    label: &'static str,
    value: RwSignal<String>,
    #[prop(optional, into)] hint: Option<Signal<String>>,
    #[prop(optional)] placeholder: &'static str,
    #[prop(optional)] multiline: bool,
    #[prop(optional)] secret: bool,
    #[prop(optional)] required: bool,
    /// Whether the text is prose, which the browser may check and correct.
    #[prop(optional)]
    prose: bool,
) -> AnyView {
    let id = new_id();
    let hint_id = hint.map(|_| format!("{id}-hint"));
    let spellcheck = if prose { "true" } else { "false" };
    let control = if multiline {
        view! {
            <textarea
                class="input"
                id=id.clone()
                aria-describedby=hint_id.clone()
                placeholder=placeholder
                required=required
                spellcheck=spellcheck
                dir="auto"
                bind:value=value
            />
        }
        .into_any()
    } else {
        view! {
            <input
                class="input"
                id=id.clone()
                aria-describedby=hint_id.clone()
                placeholder=placeholder
                required=required
                spellcheck=spellcheck
                autocomplete="off"
                autocapitalize=(!prose).then_some("none")
                type=if secret { "password" } else { "text" }
                bind:value=value
            />
        }
        .into_any()
    };
    view! {
        <div class="field">
            <label for=id>{label}</label>
            {control}
            {hint
                .map(|hint| {
                    view! {
                        <p class="muted small" id=hint_id>
                            {hint}
                        </p>
                    }
                })}
        </div>
    }
    .into_any()
}

pub fn checkbox(label: &'static str, checked: RwSignal<bool>) -> AnyView {
    view! {
        <label class="check">
            <input type="checkbox" bind:checked=checked />
            {label}
        </label>
    }
    .into_any()
}

pub fn search_box(label: &'static str, words: Signal<String>, change: impl Fn(String) + 'static) -> AnyView {
    let change: Box<dyn Fn(String)> = Box::new(change);
    let input = NodeRef::<leptos::html::Input>::new();
    // Writing the same text back would end an input method's composition.
    effect(move || {
        let words = words.get();
        input.get().filter(|input| input.value() != words).inspect(|input| input.set_value(&words));
    });
    view! {
        <div class="search">
            {icon("search")}
            <input
                class="input"
                type="search"
                node_ref=input
                aria-label=label
                placeholder=label
                on:input=move |event| change(event_target_value(&event))
            />
        </div>
    }
    .into_any()
}

/// A choice among `options`, each a value and its label.
pub fn select(
    label: &str,
    options: Signal<Vec<(String, String)>>,
    chosen: Signal<String>,
    change: impl Fn(String) + 'static,
) -> AnyView {
    let change: Box<dyn Fn(String)> = Box::new(change);
    let option = move |(value, label): (String, String)| {
        let selected = *chosen.read() == value;
        view! {
            <option value=value prop:selected=selected>
                {text::without_bidi_controls(&label)}
            </option>
        }
    };
    view! {
        <select
            class="input"
            aria-label=label.to_owned()
            on:change=move |event| change(event_target_value(&event))
        >
            {reactive(move || options.get().into_iter().map(option).collect_view())}
        </select>
    }
    .into_any()
}

/// A choice among a few `options`, all in sight.
pub fn tabs(
    label: &'static str,
    options: &[(&'static str, &'static str)],
    chosen: Signal<String>,
    change: impl Fn(&'static str) + Clone + 'static,
) -> AnyView {
    let tab = |&(value, label): &(&'static str, &'static str)| {
        let (change, pressed) = (change.clone(), move || (*chosen.read() == value).to_string());
        view! {
            <button type="button" aria-pressed=pressed on:click=move |_| change(value)>
                {label}
            </button>
        }
    };
    view! {
        <div class="tabs" role="group" aria-label=label>
            {options.iter().map(tab).collect_view()}
        </div>
    }
    .into_any()
}
