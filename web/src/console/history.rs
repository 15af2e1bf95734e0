//! Saved calls, and the latest ones. Their arguments are stored, and their results are not.

use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

use super::calls::Request;
use super::snippets;
use crate::browser::route::Route;
use crate::browser::{new_id, time};
use crate::connections::{Link, MASK};
use crate::storage::{Live, records};
use crate::ui::{self, Field, Page, text};

const MAX_RECENT: usize = 100;
const PER_PAGE: usize = 25;

#[derive(Clone, Serialize, Deserialize)]
struct Entry {
    request: Request,
    at: f64,
    /// A saved call's name, or how a recent one ended.
    label: String,
}

fn prefix(connection: &str) -> String {
    format!("call/{connection}/")
}

async fn add(link: Link, list: &str, request: &Request, label: &str) -> String {
    let key = format!("{}{list}{}", prefix(&link.id()), new_id());
    let request = Request { arguments: link.secrets().masked(&request.arguments), ..request.clone() };
    records::put(&key, &Entry { request, at: time::now(), label: label.into() }).await;
    key
}

/// Notes a call before it is sent, so that one cut off by a reload shows as unknown. Returns its key.
pub async fn begin(link: Link, request: &Request) -> String {
    add(link, "recent/", request, "unknown").await
}

pub async fn end(link: Link, key: &str, verdict: &str) {
    records::update(key, |entry: &mut Entry| entry.label = verdict.into()).await;
    let recent = format!("{}recent/", prefix(&link.id()));
    let old: Vec<_> = records::list::<Entry>(&recent)
        .await
        .into_iter()
        .rev()
        .skip(MAX_RECENT)
        .map(|(id, _)| format!("{recent}{id}"))
        .collect();
    records::remove(&old).await;
}

pub fn save_button(link: Link, request: Arc<dyn Fn() -> Option<Request> + Send + Sync>) -> AnyView {
    let open = RwSignal::new(false);
    let form = move || {
        let Some(request) = request() else {
            return ui::notice(ui::Tone::Warning, "Mend the JSON first.", ());
        };
        let name = RwSignal::new(request.name.clone());
        let save = move || {
            let (request, name) = (request.clone(), name.get());
            spawn_local(async move {
                add(link, "saved/", &request, name.trim()).await;
                ui::toast("Saved under History");
            });
            open.set(false);
        };
        view! {
            <form class="stack" on:submit=ui::on_submit(save)>
                <Field label="Name" value=name required=true prose=true />
                <div class="row end"><button class="button primary">"Save"</button></div>
            </form>
        }
        .into_any()
    };
    (ui::quiet_button("plus", "Save call", move || open.set(true)), ui::dialog("Save this call", open, form))
        .into_any()
}

pub fn screen(link: Link) -> AnyView {
    let (entries, words) = (Live::<Entry>::new(prefix(&link.id())), RwSignal::new(String::new()));
    let remove = move |id: &str| {
        let key = [format!("{}{id}", prefix(&link.id()))];
        spawn_local(async move { records::remove(&key).await });
    };
    let list = move |list: &'static str, nothing: &'static str| {
        ui::live(move || {
            let wanted = |(id, entry): &(String, Entry)| {
                id.starts_with(list)
                    && text::matches(
                        &words.read(),
                        &[&entry.label, &entry.request.name, &entry.request.arguments],
                    )
            };
            let found: Vec<_> = entries.records.get().into_iter().rev().filter(wanted).collect();
            if found.is_empty() {
                return view! { <p class="muted">{if words.read().is_empty() { nothing } else { "None holds those words." }}</p> }.into_any();
            }
            ui::paged(found.len(), PER_PAGE, move |range| {
                let row = |(id, entry): &(String, Entry)| {
                    let id = id.clone();
                    row(
                        link,
                        entry,
                        list == "saved/",
                        ui::icon_button("trash", "Delete", move || remove(&id)),
                    )
                };
                ui::list(found.get(range).unwrap_or_default().iter().map(row).collect())
            })
        })
    };
    view! {
        <Page title="History" about="Replaying a call that writes asks first, as running it does.">
            {ui::search_box("Search calls", words.into(), move |typed| words.set(typed))}
            <section class="stack" aria-label="Saved calls"><h2>"Saved calls"</h2>{list("saved/", "Use “Save call” under a form to keep a call here.")}</section>
            <section class="stack" aria-label="Recent calls">
                <div class="row"><h2 class="grow">"Recent calls"</h2>{ui::quiet_button("trash", "Clear", move || remove("recent/"))}</div>
                {list("recent/", "The latest 100 calls will appear here.")}
            </section>
        </Page>
    }
    .into_any()
}

fn row(link: Link, Entry { request, at, label }: &Entry, is_saved: bool, delete: AnyView) -> AnyView {
    let arguments = text::shortened(&request.arguments, 300).split_whitespace().collect::<Vec<_>>().join(" ");
    let (title, detail) =
        if is_saved { (label, format!("{} {arguments}", request.name)) } else { (&request.name, arguments) };
    let request = StoredValue::new(request.clone());
    let open = move |run| {
        let request = request.get_value();
        let to = Route::to(&["console", &link.id(), request.section.path(), &request.name]);
        let is_whole = !request.arguments.contains(MASK);
        if !is_whole {
            ui::toast(format!("A key or a header's value was not stored. Put it back in place of {MASK}."));
        }
        link.calls.handed_over.set_value(Some((request, run && is_whole)));
        to.go();
    };
    view! {
        <div class="item entry">
            <span class="lines"><span class="clip">{ui::name(title)}</span><span class="clip muted small mono">{ui::name(&detail)}</span></span>
            <span class="row fixed">{(!is_saved).then(|| ui::status_badge(label))}<span class="muted small">{time::in_short(*at)}</span></span>
            <span class="actions">
                {ui::quiet_button("refresh", "Replay", move || open(true))}
                {ui::quiet_button("edit", "Open", move || open(false))}
                {ui::icon_button("code", "Copy as code", move || ui::copy(&snippets::code(link, &request.read_value())))}
                {delete}
            </span>
        </div>
    }
    .into_any()
}
