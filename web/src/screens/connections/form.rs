//! Adding or editing a connection.

use endue_core::{ApiKey, KeyHeader, Revision};
use leptos::prelude::*;

use crate::platform::new_id;
use crate::platform::route::{self, Route};
use crate::platform::storage::settings::Keep;
use crate::state::connections::saved::{OAuthClient, parse_headers, split_address};
use crate::state::connections::{Connection, Connections, Secrets, Server, Service};
use crate::ui::{self, Field, Page, Problem, Write, text};

const KINDS: [(&str, &str); 4] = [
    ("", "Any MCP server"),
    ("exayard", "Exayard"),
    ("sandbox", "Exayard sandbox"),
    ("endue", "Another Endue account"),
];

/// What is typed. None of it is kept as a draft, since much of it is secret.
#[derive(Clone, Copy, Default)]
struct Typed {
    kind: RwSignal<String>,
    name: RwSignal<String>,
    address: RwSignal<String>,
    revision: RwSignal<String>,
    company: RwSignal<String>,
    /// "oauth", or empty for a key or nothing.
    sign_in: RwSignal<String>,
    key: RwSignal<String>,
    headers: RwSignal<String>,
    client_id: RwSignal<String>,
    client_secret: RwSignal<String>,
    scope: RwSignal<String>,
    remember: RwSignal<bool>,
}

impl Typed {
    fn fill(self, id: &str, connection: Connection, secrets: Secrets) {
        let kind = match (connection.service, connection.simulated) {
            (Service::Other, _) => "",
            (Service::Exayard, false) => "exayard",
            (Service::Exayard, true) => "sandbox",
            (Service::Endue, _) => "endue",
        };
        let sign_in = if connection.oauth.is_some() { "oauth" } else { "" };
        let OAuthClient { client_id, scope } = connection.oauth.unwrap_or_default();
        let headers: Vec<_> =
            secrets.headers.iter().map(|(name, value)| format!("{name}: {value}")).collect();
        for (field, value) in [
            (self.kind, kind.into()),
            (self.name, connection.name),
            (self.address, connection.url + &secrets.query),
            (self.revision, connection.revision),
            (self.company, connection.company),
            (self.sign_in, sign_in.into()),
            (self.key, secrets.key),
            (self.headers, headers.join("\n")),
            (self.client_id, client_id),
            (self.client_secret, secrets.client_secret),
            (self.scope, scope),
        ] {
            field.set(value);
        }
        self.remember.set(Secrets::are_remembered(id));
    }

    fn read(self) -> Result<(Connection, Secrets), Problem> {
        let value = |field: RwSignal<String>| field.get_untracked().trim().to_owned();
        let (mut connection, mut secrets) =
            (Connection::new(&value(self.name), Service::Exayard), Secrets::default());
        match value(self.kind).as_str() {
            "endue" => return Ok((Connection { service: Service::Endue, ..connection }, secrets)),
            "" => {
                (connection.url, secrets.query) = split_address(&value(self.address))?;
                (connection.service, connection.revision) = (Service::Other, value(self.revision));
                secrets.headers = parse_headers(&value(self.headers))?;
            }
            kind => (connection.simulated, connection.company) = (kind == "sandbox", value(self.company)),
        }
        if value(self.sign_in) == "oauth" {
            connection.oauth =
                Some(OAuthClient { client_id: value(self.client_id), scope: value(self.scope) });
            secrets.client_secret = value(self.client_secret);
        } else if connection.service == Service::Exayard || !value(self.key).is_empty() {
            secrets.key = ApiKey::new(&value(self.key), KeyHeader::Bearer)?.expose().into();
        }
        connection.has_secrets = !secrets.is_empty();
        Ok((connection, secrets))
    }
}

pub fn screen(connections: Connections, editing: Option<Server>) -> AnyView {
    let (typed, write) = (Typed::default(), Write::default());
    let before = editing.and_then(|server| Some((server.connection()?, server.secrets())));
    if let Some((server, (connection, secrets))) = editing.zip(before.clone()) {
        typed.fill(&server.id(), connection, secrets);
    }
    let before = StoredValue::new(before);
    let save = move || {
        let (read, keep) = (typed.read(), Keep::if_remembered(typed.remember.get()));
        let moved =
            before.get_value().zip(read.as_ref().ok()).is_some_and(|((old, old_secrets), (new, secrets))| {
                old.origin() != new.origin() && secrets.shares_one_with(&old_secrets)
            });
        if moved {
            before.set_value(None);
        }
        write.run(async move {
            let (connection, secrets) = read?;
            if moved {
                return Err("The address now leads to another server, which would get the old one's key or \
                     headers. Change them, or save again if that is meant."
                    .into());
            }
            let (id, is_endue) =
                (editing.map_or_else(new_id, Server::id), connection.service == Service::Endue);
            secrets.store(&id, keep);
            connections.save(&id, connection).await;
            editing.inspect(|server| server.close());
            if is_endue {
                Route::to(&["account"]).go();
                connections.activate(&id, Keep::InTab);
            } else {
                Route::to(&["console", &id]).go();
            }
            Ok(())
        });
    };
    let choose = move |kind: String| {
        let label = |kind: &str| {
            KINDS
                .iter()
                .find(|(value, _)| *value == kind && !kind.is_empty() && kind != "endue")
                .map_or("", |(_, label)| label)
        };
        if typed.name.get() == label(&typed.kind.read()) {
            typed.name.set(label(&kind).into());
        }
        let sandbox = connections.sandbox().filter(|_| kind == "sandbox");
        typed.key.set(sandbox.map(|sandbox| sandbox.exayard_api_key).unwrap_or_default());
        typed.kind.set(kind);
    };
    let kinds: Vec<_> =
        KINDS.into_iter().filter(|(kind, _)| *kind != "sandbox" || connections.sandbox().is_some()).collect();
    view! {
        <Page
            title=if editing.is_some() { "Edit connection" } else { "Add a connection" }
            back=("All connections", route::href(&["connections"]))
            narrow=true
        >
            <form class="stack" on:submit=ui::on_submit(save)>
                <div class="columns">
                    {editing.is_none().then(|| labelled_select("Service", &kinds, typed.kind, choose))}
                    <Field label="Name" value=typed.name required=true prose=true />
                </div>
                {ui::reactive(move || fields(typed, &typed.kind.read()))}
                {write.failure()}
                <div class="row end">{write.submit_button("Save and connect")}</div>
            </form>
        </Page>
    }
    .into_any()
}

fn labelled_select(
    label: &'static str,
    options: &[(&str, &str)],
    chosen: RwSignal<String>,
    change: impl Fn(String) + 'static,
) -> AnyView {
    let options =
        Signal::stored(options.iter().map(|(value, label)| (value.to_string(), label.to_string())).collect());
    view! {
        <div class="field">
            <span class="label" aria-hidden="true">
                {label}
            </span>
            {ui::select(label, options, chosen.into(), change)}
        </div>
    }
    .into_any()
}

fn fields(typed: Typed, kind: &str) -> AnyView {
    let is_exayard = !kind.is_empty();
    let server = match kind {
        "endue" => return ui::aside("It gets its own sign-ins and history. You will set those up next."),
        "" => {
            let revisions =
                Revision::ALL.iter().skip(1).rev().map(|revision| (revision.as_str(), revision.as_str()));
            let revisions: Vec<_> = std::iter::once(("", "Automatic")).chain(revisions).collect();
            view! {
                <div class="columns">
                    <Field label="Address" value=typed.address placeholder="https://…/mcp" required=true />
                    {labelled_select(
                        "Protocol revision",
                        &revisions,
                        typed.revision,
                        move |date| typed.revision.set(date),
                    )}
                </div>
                <Field
                    label="Headers"
                    value=typed.headers
                    hint="Optional. One to a line, as Name: value. They are treated as secrets."
                    multiline=true
                />
            }
            .into_any()
        }
        _ => {
            let hint = if kind == "sandbox" {
                "The sandbox has org_northside and org_harbor."
            } else {
                "Its id, such as org_…. A key that belongs to one company needs none."
            };
            view! { <Field label="Company" value=typed.company hint=hint /> }.into_any()
        }
    };
    let credential = ui::reactive(move || match text::non_blank(&typed.sign_in.read()) {
        None => {
            let hint = if is_exayard {
                "It begins with exa_live_ or ak_. A registered app's token works too."
            } else {
                "Optional. It is sent as a bearer token."
            };
            view! { <Field label="API key" value=typed.key hint=hint secret=true /> }.into_any()
        }
        Some(_) => view! {
            <p class="muted">
                "The app registers itself with the server. Fill these in only if the service gave you a \
                 client of your own."
            </p>
            <div class="columns">
                <Field label="Client id" value=typed.client_id />
                <Field label="Client secret" value=typed.client_secret secret=true />
                <Field label="Scopes" value=typed.scope placeholder="All that it offers" />
            </div>
        }
        .into_any(),
    });
    let ways = ui::tabs("Sign-in", &[("", "Key"), ("oauth", "OAuth")], typed.sign_in.into(), move |way| {
        typed.sign_in.set(way.into())
    });
    (server, ways, credential, ui::checkbox("Remember secrets on this device", typed.remember)).into_any()
}
