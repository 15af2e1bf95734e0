//! JSON as a tree. A branch is parsed when it is opened, and keys and numbers stay as they were written.

use leptos::prelude::*;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::source;
use crate::ui::{self, Tone, text};

const BRANCHES_PER_PAGE: usize = 100;
/// Branches start open while the text that they hold fits in about this much.
const OPEN_BYTES: usize = 6000;
const MAX_OPEN_DEPTH: usize = 6;
const MAX_LEAF_CHARACTERS: usize = 20_000;

/// Text that is not JSON is shown as it is, under the reason.
pub fn json_tree(json: &str) -> AnyView {
    match serde_json::from_str::<Box<RawValue>>(text::without_bom(json)) {
        Ok(root) => view! { <div class="framed tree">{node(None, &root, 0, OPEN_BYTES)}</div> }.into_any(),
        Err(error) => {
            (ui::notice(Tone::Warning, format!("This is not valid JSON: {error}."), ()), source(json, "json"))
                .into_any()
        }
    }
}

/// The generic viewer, for a result whose shape is not the one that its screen was made for.
pub fn unexpected(result: &impl serde::Serialize) -> AnyView {
    fn shown(json: &str) -> AnyView {
        let why =
            "The server answered in a form that this screen does not know, so here is all that it sent.";
        view! { <div class="stack">{ui::notice(Tone::Info, why, ())}{json_tree(json)}</div> }.into_any()
    }
    shown(&serde_json::to_string(result).unwrap_or_default())
}

/// `show` for each item, if every one has the members that it needs; otherwise the generic viewer.
pub fn items_or_unexpected<T, Shown>(
    result: &impl serde::Serialize,
    items: Option<Vec<T>>,
    show: impl Fn(&T) -> Option<Shown>,
    arrange: impl FnOnce(Vec<Shown>) -> AnyView,
) -> AnyView {
    items.and_then(|items| items.iter().map(show).collect()).map_or_else(|| unexpected(result), arrange)
}

/// The whole of a result, folded away under the parts that a screen shows.
pub fn details(summary: &'static str, result: &serde_json::Value, open: bool) -> AnyView {
    folded(summary, result.to_string(), open)
}

/// The same for JSON text. Its tree is made when it is first opened.
pub fn folded(summary: &'static str, json: String, open: bool) -> AnyView {
    let opened = RwSignal::new(open);
    let tree = ui::reactive(move || opened.get().then(|| json_tree(&json)).into_any());
    view! {
        <details class="more" open=open>
            <summary class="muted small" on:click=move |_| opened.set(true)>
                {summary}
            </summary>
            {tree}
        </details>
    }
    .into_any()
}

fn node(key: Option<&str>, value: &RawValue, depth: usize, budget: usize) -> AnyView {
    let label = key.map(|key| {
        view! {
            <span>{text::with_bidi_controls_shown(key)}</span>
            ": "
        }
    });
    let Ok(branches) = serde_json::Deserializer::from_str(value.get()).deserialize_any(Branches) else {
        return (label, leaf(value.get())).into_any();
    };
    let total = branches.len();
    let size = if value.get().starts_with('[') {
        format!("[{}]", text::count(total, "item"))
    } else {
        format!("{{{}}}", text::count(total, "key"))
    };
    let starts_open = depth == 0
        || (depth < MAX_OPEN_DEPTH && (value.get().len() <= budget || (depth == 1 && budget > 500)));
    let (opened, branches) = (RwSignal::new(starts_open), StoredValue::new(branches));
    let share = if value.get().len() <= budget { budget } else { budget / total.max(1) };
    let page = move |range| {
        let branch = |(key, value): &(String, Box<RawValue>)| {
            view! { <li>{node(Some(key), value, depth + 1, share)}</li> }
        };
        let page = branches.read_value().get(range).map(|page: &[_]| page.iter().map(branch).collect_view());
        view! { <ul>{page}</ul> }.into_any()
    };
    let toggle = move |_| {
        opened.maybe_update(|opened| !std::mem::replace(opened, true));
    };
    view! {
        <details open=starts_open>
            <summary on:click=toggle>{label}<span class="muted">{size}</span></summary>
            {ui::reactive(move || opened.get().then(|| ui::paged(total, BRANCHES_PER_PAGE, page)))}
        </details>
    }
    .into_any()
}

fn leaf(json: &str) -> AnyView {
    let (class, shown) = match serde_json::from_str::<String>(json) {
        Ok(string) if string.chars().nth(MAX_LEAF_CHARACTERS).is_some() => return source(&string, ""),
        Ok(string) => ("token-string typed", format!("\"{}\"", text::with_bidi_controls_shown(&string))),
        Err(_) if json.starts_with(char::is_alphabetic) => ("token-keyword", json.into()),
        Err(_) => ("token-number", json.into()),
    };
    view! { <span class=class>{shown}</span> }.into_any()
}

/// Reads one level of an object or an array.
struct Branches;

impl<'de> Visitor<'de> for Branches {
    type Value = Vec<(String, Box<RawValue>)>;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an object or an array")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| object.next_entry().transpose()).collect()
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<Self::Value, A::Error> {
        let items = std::iter::from_fn(|| array.next_element().transpose());
        items.enumerate().map(|(index, item)| Ok((index.to_string(), item?))).collect()
    }
}
