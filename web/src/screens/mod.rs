//! The frame around every screen, and the list of the app's areas.

mod account;
mod agents;
mod connections;
mod console;
mod identity;
mod knowledge;
mod live;
mod outputs;
mod palette;
mod shared;
mod sites;
mod spaces;
mod welcome;

use leptos::html::Main;
use leptos::prelude::*;
use wasm_bindgen::JsCast;

use crate::platform::route::{self, Route};
use crate::platform::storage::first_failure;
use crate::state::account::Account;
use crate::state::config::AppConfig;
use crate::state::connections::Connections;
use crate::state::oauth;
use crate::ui::{self, Load, Tone};
use shared::connection_status;

/// A part of the app, under the first segment of the address.
struct Area {
    path: &'static str,
    label: &'static str,
    icon: &'static str,
    screens: Screens,
}

enum Screens {
    /// For the Endue connection in use.
    Endue(fn(Account) -> AnyView),
    /// For any connection.
    Any(fn(Connections) -> AnyView),
}

const AREAS: &[Area] = &[
    Area { path: "agents", label: "Agents", icon: "agents", screens: Screens::Endue(agents::area) },
    Area { path: "outputs", label: "Outputs", icon: "folder", screens: Screens::Endue(outputs::area) },
    Area {
        path: "knowledge",
        label: "Knowledge",
        icon: "knowledge",
        screens: Screens::Endue(knowledge::area),
    },
    Area { path: "sites", label: "Sites", icon: "sites", screens: Screens::Endue(sites::area) },
    Area { path: "spaces", label: "Spaces", icon: "spaces", screens: Screens::Endue(spaces::area) },
    Area { path: "live", label: "Live", icon: "live", screens: Screens::Endue(live::area) },
    Area { path: "identity", label: "Identity", icon: "key", screens: Screens::Endue(identity::area) },
    Area {
        path: "connections",
        label: "Connections",
        icon: "plug",
        screens: Screens::Any(connections::area),
    },
    Area { path: "console", label: "Console", icon: "console", screens: Screens::Any(console::area) },
];

pub fn app() -> AnyView {
    route::follow_address();
    oauth::take_callback();
    let trouble = || {
        first_failure().map(|trouble| {
            view! {
                <p class=Tone::Danger.on("banner") role="alert">
                    {ui::icon("alert")}
                    {trouble}
                </p>
            }
        })
    };
    let restarted = ui::reactive(|| AppConfig::has_changed().then(restart_banner));
    let started = Load::new(AppConfig::fetch).view("Starting…", |config| {
        let connections = Connections::new(config);
        let active = Memo::new(move |_| connections.active());
        ui::reactive(move || {
            let account = active.get().and_then(|id| connections.account(&id));
            match account {
                _ if !connections.is_loaded() => ui::busy("Starting…"),
                Some(account) if !account.is_restored() => ui::busy("Starting…"),
                Some(account) => untrack(|| workspace(connections, account)),
                None => untrack(|| welcome::welcome(connections)),
            }
        })
    });
    view! { <div class="app">{trouble}{restarted}{started}{ui::toasts()}</div> }.into_any()
}

fn restart_banner() -> AnyView {
    view! {
        <aside class=Tone::Warning.on("banner") aria-label="Restart">
            <p role="alert">
                "The app's server was restarted, so this page is out of date. Your history and drafts are kept."
            </p>
            {ui::button("refresh", "Reload", || drop(window().location().reload()))}
        </aside>
    }
    .into_any()
}

/// Lets the keyboard and screen readers carry on from a new screen, unless it has put the caret somewhere.
fn focus_heading() {
    let find = |selector| document().query_selector(selector).ok().flatten();
    if let Some(heading) =
        find("main h1").filter(|_| find("textarea:focus, input:focus, dialog[open]").is_none())
    {
        let _ = heading
            .set_attribute("tabindex", "-1")
            .and_then(|()| heading.unchecked_into::<web_sys::HtmlElement>().focus());
    }
}

fn sandbox_banner(name: String) -> AnyView {
    view! {
        <aside class=Tone::Warning.on("banner") aria-label="Sandbox">
            {ui::icon("flask")}
            <p>
                <strong>"Simulated."</strong>
                " “"
                {ui::name(&name)}
                "” is not real"
                <span class="wide-only">", and nothing in it costs money"</span>
                "."
            </p>
        </aside>
    }
    .into_any()
}

fn workspace(connections: Connections, account: Account) -> AnyView {
    let main = NodeRef::<Main>::new();
    let screens = route::switch(0..1, move |path| match path {
        [] => {
            ui::effect(|| Route::to(&["agents"]).replace());
            ().into_any()
        }
        ["account"] => account::screen(connections, account),
        _ => AREAS.iter().find(|area| path == [area.path]).map_or_else(ui::not_found, |area| {
            match area.screens {
                Screens::Endue(screens) => screens(account),
                Screens::Any(screens) => screens(connections),
            }
        }),
    });
    let path = Memo::new(|_| route::current().path());
    Effect::watch(move || path.get(), |_, _, _| request_animation_frame(focus_heading), false);
    let simulated = Memo::new(move |_| {
        // The console may be on another connection than the Endue screens.
        let shown =
            route::segment(1).filter(|_| route::is_within(&["console"])).unwrap_or_else(|| account.id());
        connections.find(&shown).filter(|connection| connection.simulated).map(|connection| connection.name)
    });
    let simulated = ui::reactive(move || simulated.get().map(sandbox_banner).into_any());
    let links = |for_endue: bool| {
        let areas = AREAS.iter().filter(|area| matches!(area.screens, Screens::Endue(_)) == for_endue);
        areas
            .map(|area| {
                ui::nav_link(
                    &[area.path],
                    view! {
                        {ui::icon(area.icon)}
                        <span>{area.label}</span>
                    },
                )
            })
            .collect_view()
    };
    let palette =
        palette::palette(connections, account, AREAS.iter().map(|area| (area.label, area.path)).collect());
    let connection = view! {
        {ui::icon("settings")}
        <span class="lines">
            <span>"Account"</span>
            <span class="clip muted small">{account.name()}</span>
        </span>
    };
    view! {
        {simulated}
        <div class="shell">
            <header class="sidebar">
                <button class="button skip" on:click=move |_| drop(main.get().map(|main| main.focus()))>
                    "Skip to content"
                </button>
                {ui::brand()}
                {palette}
                <nav class="areas" aria-label="Endue">
                    {links(true)}
                </nav>
                <nav class="servers" aria-label="Any server">
                    {links(false)}
                </nav>
                <div class="held">{connection_status::waiting(account.traffic)}</div>
                {ui::nav_link(&["account"], connection)}
            </header>
            <main node_ref=main tabindex="-1">
                {screens}
            </main>
            {console::questions(connections)}
        </div>
    }
    .into_any()
}
