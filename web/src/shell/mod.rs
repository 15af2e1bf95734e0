//! The frame around every screen, and the list of the app's areas.

mod welcome;

use leptos::html::Main;
use leptos::prelude::*;

use crate::account::{self, Account};
use crate::browser::route::{self, Route};
use crate::connections::{Connections, Servers};
use crate::ui::{self, Load, Tone};
use crate::{agents, identity, knowledge, live, outputs, sites, spaces, storage};

/// A part of the app, under the first segment of the address.
struct Area {
    path: &'static str,
    label: &'static str,
    icon: &'static str,
    screens: fn(Account) -> AnyView,
}

const AREAS: &[Area] = &[
    Area { path: "agents", label: "Agents", icon: "agents", screens: agents::area },
    Area { path: "outputs", label: "Outputs", icon: "folder", screens: outputs::area },
    Area { path: "knowledge", label: "Knowledge", icon: "knowledge", screens: knowledge::area },
    Area { path: "sites", label: "Sites", icon: "sites", screens: sites::area },
    Area { path: "spaces", label: "Spaces", icon: "spaces", screens: spaces::area },
    Area { path: "live", label: "Live", icon: "live", screens: live::area },
    Area { path: "identity", label: "Identity", icon: "key", screens: identity::area },
];

pub fn app() -> AnyView {
    route::follow_address();
    let trouble = || {
        storage::trouble().map(|trouble| view! { <p class=Tone::Danger.on("banner") role="alert">{ui::icon("alert")}{trouble}</p> })
    };
    let started = Load::new(Servers::fetch).view("Starting…", |servers| {
        let connections = Connections::new(servers);
        (move || {
            let account = connections.active();
            if account.is_some_and(|account| !account.is_restored()) {
                return ui::busy("Starting…");
            }
            untrack(|| {
                account
                    .map_or_else(|| welcome::welcome(connections), |account| workspace(connections, account))
            })
        })
        .into_any()
    });
    view! { <div class="app">{trouble}{started}{ui::toasts()}</div> }.into_any()
}

fn brand() -> AnyView {
    view! { <p class="brand"><img src="/logo.svg" alt="" width="26" height="26" />"endue-client"</p> }
        .into_any()
}

fn workspace(connections: Connections, account: Account) -> AnyView {
    let main = NodeRef::<Main>::new();
    let screens = route::switch(0..1, move |path| match path {
        [] => {
            Effect::new(|| Route::to(&["agents"]).replace());
            ().into_any()
        }
        ["account"] => account::screen(connections, account),
        _ => AREAS
            .iter()
            .find(|area| path == [area.path])
            .map_or_else(ui::not_found, |area| (area.screens)(account)),
    });
    // When the link that was followed has gone with its screen, the keyboard carries on from the new one.
    Effect::new(move |seen: Option<()>| {
        route::current();
        request_animation_frame(move || {
            let is_lost = document().active_element().is_none_or(|focused| focused.tag_name() == "BODY");
            main.try_get_untracked().flatten().filter(|_| is_lost && seen.is_some()).map(|main| main.focus());
        });
    });
    let simulated = account.is_simulated().then(|| {
        view! {
            <aside class=Tone::Warning.on("banner") aria-label="Sandbox">
                {ui::icon("flask")}
                <p><strong>"Simulated."</strong>" Nothing here reaches Endue"<span class="wide-only">" or costs money"</span>"."</p>
            </aside>
        }
    });
    let link = |area: &Area| ui::nav_link(&[area.path], (ui::icon(area.icon), area.label));
    let connection = view! {
        {ui::icon("settings")}
        <span class="lines"><span>"Account"</span><span class="clip muted small">{account.name()}</span></span>
    };
    view! {
        {simulated}
        <div class="shell">
            <header class="sidebar">
                <button class="button skip" on:click=move |_| drop(main.get().map(|main| main.focus()))>"Skip to content"</button>
                {brand()}
                <nav aria-label="Areas">{AREAS.iter().map(link).collect_view()}</nav>
                {ui::nav_link(&["account"], connection)}
            </header>
            <main node_ref=main tabindex="-1">{screens}</main>
        </div>
    }
    .into_any()
}
