//! The lists of saved and recent calls.

use endue_core::MASK;
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::sync::Arc;

use super::snippets;
use crate::platform::route::Route;
use crate::platform::time;
use crate::state::calls::Request;
use crate::state::calls::history::{self, Entry, Outcome, RECENT, SAVED};
use crate::state::connections::Server;
use crate::ui::{self, Field, Page, Tone, text};

const PER_PAGE: usize = 25;

pub fn save_button(server: Server, request: Arc<dyn Fn() -> Option<Request> + Send + Sync>) -> AnyView {
    let open = RwSignal::new(false);
    let form = move || {
        let Some(request) = request() else {
            return ui::notice(ui::Tone::Warning, "Mend the JSON first.", ());
        };
        let name = RwSignal::new(request.name.clone());
        let save = move || {
            let (request, name) = (request.clone(), name.get());
            spawn_local(async move {
                history::save(&server.id(), server.storable(&request), name.trim()).await;
                ui::toast("Saved under History");
            });
            open.set(false);
        };
        view! {
            <form class="stack" on:submit=ui::on_submit(save)>
                <Field label="Name" value=name required=true prose=true />
                <div class="row end">
                    <button class="button primary">"Save"</button>
                </div>
            </form>
        }
        .into_any()
    };
    (ui::quiet_button("plus", "Save call", move || open.set(true)), ui::dialog("Save this call", open, form))
        .into_any()
}

pub fn screen(server: Server) -> AnyView {
    let (entries, words) = (history::entries(&server.id()), RwSignal::new(String::new()));
    let remove = move |id: &str| {
        let id = id.to_owned();
        spawn_local(async move { history::remove(&server.id(), &id).await });
    };
    let list = move |list: &'static str, nothing: &'static str| {
        ui::reactive(move || {
            let wanted = |(id, entry): &(String, Entry)| {
                id.starts_with(list)
                    && text::matches(
                        &words.read(),
                        &[&entry.label, &entry.request.name, &entry.request.arguments],
                    )
            };
            let found: Vec<_> = entries.records.get().into_iter().rev().filter(wanted).collect();
            if found.is_empty() {
                return ui::aside(if words.read().is_empty() { nothing } else { "None holds those words." });
            }
            ui::paged(found.len(), PER_PAGE, move |range| {
                let row = |(id, entry): &(String, Entry)| {
                    let id = id.clone();
                    row(server, entry, list == SAVED, ui::icon_button("trash", "Delete", move || remove(&id)))
                };
                ui::list(found.get(range).unwrap_or_default().iter().map(row).collect())
            })
        })
    };
    view! {
        <Page title="History" about="Replaying a call that writes asks first, as running it does.">
            {ui::search_box("Search calls", words.into(), move |typed| words.set(typed))}
            <section class="stack" aria-label="Saved calls">
                <h2>"Saved calls"</h2>
                {list(SAVED, "Use “Save call” under a form to keep a call here.")}
            </section>
            <section class="stack" aria-label="Recent calls">
                <div class="row">
                    <h2 class="grow">"Recent calls"</h2>
                    {ui::quiet_button("trash", "Clear", move || remove(RECENT))}
                </div>
                {list(RECENT, "The latest 100 calls will appear here.")}
            </section>
        </Page>
    }
    .into_any()
}

fn outcome_badge(outcome: Outcome) -> AnyView {
    let tone = match outcome {
        Outcome::Completed => Tone::Good,
        Outcome::Failed => Tone::Danger,
        Outcome::Cancelled | Outcome::Unknown => Tone::Neutral,
    };
    ui::badge(tone, &text::humanized(outcome.word()))
}

fn row(server: Server, Entry { request, at, label }: &Entry, is_saved: bool, delete: AnyView) -> AnyView {
    let arguments = text::shortened(&request.arguments, 300).split_whitespace().collect::<Vec<_>>().join(" ");
    let (title, detail) =
        if is_saved { (label, format!("{} {arguments}", request.name)) } else { (&request.name, arguments) };
    let request = StoredValue::new(request.clone());
    let open = move |run| {
        let request = request.get_value();
        let to = Route::to(&["console", &server.id(), request.section.path(), &request.name]);
        let is_whole = !request.arguments.contains(MASK);
        if !is_whole {
            ui::toast(format!("A key or a header's value was not stored. Put it back in place of {MASK}."));
        }
        server.calls.handed_over.set_value(Some((request, run && is_whole)));
        to.go();
    };
    view! {
        <div class="item entry">
            <span class="lines">
                <span class="clip">{ui::name(title)}</span>
                <span class="clip muted small mono">{ui::name(&detail)}</span>
            </span>
            <span class="row fixed">
                {(!is_saved).then(|| outcome_badge(Outcome::of_label(label)))}
                <span class="muted small">{time::in_short(*at)}</span>
            </span>
            <span class="actions">
                {ui::quiet_button("refresh", "Replay", move || open(true))}
                {ui::quiet_button("edit", "Open", move || open(false))}
                {ui::icon_button(
                    "code",
                    "Copy as code",
                    move || ui::copy(&snippets::code(server, &request.read_value())),
                )} {delete}
            </span>
        </div>
    }
    .into_any()
}
