//! The text in a box that sends, with the id under which it will be sent.
//!
//! The id is stored with the text. So two tabs that hold the same draft send one message between them.

use endue_core::endue::conversation::Message;
use leptos::prelude::*;

use super::WatchedTurns;
use crate::platform::new_id;
use crate::platform::reactive::effect;
use crate::platform::storage::drafts::Draft;

#[derive(Clone, Copy)]
pub struct MessageDraft {
    pub text: RwSignal<String>,
    id: RwSignal<String>,
    /// The text that `id` stands for.
    named: StoredValue<String>,
    drafts: StoredValue<[Draft; 2]>,
}

impl MessageDraft {
    /// `place` names the box among all that the app has.
    pub fn new(place: &str) -> Self {
        let drafts = [Draft::new(place), Draft::new(&format!("{place}/id"))];
        let [text, id] = drafts.each_ref().map(|draft| draft.text);
        let named = StoredValue::new(text.read_untracked().trim().to_owned());
        let draft = Self { text, id, named, drafts: StoredValue::new(drafts) };
        effect(move || {
            text.track();
            draft.name();
        });
        draft
    }

    /// The id that it would be sent under now, or none while the box is empty.
    pub fn id(self) -> String {
        self.id.get()
    }

    /// Empties the box as soon as one of `turns` is this message, whichever tab sent it.
    pub fn clear_once_in(self, turns: WatchedTurns) -> Self {
        effect(move || {
            if turns.history.read().find(&self.id.read()).is_some_and(|turn| !turn.is_not_sent()) {
                self.clear();
            }
        });
        self
    }

    /// Takes the message out of the box, unless that is blank.
    pub fn take(self) -> Option<Message> {
        self.name();
        let message =
            Message { id: self.id.get_untracked(), text: self.named.get_value(), ..Message::default() };
        self.clear();
        Some(message).filter(|message| !message.text.is_empty())
    }

    /// Puts a message into the box, so that sending it unchanged reuses its id.
    pub fn put(self, message: &Message) {
        self.named.set_value(message.text.clone());
        self.id.set(message.id.clone());
        self.text.set(message.text.clone());
    }

    pub fn clear(self) {
        self.named.set_value(String::new());
        self.drafts.read_value().iter().for_each(Draft::clear);
    }

    /// Another text is another message.
    fn name(self) {
        let text = self.text.read_untracked().trim().to_owned();
        if text != *self.named.read_value() || text.is_empty() != self.id.read_untracked().is_empty() {
            self.id.set(if text.is_empty() { String::new() } else { new_id() });
            self.named.set_value(text);
        }
    }
}
