//! Each exchange with its timing, and the waits, retries and notifications between them.

use endue_core::Json as _;
use leptos::prelude::*;

use super::snippets;
use crate::platform::Json;
use crate::platform::files::download_text;
use crate::platform::time;
use crate::state::connections::Server;
use crate::state::traffic::Entry;
use crate::ui::{self, Page, Tone, text, viewers};

const SHOWN_AT_FIRST: usize = 60;
const KINDS: [(&str, &str); 4] =
    [("", "All"), ("request", "Requests"), ("message", "Notifications"), ("trouble", "Trouble")];

/// An entry in a line.
struct Summary {
    title: String,
    tone: Tone,
    verdict: String,
    milliseconds: Option<f64>,
}

fn summary(event: &Json) -> Summary {
    let text_at = |path: &[&'static str]| event.path(path).map(|value| value.to_plain_text());
    let subject = ["name", "uri", "data"].into_iter().find_map(|key| text_at(&["message", "params", key]));
    let subject = subject.or_else(|| sign_in_step(event));
    let what =
        text_at(&["message", "method"]).or_else(|| event.text("reason")).or_else(|| event.text("method"));
    let title = text::shortened(&what.into_iter().chain(subject).collect::<Vec<_>>().join(" "), 200);
    let status = event.field("response").and_then(|response| response.float("status"));
    let is_error = event.path(&["reply", "error"]).is_some()
        || text_at(&["reply", "result", "isError"]).as_deref() == Some("true");
    let (tone, verdict) = match (event.text("type").unwrap_or_default().as_str(), status) {
        ("request", Some(status)) if is_error => (Tone::Danger, format!("{} error", status as u16)),
        // Servers need not offer a stream of notifications.
        ("request", Some(405.0)) if event.field("message").is_none() => (Tone::Neutral, "405".into()),
        ("request", Some(status)) => {
            (if status < 400.0 { Tone::Good } else { Tone::Danger }, (status as u16).to_string())
        }
        ("request", None) if event.field("response").is_some() => (Tone::Danger, "Failed".into()),
        ("request", None) => (Tone::Neutral, "No reply yet".into()),
        ("message", _) => (Tone::Violet, "From the server".into()),
        (other, _) => (Tone::Warning, text::humanized(other)),
    };
    Summary { title, tone, verdict, milliseconds: event.float("elapsedMs").or(event.float("waitMs")) }
}

fn sign_in_step(event: &Json) -> Option<String> {
    let (method, url) = event.field("reason").and(event.text("method").zip(event.text("url")))?;
    Some(format!("{method} {url}"))
}

pub fn screen(server: Server) -> AnyView {
    let (words, kind, limit) =
        (RwSignal::new(String::new()), RwSignal::new(String::new()), RwSignal::new(SHOWN_AT_FIRST));
    let found = move || {
        let (words, kind) = (words.get(), kind.get());
        let wanted = |entry: &Entry| {
            let is_of_kind = match kind.as_str() {
                "" => true,
                "trouble" => matches!(summary(&entry.event).tone, Tone::Danger | Tone::Warning),
                kind => entry.event.text("type").as_deref() == Some(kind),
            };
            is_of_kind && (words.is_empty() || holds(&entry.event, &words))
        };
        server.traffic.entries().into_iter().filter(wanted).collect::<Vec<_>>()
    };
    let found = Memo::new_with_compare(move |_| found(), |_, _| true);
    let export = move || {
        let mut events = Json::array();
        found.get().into_iter().rev().for_each(|entry| events.push(entry.event));
        let file = Json::object()
            .with_text("format", "endue-client/traffic")
            .with("version", Json::number(1.0))
            .with("events", events);
        download_text("traffic.json", &server.masked(&text::pretty(&file)));
    };
    let actions = (
        ui::button("download", "Export", export),
        ui::button("trash", "Clear", move || server.traffic.clear()),
    );
    let end = ui::reactive(move || match found.read().len() {
        0 => ui::empty("console", "Nothing to show", "Make a call, or loosen the filter."),
        total => (total > limit.get())
            .then(|| ui::button("plus", "Show earlier ones", move || *limit.write() += SHOWN_AT_FIRST))
            .into_any(),
    });
    view! {
        <Page
            title="Traffic"
            about="Newest first. Credentials are masked, here and in the export; arguments and results are not."
            actions=actions.into_any()
        >
            <div class="toolbar">
                {ui::search_box("Filter traffic", words.into(), move |typed| words.set(typed))}
                {ui::tabs("Kind", &KINDS, kind.into(), move |to| kind.set(to.into()))}
            </div>
            <ul class="list traffic">
                <For
                    each=move || found.get().into_iter().take(limit.get())
                    key=|entry| (entry.number, entry.version)
                    children=move |entry| row(server, entry.event)
                />
            </ul>
            {end}
        </Page>
    }
    .into_any()
}

/// Searches on the host's side, since the log may hold megabytes.
fn holds(event: &Json, words: &str) -> bool {
    let lowered = event.stringify().map(|json| js_sys::JsString::from(json.0).to_lower_case());
    lowered.is_some_and(|json| words.to_lowercase().split_whitespace().all(|word| json.includes(word, 0)))
}

fn row(server: Server, event: Json) -> AnyView {
    let Summary { title, tone, verdict, milliseconds } = summary(&event);
    let (at, opened) = (event.float("at").map(time::of_day), RwSignal::new(false));
    let details = ui::reactive(move || {
        let sent = event.clone();
        let is_whole_request =
            event.field("headers").is_some() && event.path(&["message", "omitted"]).is_none();
        let curl = is_whole_request.then(|| {
            view! {
                <div class="actions">
                    {ui::quiet_button(
                        "console",
                        "Copy as curl",
                        move || ui::copy(&snippets::curl(server, &sent)),
                    )}
                </div>
            }
        });
        let tree = || viewers::json_tree(&server.masked(&event.to_json_text()));
        opened.get().then(|| view! { <div class="stack">{tree()}{curl}</div> }).into_any()
    });
    view! {
        <li>
            <details>
                <summary class="item" on:click=move |_| opened.set(true)>
                    <span class="muted small fixed wide-only">{at}</span>
                    <span class="clip grow mono">{ui::name(&title)}</span>
                    {ui::badge(tone, &verdict)}
                    <span class="muted small fixed elapsed">
                        {milliseconds
                            .map(|milliseconds| format!("{} ms", text::grouped(milliseconds as usize)))}
                    </span>
                </summary>
                {details}
            </details>
        </li>
    }
    .into_any()
}
