//! One tool, prompt or resource: its form, the question before a write, and its outcome.

use endue_core::{Effect as ToolEffect, Json as _};
use leptos::prelude::*;
use std::sync::Arc;

use super::catalog::effect_mark;
use super::completion::completer;
use super::{history, result, snippets};
use crate::platform::Json;
use crate::platform::route;
use crate::platform::storage::drafts::Draft;
use crate::state::calls::{Call, Request, Section, uri_template};
use crate::state::connections::{Item, Server};
use crate::ui::schema_form::{Document, Form};
use crate::ui::{self, Page, Tone, text, viewers};

pub fn screen(server: Server, section: Section, item: Item) -> AnyView {
    let draft = Draft::new(&format!("{}/console/{}/{}", server.id(), section.path(), item.key));
    let document = Document::new(draft.text);
    let form = StoredValue::new(Form {
        schema: schema(section, &item),
        document,
        complete: completer(server, section, &item.key, document),
    });
    let name = StoredValue::new(item.key.clone());
    let request = move || {
        let arguments = document.value.get_untracked()?;
        Some(Request { section, name: name.get_value(), arguments: text::pretty(&arguments) })
    };
    let (issues, asking) = (RwSignal::new(Vec::new()), RwSignal::new(false));
    let run_unchecked = move || {
        issues.set(Vec::new());
        let is_read = section != Section::Tools
            || server
                .session()
                .is_some_and(|session| session.effect_of(&name.read_value()).0 == ToolEffect::Read);
        request()
            .into_iter()
            .for_each(|request| if is_read { server.start_call(request) } else { asking.set(true) });
    };
    let run = move || {
        let found = form.read_value().issues();
        if found.is_empty() { run_unchecked() } else { issues.set(found) }
    };
    let run_with = Callback::new(move |arguments: String| {
        document.text.set(arguments);
        run();
    });

    let has_arguments = section == Section::Tools
        || form.read_value().schema.field("properties").is_some_and(|members| members.keys().count() > 0);
    ui::effect(move || {
        untrack(|| match server.calls.handed_over.write_value().take() {
            Some((request, true)) => run_with.run(request.arguments),
            Some((request, false)) => document.text.set(request.arguments),
            None if !has_arguments && server.calls.of(section, &name.read_value()).is_none() => run(),
            None => {}
        });
    });

    let call = Memo::new_with_compare(
        move |_| server.calls.of(section, &name.read_value()),
        |old, new| {
            old.and_then(|call| Some(call.as_ref()?.began)) != new.and_then(|call| Some(call.as_ref()?.began))
        },
    );
    let is_blocked =
        move || document.value.read().is_none() || call.read().as_ref().is_some_and(Call::is_running);
    let refusal = ui::reactive(move || {
        let issues = issues.get();
        (!issues.is_empty())
            .then(|| {
                ui::notice(
                    Tone::Danger,
                    issues.join("\n"),
                    ui::button("send", "Send it anyway", run_unchecked),
                )
            })
            .into_any()
    });
    let on_key = move |event: leptos::ev::KeyboardEvent| {
        if event.key() == "Enter" && (event.ctrl_key() || event.meta_key()) && !event.is_composing() {
            run();
        }
    };
    let verb = match section {
        Section::Tools => "Run",
        Section::Prompts => "Get prompt",
        Section::Resources => "Read",
    };
    let outcome = ui::reactive(move || {
        call.get()
            .map(|call| untrack(|| result::outcome(server, call, form.read_value().schema.clone(), run_with)))
            .into_any()
    });
    view! {
        <Page title=item.title.clone()>
            <div class="row wrap marks">
                <a
                    class="button quiet narrow-only"
                    href=route::href(&["console", &server.id(), section.path()])
                >
                    {ui::icon("back")}
                    "List"
                </a>
                {(item.title != item.key).then(|| view! { <code>{ui::name(&item.key)}</code> })}
                {(section == Section::Tools).then(|| marks(server, &item))}
            </div>
            {text::non_blank(&item.description).map(|description| viewers::markdown(&description))}
            <form class="stack" on:submit=ui::on_submit(run) on:keydown=on_key>
                {has_arguments.then(|| form.read_value().view())}
                {refusal}
                <div class="row wrap">
                    <button class="button primary" title="Ctrl+Enter" disabled=is_blocked>
                        {verb}
                    </button>
                    {ui::quiet_button(
                        "code",
                        "Copy as code",
                        move || {
                            request()
                                .into_iter()
                                .for_each(|request| ui::copy(&snippets::code(server, &request)))
                        },
                    )}
                    {history::save_button(server, Arc::new(request))}
                </div>
            </form>
            {outcome}
            {viewers::folded("As the server lists it", item.listing.to_json_text(), false)}
            {ui::dialog(
                "Run this tool?",
                asking,
                move || request().map(|request| approval(server, request, asking)).into_any(),
            )}
        </Page>
    }
    .into_any()
}

fn marks(server: Server, tool: &Item) -> AnyView {
    let (tone, label) = effect_mark(server, &tool.key);
    let hint = |name| tool.listing.field("annotations")?.flag(name);
    let is_assumed = tone == Tone::Danger && hint("destructiveHint").is_none();
    let extras = [
        ("Idempotent", hint("idempotentHint") == Some(true)),
        ("Open world", hint("openWorldHint") == Some(true)),
        ("Assumed: the server does not say", is_assumed),
    ];
    (ui::badge(tone, label), extras.map(|(label, applies)| applies.then(|| ui::badge(Tone::Neutral, label))))
        .into_any()
}

/// Shows what will be sent. A destructive tool needs a tick as well.
fn approval(server: Server, request: Request, asking: RwSignal<bool>) -> AnyView {
    let is_destructive = effect_mark(server, &request.name).0 == Tone::Danger;
    let understood = RwSignal::new(!is_destructive);
    let target = server
        .connection()
        .map(|connection| [connection.name, connection.company].join(" "))
        .unwrap_or_default();
    let (tone, what) = if is_destructive {
        (Tone::Danger, "may delete or overwrite data")
    } else {
        (Tone::Info, "changes something, and may cost money")
    };
    let warning = ui::notice(
        tone,
        text::without_bidi_controls(&format!("{} {what}. It will run on {}.", request.name, target.trim())),
        (),
    );
    let arguments = viewers::snippet("Arguments", "json", request.arguments.clone());
    let agree = move |_| {
        asking.set(false);
        server.start_call(request.clone());
    };
    view! {
        {warning}
        {arguments}
        {is_destructive.then(|| ui::checkbox("I understand that this may not be undone", understood))}
        <div class="row end">
            <button class="button" on:click=move |_| asking.set(false)>
                "Cancel"
            </button>
            <button
                class=if is_destructive { "button destructive" } else { "button primary" }
                disabled=move || !understood.get()
                on:click=agree
            >
                "Run it"
            </button>
        </div>
    }
    .into_any()
}

/// A prompt's arguments and a template's variables are put as a schema too, so one form serves all three.
fn schema(section: Section, item: &Item) -> Json {
    let arguments: Vec<_> = match section {
        Section::Tools => return item.listing.field("inputSchema").unwrap_or_else(Json::object),
        Section::Prompts => {
            let listed = item.listing.field("arguments").into_iter().flat_map(|arguments| arguments.items());
            listed
                .filter_map(|one| {
                    Some((one.text("name")?, one.flag("required") == Some(true), one.field("description")))
                })
                .collect()
        }
        Section::Resources => uri_template::variables(&item.key)
            .into_iter()
            .map(|(name, needed)| (name.to_owned(), needed, None))
            .collect(),
    };
    let (mut properties, mut required) = (Json::object(), Json::array());
    for (name, is_required, description) in arguments {
        properties.insert(
            &Json::string(&name),
            Json::object().with_text("type", "string").with_some("description", description),
        );
        if is_required {
            required.push(Json::string(&name));
        }
    }
    Json::object().with("properties", properties).with("required", required)
}
