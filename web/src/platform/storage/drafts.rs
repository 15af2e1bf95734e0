//! Typed text that survives a failure, a reload and a closed tab.

use leptos::prelude::*;

use super::settings::{self, Keep};

/// The text of one field. `text` is saved whenever it changes.
#[derive(Clone)]
pub struct Draft {
    key: String,
    original: StoredValue<String>,
    pub text: RwSignal<String>,
}

impl Draft {
    /// `place` names the field among all that the app has.
    pub fn new(place: &str) -> Self {
        Self::starting_from(place, String::new())
    }

    /// A draft of changes to `original`, stored only while it differs.
    pub fn starting_from(place: &str, original: String) -> Self {
        let key = format!("draft/{place}");
        let text = RwSignal::new(settings::get(&key).unwrap_or_else(|| original.clone()));
        let original = StoredValue::new(original);
        let draft = Self { key: key.clone(), original, text };
        let save = move |text: &String, _: Option<&String>, _: Option<()>| {
            if *text == *original.read_value() { forget(&key) } else { settings::set(&key, text) }
        };
        Effect::watch(move || text.get(), save, false);
        draft
    }

    /// Empties the field. This works after its view has gone too, as when a send ends late.
    pub fn clear(&self) {
        forget(&self.key);
        self.text.try_set(String::new());
    }

    /// The text has been saved for good: it stays in the field, and is a draft no longer.
    pub fn settle(&self) {
        forget(&self.key);
        self.text.try_get_untracked().map(|text| self.original.try_set_value(text));
    }
}

fn forget(key: &str) {
    // The device's copy may be another tab's text by now.
    if Keep::InTab.get(key).is_none_or(|own| Keep::OnDevice.get(key) == Some(own)) {
        Keep::OnDevice.remove(key);
    }
    Keep::InTab.remove(key);
}
