//! The control for one member.

use endue_core::Json as _;
use endue_core::json::Kind;
use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use super::shape::{Member, Shape};
use super::{Completer, Document};
use crate::platform::Json;
use crate::platform::tasks::{sleep, spawn_scoped};
use crate::ui::{self, text};

const TYPING_PAUSE_MS: i32 = 200;
const MAX_SUGGESTIONS: usize = 12;

/// Where in the document a member is.
#[derive(Clone, Copy)]
pub struct Profile {
    pub document: Document,
    pub path: StoredValue<Vec<String>>,
}

impl Profile {
    fn get(self) -> Option<Json> {
        self.document.get(&self.path.read_value())
    }

    fn set(self, value: Option<Json>) {
        self.document.set(&self.path.read_value(), value);
    }

    /// The value as JSON text, or empty if it is not set.
    fn json(self) -> String {
        self.get().map(|value| value.to_json_text()).unwrap_or_default()
    }
}

/// Buttons for the values that an empty control cannot tell from "not set".
pub fn special_values(member: &Member<Json>, place: Profile) -> AnyView {
    let empty = match member.shape {
        Shape::Text => Some("\"\""),
        Shape::Lines | Shape::Choices(_) => Some("[]"),
        Shape::Group => Some("{}"),
        _ => None,
    };
    let toggle = |(word, json): (&'static str, &'static str)| {
        let flip = move |_| place.set(Json::string(json).parse().filter(|_| place.json() != json));
        let pressed = move || (place.json() == json).to_string();
        view! {
            <button
                type="button"
                class="chip"
                aria-label=format!("{word} {}", member.name)
                aria-pressed=pressed
                on:click=flip
            >
                {word}
            </button>
        }
    };
    let values =
        empty.map(|json| ("empty", json)).into_iter().chain(member.is_nullable.then_some(("null", "null")));
    values.map(toggle).collect_view().into_any()
}

pub fn control(member: &Member<Json>, id: &str, place: Profile, complete: Option<Completer>) -> AnyView {
    let default = member.schema.field("default").map(|value| format!("Default: {}", value.to_plain_text()));
    let parsed = |typed: &str| Json::string(typed).parse().unwrap_or_else(|| Json::string(typed));
    let typed = |read: fn(&str) -> Json, write: fn(&Json) -> String| {
        text_area(id, default.clone(), place, read, write)
    };
    match &member.shape {
        Shape::Choice(choices) => {
            let values = choices.iter().map(|(value, label)| (value.to_json_text(), label.clone()));
            let unset = (String::new(), default.clone().unwrap_or_else(|| "Not set".into()));
            let options = [unset]
                .into_iter()
                .chain(values)
                .chain(member.is_nullable.then(|| ("null".into(), "null".into())))
                .collect();
            let change = move |json: String| place.set(Json::string(&json).parse());
            ui::select(&member.name, Signal::stored(options), Signal::derive(move || place.json()), change)
        }
        Shape::Choices(choices) => {
            let boxes =
                choices.iter().map(|(value, label)| checkbox(value.clone(), label, place)).collect_view();
            view! {
                <div class="row wrap" role="group" aria-label=member.name.clone()>
                    {boxes}
                </div>
            }
            .into_any()
        }
        Shape::Text => (
            typed(Json::string, Json::to_plain_text),
            complete.map(|complete| suggestions(member.name.clone(), place, complete)),
        )
            .into_any(),
        Shape::Lines => {
            (typed(lines, joined), view! { <p class="muted small">"One to a line."</p> }).into_any()
        }
        // Text that is not JSON goes in as a string, which the schema's check then points out.
        Shape::Number | Shape::Json | Shape::Group => typed(parsed, text::pretty),
    }
}

fn lines(typed: &str) -> Json {
    let mut list = Json::array();
    typed.lines().filter_map(text::non_blank).for_each(|line| list.push(Json::string(&line)));
    list
}

fn joined(list: &Json) -> String {
    list.items().map(|item| item.to_plain_text()).collect::<Vec<_>>().join("\n")
}

fn text_area(
    id: &str,
    default: Option<String>,
    place: Profile,
    read: fn(&str) -> Json,
    write: fn(&Json) -> String,
) -> AnyView {
    let input = NodeRef::<html::Textarea>::new();
    // What is being typed is left alone: "1." must not turn into "1".
    ui::effect(move || {
        let shown = place
            .get()
            .filter(|value| value.kind() != Kind::Null)
            .map(|value| write(&value))
            .unwrap_or_default();
        input
            .get()
            .filter(|input| document().active_element().as_ref() != Some(input.unchecked_ref()))
            .inspect(|input| input.set_value(&shown));
    });
    let placeholder = move || {
        text::non_blank(&place.json()).or_else(|| default.clone()).unwrap_or_else(|| "Not set".into())
    };
    let change = move |event| {
        let typed = event_target_value(&event);
        place.set((!typed.is_empty()).then(|| read(&typed)));
    };
    view! {
        <textarea
            class="input line"
            rows="1"
            spellcheck="false"
            autocapitalize="none"
            id=id.to_owned()
            aria-describedby=format!("{id}-hint")
            node_ref=input
            placeholder=placeholder
            on:input=change
        />
    }
    .into_any()
}

fn checkbox(value: Json, label: &str, place: Profile) -> AnyView {
    let value = StoredValue::new(value);
    let is_it = move |item: &Json| item.to_json_text() == value.read_value().to_json_text();
    let change = move |event| {
        let mut list = Json::array();
        let others = place.get().into_iter().flat_map(|list| list.items()).filter(|item| !is_it(item));
        others
            .chain(event_target_checked(&event).then(|| value.get_value()))
            .for_each(|item| list.push(item));
        place.set((list.count() > 0).then_some(list));
    };
    let checked = move || place.get().is_some_and(|list| list.items().any(|item| is_it(&item)));
    view! {
        <label class="check">
            <input type="checkbox" prop:checked=checked on:change=change />
            {ui::name(label)}
        </label>
    }
    .into_any()
}

fn suggestions(name: String, place: Profile, complete: Completer) -> AnyView {
    let values = RwSignal::new(Vec::new());
    // Any change counts, since one argument's suggestions may depend on another.
    ui::effect(move || {
        let (name, complete, typed) = (
            name.clone(),
            complete.clone(),
            place.get().and_then(|value| value.to_text()).unwrap_or_default(),
        );
        spawn_scoped(async move {
            sleep(TYPING_PAUSE_MS).await;
            values.set(
                complete(name, typed.clone())
                    .await
                    .into_iter()
                    .filter(|value| *value != typed)
                    .take(MAX_SUGGESTIONS)
                    .collect(),
            );
        });
    });
    let button = move |value: String| {
        let label = ui::name(&value);
        view! {
            <button type="button" class="chip" on:click=move |_| place.set(Some(Json::string(&value)))>
                {label}
            </button>
        }
    };
    view! {
        <div class="suggestions">
            {ui::reactive(move || values.get().into_iter().map(button).collect_view().into_any())}
        </div>
    }
    .into_any()
}
