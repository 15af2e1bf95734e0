//! The box in which a message is written.

use leptos::ev::KeyboardEvent;
use leptos::html::Textarea;
use leptos::prelude::*;

use super::{effect, icon, on_submit, reactive, text};

/// The key code that Safari gives the Enter which ends a composition, after `isComposing` has turned false.
const TAKEN_BY_INPUT_METHOD: u32 = 229;

pub struct Composer {
    pub placeholder: String,
    pub text: RwSignal<String>,
    pub max_characters: Option<usize>,
    /// While this is true the person can write, but not send.
    pub held: Signal<bool>,
    pub input: NodeRef<Textarea>,
    /// Sees each key first, and returns true if it has dealt with it.
    pub intercept: Option<Callback<KeyboardEvent, bool>>,
    pub send: Callback<()>,
}

/// Enter sends, and Shift+Enter breaks the line. On a touch screen, Enter always breaks the line.
pub fn composer(composer: Composer) -> AnyView {
    let Composer { placeholder, text: typed, max_characters, held, input, intercept, send } = composer;
    let excess = Memo::new(move |_| {
        max_characters.map_or(0, |max| typed.read().trim().chars().count().saturating_sub(max))
    });
    let blocked = move || held.get() || excess.get() > 0 || typed.read().trim().is_empty();
    let submit = move || {
        if !untrack(blocked) {
            send.run(());
        }
    };
    let has_keyboard =
        window().match_media("(pointer: coarse)").ok().flatten().is_none_or(|touch| !touch.matches());
    let on_key = move |event: KeyboardEvent| {
        if event.is_composing() || event.key_code() == TAKEN_BY_INPUT_METHOD {
            return;
        }
        if intercept.is_some_and(|intercept| intercept.run(event.clone())) {
            event.prevent_default();
        } else if has_keyboard && event.key() == "Enter" && !event.shift_key() {
            event.prevent_default();
            submit();
        }
    };
    effect(move || drop(input.get().filter(|_| has_keyboard).map(|input| input.focus())));
    let too_long = move || {
        let message = format!("{} too long to send.", text::count(excess.get(), "character"));
        (excess.get() > 0).then(|| {
            view! {
                <p class="small" role="alert">
                    {message}
                </p>
            }
        })
    };
    view! {
        <form class="composer" on:submit=on_submit(submit)>
            <textarea
                rows="1"
                dir="auto"
                aria-label="Message"
                placeholder=text::without_bidi_controls(&placeholder)
                node_ref=input
                bind:value=typed
                on:keydown=on_key
            />
            <button class="button primary square" aria-label="Send" disabled=blocked>
                {icon("send")}
            </button>
        </form>
        {reactive(too_long)}
    }
    .into_any()
}
