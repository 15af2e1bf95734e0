//! The list of connections, and importing more.

mod form;

use leptos::prelude::*;
use leptos::task::spawn_local;

use super::shared::connection_status as status;
use crate::platform::new_id;
use crate::platform::route::{self, Route};
use crate::platform::storage::settings::Keep;
use crate::state::connections::{Connection, ConnectionStatus, Connections, Server, import};
use crate::ui::{self, Field, Page, Tone, Write};

pub fn area(connections: Connections) -> AnyView {
    route::switch(route::INSIDE_AREA, move |path| match path {
        [] => list(connections),
        ["new"] => form::screen(connections, None),
        [id] => connections
            .server(id)
            .map_or_else(ui::not_found, |server| form::screen(connections, Some(server))),
        _ => ui::not_found(),
    })
}

fn list(connections: Connections) -> AnyView {
    let importing = RwSignal::new(false);
    let actions = view! {
        {ui::button("upload", "Import", move || importing.set(true))}
        <a class="button primary" href=route::href(&["connections", "new"])>
            {ui::icon("plus")}
            "Add a connection"
        </a>
    };
    let cards = ui::reactive(move || {
        let all = connections.all().into_iter();
        let cards = untrack(|| {
            all.filter_map(|(id, connection)| Some(card(connections, connections.server(&id)?, connection)))
                .collect_view()
        });
        view! { <ul class="stack">{cards}</ul> }.into_any()
    });
    view! {
        <Page
            title="Connections"
            about="Endue, Exayard and any other MCP server. Several can be open at once."
            actions=actions.into_any()
            narrow=true
        >
            {cards}
            {ui::dialog("Import servers", importing, move || import_form(connections))}
        </Page>
    }
    .into_any()
}

fn card(connections: Connections, server: Server, connection: Connection) -> AnyView {
    let (deleting, write, uses_oauth) = (RwSignal::new(false), Write::default(), connection.oauth.is_some());
    let switch = ui::reactive(move || match server.status.get() {
        ConnectionStatus::Open | ConnectionStatus::Opening => {
            ui::button("close", "Disconnect", move || server.close())
        }
        ConnectionStatus::Closed => ui::button("plug", "Connect", move || server.open()),
        ConnectionStatus::Failed(_) => ().into_any(),
    });
    let failure = ui::reactive(move || match server.status.get() {
        ConnectionStatus::Failed(failure) => status::failure_notice(server, failure),
        _ => ().into_any(),
    });
    let (is_endue, is_active) = (server.account.is_some(), connections.active() == Some(server.id()));
    let use_it = move || {
        Route::to(&["account"]).go();
        connections.activate(&server.id(), Keep::InTab);
    };
    let own = match is_endue {
        true => ui::button("key", if is_active { "Sign-ins" } else { "Switch to it" }, use_it),
        false => (
            switch,
            uses_oauth.then(|| ui::quiet_button("lock", "Sign out", move || write.run(server.sign_out()))),
        )
            .into_any(),
    };
    let edit = (!is_endue).then(|| {
        view! {
            <a class="button quiet" href=route::href(&["connections", &server.id()])>
                {ui::icon("edit")}
                "Edit"
            </a>
        }
    });
    let delete = (Connection::built_in(&server.id()).is_none() && !is_active).then(|| {
        let loss = if is_endue {
            "Its sign-ins, its identity key and all its conversations go with it."
        } else {
            "Its credentials, saved calls and history go with it."
        };
        let delete = Callback::new(move |()| spawn_local(connections.delete(server)));
        (
            ui::quiet_button("trash", "Delete", move || deleting.set(true)),
            ui::confirm("Delete this connection?", loss, "Delete", deleting, delete),
        )
    });
    view! {
        <li class="card">
            <div class="row">
                {ui::avatar(&connection.name)} <div class="lines">
                    <h2 class="clip">{ui::name(&connection.name)}</h2>
                    <span class="clip muted small">{ui::name(&server.address())}</span>
                </div>
            </div>
            <div class="row wrap">
                {connection.simulated.then(|| ui::badge(Tone::Warning, "Simulated"))}
                {is_active.then(|| ui::badge(Tone::Info, "Used by the Endue screens"))}
                {(!is_endue).then(|| status::connection_badge(server))} {status::budget(server)}
            </div>
            {failure}
            {write.failure()}
            <div class="row wrap">
                {ui::link_button(route::href(&["console", &server.id()]), "console", "Open console")}{own}
                <span class="grow" />{edit}{delete}
            </div>
        </li>
    }
    .into_any()
}

fn import_form(connections: Connections) -> AnyView {
    // No draft is kept, since the text may hold secrets.
    let (pasted, remember, write, report) =
        (RwSignal::new(String::new()), RwSignal::new(false), Write::default(), RwSignal::new(Vec::new()));
    let submit = move || {
        let (servers, keep) = (import::parse(&pasted.read()), Keep::if_remembered(remember.get()));
        report.set(Vec::new());
        write.run(async move {
            let mut lines = Vec::new();
            for (name, parsed) in servers? {
                let is_known = |new: &Connection| {
                    untrack(|| connections.all())
                        .iter()
                        .any(|(_, old)| old.name == new.name && old.url == new.url)
                };
                lines.push(match parsed {
                    Ok((connection, _)) if is_known(&connection) => {
                        (Tone::Neutral, format!("{name}: already here, and left as it is."))
                    }
                    Ok((connection, secrets)) => {
                        let id = new_id();
                        secrets.store(&id, keep);
                        connections.save(&id, connection).await;
                        (Tone::Good, format!("{name}: added."))
                    }
                    Err(why) => (Tone::Warning, format!("{name}: skipped. {why}")),
                });
            }
            report.try_set(lines);
            Ok(())
        });
    };
    view! {
        <form class="stack" on:submit=ui::on_submit(submit)>
            <div class="json">
                <Field
                    label="Configuration"
                    value=pasted
                    hint="Paste the JSON that holds mcpServers, from another MCP client."
                    multiline=true
                    required=true
                />
            </div>
            {write.failure()}
            {ui::reactive(move || {
                report
                    .get()
                    .into_iter()
                    .map(|(tone, line)| ui::notice(tone, line, ()))
                    .collect_view()
                    .into_any()
            })}
            <div class="row wrap end">
                <div class="spread">{ui::checkbox("Remember secrets on this device", remember)}</div>
                {write.submit_button("Add servers")}
            </div>
        </form>
    }
    .into_any()
}
