//! Elicitation: a server's questions, shown over whichever screen the person is on.

use endue_core::Json as _;
use endue_core::mcp::{Elicitation, ElicitationAnswer, ElicitationMode};
use leptos::prelude::*;

use crate::platform::Json;
use crate::state::connections::{Connections, Server};
use crate::ui::schema_form::{self, Document, Form};
use crate::ui::{self, Tone, text};

/// The oldest question of any connection, one at a time.
pub fn dialogs(connections: Connections) -> AnyView {
    let first = Memo::new(move |_| {
        connections
            .servers()
            .into_iter()
            .find_map(|server| Some((server.id(), server.questions.read().front()?.asked.clone())))
    });
    ui::reactive(move || {
        let question = first.get().and_then(|(id, asked)| Some((connections.server(&id)?, asked)));
        question.map(|(server, asked)| untrack(|| dialog(server, asked))).into_any()
    })
}

fn dialog(server: Server, asked: Elicitation<Json>) -> AnyView {
    let (open, answer) = (RwSignal::new(true), StoredValue::new(ElicitationAnswer::Cancel));
    // However the dialog closes, the server gets one answer.
    ui::effect(move || {
        if !open.get() {
            server.questions.write().pop_front().map(|question| question.answer.send(answer.get_value()));
        }
    });
    let reply = move |chosen| {
        answer.set_value(chosen);
        open.set(false);
    };
    ui::dialog("The server has a question", open, move || {
        let (url, schema) = match asked.mode.clone() {
            ElicitationMode::Url(url) => (Some(url), Json::object()),
            ElicitationMode::Form(schema) => (None, schema),
        };
        let document = Document::new(RwSignal::new(text::pretty(&schema_form::defaults(&schema))));
        let (form, issues) = (Form { schema, document, complete: None }, RwSignal::new(Vec::new()));
        let body = match &url {
            Some(url) => view! {
                <p class="mono small">{ui::name(url)}</p>
                <div>{ui::external_link("Open this page", url)}</div>
            }
            .into_any(),
            None => form.view(),
        };
        let accept = move || match (form.issues(), document.value.get()) {
            (found, Some(content)) if found.is_empty() => {
                reply(ElicitationAnswer::Accept(url.is_none().then_some(content)))
            }
            (found, _) => issues.set(found),
        };
        let from = server.connection().map(|connection| connection.name).unwrap_or_default();
        view! {
            <form class="stack" on:submit=ui::on_submit(accept)>
                <p class="muted small">
                    "From "{ui::name(&from)}". Never enter a password or a key in a server's form."
                </p>
                <p class="typed">{asked.message.clone()}</p>
                {body}
                {ui::reactive(move || {
                    text::non_blank(&issues.read().join("\n"))
                        .map(|issues| ui::notice(Tone::Danger, issues, ()))
                        .into_any()
                })}
                <div class="row end">
                    {ui::button("close", "Decline", move || reply(ElicitationAnswer::Decline))}
                    <button class="button primary">"Answer"</button>
                </div>
            </form>
        }
        .into_any()
    })
}
