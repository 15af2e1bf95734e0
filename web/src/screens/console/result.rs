//! A call's progress, and then its result or its failure.

use endue_core::Json as _;
use endue_core::json::Kind;
use leptos::prelude::*;

use super::{content, snippets};
use crate::platform::Json;
use crate::platform::files::download_text;
use crate::platform::tasks::clock;
use crate::platform::time;
use crate::state::calls::paging::next_arguments;
use crate::state::calls::{Call, Request, Section, State};
use crate::state::connections::Server;
use crate::ui::viewers::{self, Table};
use crate::ui::{self, Tone, text};

/// `run_with` runs the same item with other arguments.
pub fn outcome(
    server: Server,
    Call { request, began, state }: Call,
    schema: Json,
    run_with: Callback<String>,
) -> AnyView {
    let watched = state.clone();
    let is_running = Memo::new(move |_| matches!(*watched.read(), State::Running(..)));
    let body = ui::reactive(move || {
        let _ = is_running.get();
        untrack(|| match state.get() {
            State::Running(handle, _) => {
                running(state.clone(), began, ui::button("close", "Cancel", move || handle.abort()))
            }
            State::Cancelled => ui::notice(
                Tone::Warning,
                "Cancelled. If the server had begun, it may have done some of the work, or all of it.",
                (),
            ),
            State::Failed(error) => {
                let sent =
                    error.result.clone().map(|result| viewers::folded("What the server sent", result, false));
                (
                    ui::notice(Tone::Danger, error.message.clone(), ()),
                    sent,
                    view! { <div class="actions">{curl_button(server, &request)}</div> },
                )
                    .into_any()
            }
            State::Done { result, raw, milliseconds } => {
                done(server, &request, result, raw, milliseconds, next_page(&request, &schema, run_with))
            }
        })
    });
    // A long form can push the outcome out of sight.
    let section = NodeRef::<leptos::html::Section>::new();
    let reveal = move || {
        let height = window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or_default();
        let is_low = |section: &web_sys::HtmlElement| section.get_bounding_client_rect().top() > height * 0.6;
        section.try_get_untracked().flatten().filter(is_low).inspect(|section| section.scroll_into_view());
    };
    Effect::watch(
        move || is_running.get(),
        move |_, _, _| request_animation_frame(reveal),
        is_running.get_untracked(),
    );
    view! {
        <section class="stack divided" aria-label="Result" node_ref=section>
            {body}
        </section>
    }
    .into_any()
}

fn running(state: ArcRwSignal<State>, began: f64, cancel: AnyView) -> AnyView {
    let now = clock();
    let progress = ui::reactive(move || {
        let State::Running(_, Some(params)) = state.get() else { return ().into_any() };
        let (done, total) = (params.field("progress"), params.field("total"));
        let count: Vec<_> = done.iter().chain(&total).map(Json::to_plain_text).collect();
        let bar = total.zip(done).map(|(total, done)| {
            let (total, done) = (total.to_plain_text(), done.to_plain_text());
            view! { <progress aria-label="Progress" max=total value=done /> }
        });
        view! { <div>{bar}<p class="muted small">{count.join(" of ")}" "{params.text("message")}</p></div> }
            .into_any()
    });
    view! {
        <div class="row">
            {ui::busy("Running")}
            <span class="muted small grow">{ui::reactive(move || time::duration(now.get() - began))}</span>
            {cancel}
        </div>
        {progress}
    }
    .into_any()
}

fn curl_button(server: Server, request: &Request) -> AnyView {
    let sent = untrack(|| snippets::sent_for(server, request));
    sent.map(|sent| {
        ui::quiet_button("console", "Copy as curl", move || ui::copy(&snippets::curl(server, &sent)))
    })
    .into_any()
}

/// Given a result's data, the button for its next page if it has one.
fn next_page(request: &Request, schema: &Json, run_with: Callback<String>) -> impl Fn(&Json) -> AnyView {
    let (arguments, schema) = (request.parsed_arguments(), schema.clone());
    move |data| {
        let next = next_arguments(&schema, &arguments, data);
        next.map(|next| ui::button("next", "Next page", move || run_with.run(text::pretty(&next)))).into_any()
    }
}

/// The data itself if it is a list of objects, or else its first member that is.
fn rows_of(data: &Json) -> Option<Json> {
    let is_rows = |list: &Json| list.count() > 0 && list.items().all(|row| row.kind() == Kind::Object);
    std::iter::once(data.clone()).chain(data.keys().items().filter_map(|key| data.entry(&key))).find(is_rows)
}

fn done(
    server: Server,
    request: &Request,
    result: Json,
    raw: Json,
    milliseconds: f64,
    next_page: impl Fn(&Json) -> AnyView,
) -> AnyView {
    let data = result.field("data").filter(|data| {
        request.section == Section::Tools && matches!(data.kind(), Kind::Object | Kind::Array)
    });
    let rows = data.as_ref().and_then(rows_of);
    let has_media = result
        .field("content")
        .is_some_and(|blocks| blocks.items().any(|block| block.text("type").as_deref() != Some("text")));
    let views = [
        ("content", "Content", data.is_none() || has_media),
        ("table", "Table", rows.is_some()),
        ("tree", "Tree", data.is_some()),
        ("raw", "Raw", true),
    ];
    let views: Vec<_> =
        views.into_iter().filter(|(.., applies)| *applies).map(|(value, label, _)| (value, label)).collect();
    let mode = RwSignal::new(views.first().map(|(value, _)| value.to_string()).unwrap_or_default());

    let truncation = (result.flag("truncated") == Some(true)).then(|| {
        ui::notice(
            Tone::Warning,
            format!("The server cut this result short. {}", result.text("hint").unwrap_or_default()),
            (),
        )
    });
    let mismatch = result.field("issues").filter(|_| request.section == Section::Tools).map(|issues| {
        let lines = issues.items().map(|issue| {
            format!(
                "\n{} {}",
                issue.text("path").unwrap_or_default(),
                issue.text("message").unwrap_or_default()
            )
        });
        ui::notice(
            Tone::Warning,
            format!("The result does not fit the tool's output schema:{}", lines.collect::<String>()),
            (),
        )
    });
    let next = data.as_ref().map(next_page);
    let stem = StoredValue::new(text::file_stem(&request.name));
    let main = StoredValue::new(data.unwrap_or_else(|| raw.clone()));
    let csv = rows.clone().map(|rows| {
        ui::quiet_button("download", "CSV", move || {
            download_text(&format!("{}.csv", stem.read_value()), &Table::of_objects(&rows).to_csv())
        })
    });
    let shown = ui::reactive(move || {
        let mode = mode.get();
        untrack(|| match (mode.as_str(), &rows) {
            ("table", Some(rows)) => viewers::table(Table::of_objects(rows)),
            ("tree", _) => viewers::json_tree(&main.read_value().to_json_text()),
            ("content", _) => content::all(server, &raw),
            _ => viewers::source(&text::pretty(&raw), "json"),
        })
    });
    view! {
        {truncation}
        {mismatch}
        <div class="row wrap">
            {ui::tabs("View", &views, mode.into(), move |to| mode.set(to.into()))}
            <span class="muted small spread">{format!("{} ms", text::grouped(milliseconds as usize))}</span>
            <div class="actions">
                {ui::quiet_button(
                    "copy",
                    "Copy result",
                    move || ui::copy(&text::pretty(&*main.read_value())),
                )}
                {ui::quiet_button(
                    "download",
                    "JSON",
                    move || download_text(
                        &format!("{}.json", stem.read_value()),
                        &text::pretty(&*main.read_value()),
                    ),
                )} {csv}{curl_button(server, request)}
            </div>
        </div>
        {shown}
        <div class="row end">{next}</div>
    }
    .into_any()
}
