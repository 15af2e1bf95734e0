//! Modal dialogs. The browser's own element traps focus and closes on Escape.

use leptos::html::Dialog;
use leptos::prelude::*;

use super::{Field, Tone, effect, icon, icon_button, notice, on_submit, reactive};

/// Shows `body` while `open` is true. It is made afresh at each opening.
pub fn dialog(
    title: &'static str,
    open: RwSignal<bool>,
    body: impl Fn() -> AnyView + Send + 'static,
) -> AnyView {
    fn modal(title: &'static str, open: RwSignal<bool>, element: NodeRef<Dialog>, body: AnyView) -> AnyView {
        effect(move || drop(element.get().map(|element| element.show_modal())));
        let close = move || open.set(false);
        view! {
            <dialog node_ref=element aria-label=title on:close=move |_| open.set(false)>
                <div class="stack">
                    <h2>{title}</h2>
                    {body}
                    <div class="dismiss">{icon_button("close", "Close", close)}</div>
                </div>
            </dialog>
        }
        .into_any()
    }
    // Only a dialog that is closed before it is removed gives the focus back.
    let element = NodeRef::<Dialog>::new();
    let is_open = Memo::new(move |_| open.get());
    reactive(move || {
        element.get_untracked().inspect(|element| element.close());
        is_open.get().then(|| modal(title, open, element, untrack(&body))).into_any()
    })
}

/// A button whose dialog asks for one line of text. `open_it` acts on the text, or says what is wrong with it.
pub fn prompt(
    title: &'static str,
    label: &'static str,
    hint: &'static str,
    open_it: fn(&str) -> Result<(), &'static str>,
) -> AnyView {
    let open = RwSignal::new(false);
    let form = move || {
        let (typed, refusal) = (RwSignal::new(String::new()), RwSignal::new(None));
        let submit = move || refusal.set(open_it(typed.get().trim()).err());
        view! {
            <form class="stack" on:submit=on_submit(submit)>
                <Field label=label value=typed hint=hint required=true />
                {reactive(move || refusal.get().map(|refusal| notice(Tone::Danger, refusal, ())))}
                <div class="row end">
                    <button class="button primary">"Open"</button>
                </div>
            </form>
        }
        .into_any()
    };
    view! {
        <button class="button" on:click=move |_| open.set(true)>
            {icon("next")}
            {title}
        </button>
        {dialog(title, open, form)}
    }
    .into_any()
}

/// Asks before something that cannot be undone. `verb` names the button that does it.
pub fn confirm(
    title: &'static str,
    consequence: &'static str,
    verb: &'static str,
    open: RwSignal<bool>,
    act: Callback<()>,
) -> AnyView {
    dialog(title, open, move || {
        let agree = move |_| {
            open.set(false);
            act.run(());
        };
        view! {
            <p>{consequence}</p>
            <div class="row end">
                <button class="button" on:click=move |_| open.set(false)>
                    "Cancel"
                </button>
                <button class="button destructive" on:click=agree>
                    {verb}
                </button>
            </div>
        }
        .into_any()
    })
}
