//! The console: any connection's tools, prompts and resources, with its history and traffic.

mod about;
mod catalog;
mod completion;
mod content;
mod history;
mod item;
mod questions;
mod result;
mod snippets;
mod traffic;

use leptos::prelude::*;

use super::shared::connection_status;
use crate::platform::route::{self, Route};
use crate::state::calls::Section;
use crate::state::connections::{ConnectionStatus, Connections, Server};
use crate::ui::{self, Page};
pub use questions::dialogs as questions;

const TABS: [(&str, &str); 6] = [
    ("tools", "Tools"),
    ("prompts", "Prompts"),
    ("resources", "Resources"),
    ("history", "History"),
    ("traffic", "Traffic"),
    ("server", "Server"),
];

pub fn area(connections: Connections) -> AnyView {
    route::switch(1..2, move |path| match path {
        [id] => connections.server(id).map_or_else(ui::not_found, |server| console(connections, server)),
        _ => redirect(Route::to(&["console", &connections.last_in_console().unwrap_or_default(), "tools"])),
    })
}

fn redirect(to: Route) -> AnyView {
    ui::effect(move || to.replace());
    ().into_any()
}

fn console(connections: Connections, server: Server) -> AnyView {
    connections.note_in_console(&server.id());
    ui::effect(move || {
        if server.status.get_untracked() == ConnectionStatus::Closed {
            server.open();
        }
    });
    let body = route::switch(2..3, move |path| match path {
        [] => redirect(Route::to(&["console", &server.id(), "tools"])),
        ["tools"] => when_open(server, |server| catalog::screen(server, Section::Tools)),
        ["prompts"] => when_open(server, |server| catalog::screen(server, Section::Prompts)),
        ["resources"] => when_open(server, |server| catalog::screen(server, Section::Resources)),
        ["server"] => when_open(server, about::screen),
        ["history"] => history::screen(server),
        ["traffic"] => traffic::screen(server),
        _ => ui::not_found(),
    });
    let choices = Signal::derive(move || {
        connections.all().into_iter().map(|(id, connection)| (id, connection.name)).collect()
    });
    let tabs = TABS.map(|(path, label)| ui::nav_link(&["console", &server.id(), path], label));
    view! {
        <div class="console">
            <header>
                <div class="toolbar">
                    {ui::select(
                        "Connection",
                        choices,
                        Signal::stored(server.id()),
                        |id| Route::to(&["console", &id, "tools"]).go(),
                    )} {connection_status::connection_badge(server)} {about::company(server)}
                    {connection_status::budget(server)}
                </div>
                <nav aria-label="Console">{tabs}</nav>
            </header>
            {body}
        </div>
    }
    .into_any()
}

fn when_open(server: Server, screen: fn(Server) -> AnyView) -> AnyView {
    ui::reactive(move || {
        let status = server.status.get();
        let content = match status {
            ConnectionStatus::Open => return untrack(|| screen(server)),
            ConnectionStatus::Opening => ui::busy("Connecting…"),
            ConnectionStatus::Closed => {
                view! { <div>{ui::button("plug", "Connect", move || server.open())}</div> }.into_any()
            }
            ConnectionStatus::Failed(failure) => connection_status::failure_notice(server, failure),
        };
        view! {
            <Page title="Console" narrow=true>
                {content}
            </Page>
        }
        .into_any()
    })
}
