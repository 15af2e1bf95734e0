//! JSON that is being edited. Its text is the truth, so the form and the raw view cannot disagree.

use endue_core::Json as _;
use endue_core::json::Kind;
use leptos::prelude::*;

use crate::platform::Json;
use crate::ui::text;

#[derive(Clone, Copy)]
pub struct Document {
    pub text: RwSignal<String>,
    /// `None` while the text is not a JSON object.
    pub value: Memo<Option<Json>>,
}

impl Document {
    pub fn new(text: RwSignal<String>) -> Self {
        let parse = move |_: Option<&_>| match text.read().trim() {
            "" => Some(Json::object()),
            json => Json::string(json).parse().filter(|value| value.kind() == Kind::Object),
        };
        Self { text, value: Memo::new(parse) }
    }

    pub fn get(self, path: &[String]) -> Option<Json> {
        path.iter().try_fold(self.value.get()?, |place, name| place.entry(&Json::string(name)))
    }

    /// Sets a member, or with `None` leaves it out.
    pub fn set(self, path: &[String], value: Option<Json>) {
        if let Some(root) = self.value.get_untracked() {
            self.text.set(text::pretty(&replaced(&root, path, value).unwrap_or_else(Json::object)));
        }
    }

    /// Why the text is not a JSON object, if it is not.
    pub fn syntax_error(self) -> Option<String> {
        self.value.read().is_none().then(|| {
            match serde_json::from_str::<serde_json::Value>(&self.text.read()) {
                Ok(_) => "The JSON must be an object.".into(),
                Err(error) => format!("This is not valid JSON: {error}."),
            }
        })
    }
}

/// An object that loses its last member in this way is left out too.
fn replaced(place: &Json, path: &[String], value: Option<Json>) -> Option<Json> {
    let Some((name, rest)) = path.split_first() else { return value };
    let key = Json::string(name);
    let member = replaced(&place.entry(&key).unwrap_or_else(Json::object), rest, value);
    let mut object = Json::object();
    for other in place.keys().items().chain([key.clone()]) {
        if let Some(kept) = if other == key { member.clone() } else { place.entry(&other) } {
            object.insert(&other, kept);
        }
    }
    (object.keys().count() > 0).then_some(object)
}
