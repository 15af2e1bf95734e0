//! Each exchange with its timing, and the waits, retries and notifications between them.

use endue_core::mcp::TraceEvent;
use endue_core::{Json as _, Millis};
use leptos::prelude::*;

use super::snippets;
use crate::platform::Json;
use crate::platform::files::download_text;
use crate::platform::time;
use crate::state::connections::Server;
use crate::state::traffic::{Entry, Logged, SIGN_IN};
use crate::ui::{self, Page, Tone, text, viewers};

const SHOWN_AT_FIRST: usize = 60;
const KINDS: [(&str, &str); 4] =
    [("", "All"), ("request", "Requests"), ("message", "Notifications"), ("trouble", "Trouble")];

/// An entry in a line.
struct Summary {
    title: String,
    tone: Tone,
    verdict: String,
    milliseconds: Option<Millis>,
}

fn summary(entry: &Entry) -> Summary {
    let (title, (tone, verdict), milliseconds) = match &entry.logged {
        Logged::Exchange(exchange) => {
            let message = exchange.request.message.as_ref();
            let verdict = match exchange.outcome() {
                Some(Ok(status)) if exchange.reply.as_ref().is_some_and(is_error) => {
                    (Tone::Danger, format!("{status} error"))
                }
                // Servers need not offer a stream of notifications.
                Some(Ok(405)) if message.is_none() => (Tone::Neutral, "405".into()),
                Some(outcome) => verdict_on(&outcome),
                None => (Tone::Neutral, "No reply yet".into()),
            };
            let title = message.and_then(title_of).unwrap_or_else(|| exchange.request.method.into());
            (title, verdict, exchange.elapsed_ms)
        }
        Logged::SignIn { method, url, outcome, elapsed_ms } => {
            (format!("{SIGN_IN} {method} {url}"), verdict_on(outcome), Some(*elapsed_ms))
        }
        Logged::Event(TraceEvent::Message(message)) => {
            (title_of(message).unwrap_or_default(), (Tone::Violet, "From the server".into()), None)
        }
        Logged::Event(event) => {
            let verdict = (Tone::Warning, text::humanized(event.type_name()));
            (event.reason().unwrap_or_default().into(), verdict, event.wait_ms())
        }
    };
    Summary { title: text::shortened(&title, 200), tone, verdict, milliseconds }
}

/// A JSON-RPC message's method, and what it is about.
fn title_of(message: &Json) -> Option<String> {
    let subject = ["name", "uri", "data"].into_iter().find_map(|key| message.path(&["params", key]));
    let words: Vec<_> = [message.field("method")?].iter().chain(&subject).map(Json::to_plain_text).collect();
    Some(words.join(" "))
}

fn is_error(reply: &Json) -> bool {
    reply.field("error").is_some()
        || reply.field("result").and_then(|result| result.flag("isError")) == Some(true)
}

fn verdict_on(outcome: &Result<u16, String>) -> (Tone, String) {
    match outcome {
        Ok(status) => (if *status < 400 { Tone::Good } else { Tone::Danger }, status.to_string()),
        Err(_) => (Tone::Danger, "Failed".into()),
    }
}

pub fn screen(server: Server) -> AnyView {
    let (words, kind, limit) =
        (RwSignal::new(String::new()), RwSignal::new(String::new()), RwSignal::new(SHOWN_AT_FIRST));
    let found = move || {
        let (words, kind) = (words.get(), kind.get());
        let wanted = |entry: &Entry| {
            let is_of_kind = match kind.as_str() {
                "request" => !matches!(entry.logged, Logged::Event(_)),
                "message" => matches!(entry.logged, Logged::Event(TraceEvent::Message(_))),
                "trouble" => matches!(summary(entry).tone, Tone::Danger | Tone::Warning),
                _ => true,
            };
            is_of_kind && (words.is_empty() || holds(&entry.to_json(), &words))
        };
        server.traffic.entries().into_iter().filter(wanted).collect::<Vec<_>>()
    };
    let found = Memo::new_with_compare(move |_| found(), |_, _| true);
    let export = move || {
        let (mut events, masker) = (Json::array(), server.masker());
        found.get().into_iter().rev().for_each(|entry| events.push(masker.json(&entry.to_json())));
        let file = Json::object()
            .with_text("format", "endue-client/traffic")
            .with("version", Json::number(1.0))
            .with("events", events);
        download_text("traffic.json", &text::pretty(&file));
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
                    children=move |entry| row(server, entry)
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

fn row(server: Server, entry: Entry) -> AnyView {
    let Summary { title, tone, verdict, milliseconds } = summary(&entry);
    let (at, opened) = (time::of_day(entry.at as f64), RwSignal::new(false));
    let details = ui::reactive(move || {
        let curl = entry.exchange().filter(|exchange| exchange.is_whole()).map(|exchange| {
            let sent = exchange.request.clone();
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
        let tree = || viewers::json_tree(&server.masker().json(&entry.to_json()).to_json_text());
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
