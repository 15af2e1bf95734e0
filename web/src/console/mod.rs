//! The console: any connection's tools, prompts and resources, with its history and traffic.

mod calls;
mod catalog;
mod content;
mod history;
mod item;
mod questions;
mod result;
mod server;
mod snippets;
mod traffic;
mod uri_template;

use leptos::prelude::*;

use crate::browser::route::{self, Route};
use crate::connections::{self, Connections, Link, Standing};
use crate::storage::settings;
use crate::ui::{self, Page};
pub use calls::Calls;
pub use catalog::Section;
pub use questions::dialogs as questions;

const LAST_USED: &str = "console";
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
        _ => {
            let last = settings::get(LAST_USED).filter(|id| connections.find(id).is_some());
            redirect(Route::to(&["console", &last.or(connections.active()).unwrap_or_default(), "tools"]))
        }
    })
}

fn redirect(to: Route) -> AnyView {
    ui::effect(move || to.replace());
    ().into_any()
}

fn console(connections: Connections, link: Link) -> AnyView {
    settings::set(LAST_USED, &link.id());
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
                    {connections::standing_badge(link)}
                    {server::company(connections, link)}
                    {connections::budget(link)}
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
            Standing::Failed(failure) => connections::failure_notice(link, failure),
        };
        view! { <Page title="Console" narrow=true>{content}</Page> }.into_any()
    })
}
