//! Completing an @handle at the caret.

use endue_core::endue::results::Member;
use leptos::ev::KeyboardEvent;
use leptos::html::Textarea;
use leptos::prelude::*;

use crate::ui::{self, text};

const MAX_SUGGESTIONS: usize = 6;

#[derive(Clone, Copy)]
pub struct Mentions {
    typed: RwSignal<String>,
    input: NodeRef<Textarea>,
    /// Each a handle and a name.
    suggestions: Memo<Vec<(String, String)>>,
    chosen: RwSignal<usize>,
    dismissed: RwSignal<bool>,
}

/// What has been typed of a handle, if `before_caret` ends in one.
fn partial_handle(before_caret: &str) -> Option<&str> {
    before_caret.rsplit(char::is_whitespace).next()?.strip_prefix('@')
}

fn split_at_caret(text: &str, input: NodeRef<Textarea>) -> (String, String) {
    let units: Vec<_> = text.encode_utf16().collect();
    let caret = input.get_untracked().and_then(|input| input.selection_start().ok()?);
    let (before, after) =
        caret.and_then(|caret| units.split_at_checked(caret as usize)).unwrap_or((&units, &[]));
    (String::from_utf16_lossy(before), String::from_utf16_lossy(after))
}

impl Mentions {
    pub fn new(members: Signal<Vec<Member>>, typed: RwSignal<String>, input: NodeRef<Textarea>) -> Self {
        let (chosen, dismissed) = (RwSignal::new(0), RwSignal::new(false));
        ui::effect(move || {
            typed.track();
            chosen.set(0);
            dismissed.set(false);
        });
        let suggestions = Memo::new(move |_| {
            let (before, _) = split_at_caret(&typed.read(), input);
            let Some(partial) = partial_handle(&before).filter(|_| !dismissed.get()) else {
                return Vec::new();
            };
            let named = members.get().into_iter().filter_map(|member| {
                Some((member.handle()?.trim_start_matches('@').to_owned(), member.name().unwrap_or_default()))
            });
            named
                .filter(|(handle, name)| text::matches(partial, &[handle, name]))
                .take(MAX_SUGGESTIONS)
                .collect()
        });
        Self { typed, input, suggestions, chosen, dismissed }
    }

    /// Returns whether the key was for the suggestions.
    pub fn on_key(self, event: &KeyboardEvent) -> bool {
        let (count, chosen) = (self.suggestions.read_untracked().len(), self.chosen.get_untracked());
        match event.key().as_str() {
            _ if count == 0 => return false,
            "ArrowDown" => self.chosen.set((chosen + 1) % count),
            "ArrowUp" => self.chosen.set((chosen + count - 1) % count),
            "Enter" | "Tab" => self.complete(chosen),
            "Escape" => self.dismissed.set(true),
            _ => return false,
        }
        true
    }

    fn complete(self, index: usize) {
        let Some(((handle, _), input)) =
            self.suggestions.get_untracked().into_iter().nth(index).zip(self.input.get_untracked())
        else {
            return;
        };
        let (before, after) = split_at_caret(&input.value(), self.input);
        let Some(start) = partial_handle(&before).and_then(|partial| before.strip_suffix(partial)) else {
            return;
        };
        let before = format!("{start}{handle} ");
        let caret = before.encode_utf16().count() as u32;
        input.set_value(&format!("{before}{after}"));
        let _ = input.set_selection_range(caret, caret).and_then(|()| input.focus());
        self.typed.set(input.value());
    }

    pub fn view(self) -> AnyView {
        let suggestion = move |(index, (handle, name)): (usize, (String, String))| {
            view! {
                <button
                    type="button"
                    class="button"
                    aria-pressed=move || (self.chosen.get() == index).to_string()
                    on:click=move |_| self.complete(index)
                >
                    {ui::name(&format!("@{handle}"))}
                    <span class="muted small clip">{ui::name(&name)}</span>
                </button>
            }
        };
        let suggestions =
            move || self.suggestions.get().into_iter().enumerate().map(suggestion).collect_view();
        view! {
            <div class="suggestions" role="group" aria-label="Members to mention" aria-live="polite">
                {ui::reactive(suggestions)}
            </div>
        }
        .into_any()
    }
}

#[cfg(test)]
mod tests {
    use super::partial_handle;

    #[test]
    fn a_mention_starts_a_word() {
        assert_eq!(
            ["@", "안녕 @re", "a\n@b", "team@host", "@done "].map(partial_handle),
            [Some(""), Some("re"), Some("b"), None, None]
        );
    }
}
