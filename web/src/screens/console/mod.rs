//! The console: any connection's tools, prompts and resources, with its history and traffic.

mod catalog;
mod content;
mod history;
mod item;
mod questions;
mod result;
mod server;
mod snippets;
mod traffic;

use leptos::prelude::*;

use super::shared::connection_status;
use crate::platform::route::{self, Route};
use crate::state::calls::Section;
use crate::state::connections::{Connections, Link, Standing};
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
        [id] => connections.link(id).map_or_else(ui::not_found, |link| console(connections, link)),
        _ => redirect(Route::to(&["console", &connections.last_in_console().unwrap_or_default(), "tools"])),
    })
}

fn redirect(to: Route) -> AnyView {
    ui::effect(move || to.replace());
    ().into_any()
}

fn console(connections: Connections, link: Link) -> AnyView {
    connections.note_in_console(&link.id());
    ui::effect(move || {
        if link.standing.get_untracked() == Standing::Closed {
            link.open();
        }
    });
    let body = route::switch(2..3, move |path| match path {
        [] => redirect(Route::to(&["console", &link.id(), "tools"])),
        ["tools"] => when_open(link, |link| catalog::screen(link, Section::Tools)),
        ["prompts"] => when_open(link, |link| catalog::screen(link, Section::Prompts)),
        ["resources"] => when_open(link, |link| catalog::screen(link, Section::Resources)),
        ["server"] => when_open(link, server::screen),
        ["history"] => history::screen(link),
        ["traffic"] => traffic::screen(link),
        _ => ui::not_found(),
    });
    let choices = Signal::derive(move || {
        connections.all().into_iter().map(|(id, connection)| (id, connection.name)).collect()
    });
    let tabs = TABS.map(|(path, label)| ui::nav_link(&["console", &link.id(), path], label));
    view! {
        <div class="console">
            <header>
                <div class="toolbar">
                    {ui::select("Connection", choices, Signal::stored(link.id()), |id| Route::to(&["console", &id, "tools"]).go())}
                    {connection_status::standing_badge(link)}
                    {server::company(connections, link)}
                    {connection_status::budget(link)}
                </div>
                <nav aria-label="Console">{tabs}</nav>
            </header>
            {body}
        </div>
    }
    .into_any()
}

fn when_open(link: Link, screen: fn(Link) -> AnyView) -> AnyView {
    ui::live(move || {
        let standing = link.standing.get();
        let content = match standing {
            Standing::Open => return untrack(|| screen(link)),
            Standing::Opening => ui::busy("Connecting…"),
            Standing::Closed => {
                view! { <div>{ui::button("plug", "Connect", move || link.open())}</div> }.into_any()
            }
            Standing::Failed(failure) => connection_status::failure_notice(link, failure),
        };
        view! { <Page title="Console" narrow=true>{content}</Page> }.into_any()
    })
}
