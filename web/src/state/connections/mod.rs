//! Saved connections. History and drafts belong to a connection, so they outlast its credentials.

mod calling;
mod catalog;
mod following;
pub mod import;
mod opening;
pub mod saved;
mod server;
mod session;

use leptos::prelude::*;

use super::account::Account;
use super::config::{AppConfig, Sandbox};
use crate::platform::requests::Problem;
use crate::platform::storage::settings::{self, Keep};
use crate::platform::storage::{Watched, records};
use crate::platform::toast::toast;
pub use catalog::Item;
pub use saved::{Connection, Secrets, Service};
pub use server::{ConnectionStatus, Question, Server};
pub use session::Session;

/// The ids of the two connections that exist without being made.
pub const ENDUE: &str = "endue";
pub const SANDBOX: &str = "sandbox";

const PREFIX: &str = "connection/";
const ACTIVE: &str = "connection";
const LAST_IN_CONSOLE: &str = "console";
/// Each holds one of the browser's six connections for its server's notifications.
const MAX_LISTENING: usize = 3;

#[derive(Clone, Copy)]
pub struct Connections {
    config: StoredValue<AppConfig>,
    saved: Watched<Connection>,
    active: RwSignal<Option<String>>,
    /// Those that have been used, the most recently opened last.
    servers: RwSignal<Vec<Server>>,
    /// Servers and accounts belong to this and not to a screen, so their work goes on after a switch.
    owner: StoredValue<Owner>,
}

impl Connections {
    pub fn new(config: AppConfig) -> Self {
        Self {
            config: StoredValue::new(config),
            saved: Watched::new(PREFIX.into()),
            active: RwSignal::new(settings::get(ACTIVE)),
            servers: RwSignal::default(),
            owner: StoredValue::new(Owner::new()),
        }
    }

    pub fn is_loaded(self) -> bool {
        self.saved.loaded.get()
    }

    pub fn sandbox(self) -> Option<Sandbox> {
        self.config.read_value().sandbox.clone()
    }

    /// Every connection by its id: the built-in ones, and then the others as they were made.
    pub fn all(self) -> Vec<(String, Connection)> {
        let saved = self.saved.records.read();
        let ids = [ENDUE, SANDBOX]
            .into_iter()
            .chain(saved.iter().map(|(id, _)| id.as_str()).filter(|id| Connection::built_in(id).is_none()));
        ids.filter_map(|id| Some((id.to_owned(), self.find(id)?))).collect()
    }

    pub fn find(self, id: &str) -> Option<Connection> {
        Connection::built_in(id)
            .or_else(|| self.saved.get(id))
            .filter(|connection| self.address(connection).is_some())
    }

    fn address(self, connection: &Connection) -> Option<String> {
        connection.address(&self.config.read_value())
    }

    /// The id of the Endue connection that this tab's Endue screens use.
    pub fn active(self) -> Option<String> {
        self.active.get().filter(|id| self.find(id).is_some())
    }

    /// The connection that the console opens with.
    pub fn last_in_console(self) -> Option<String> {
        settings::get(LAST_IN_CONSOLE).filter(|id| self.find(id).is_some()).or(self.active())
    }

    pub fn note_in_console(self, id: &str) {
        settings::set(LAST_IN_CONSOLE, id);
    }

    /// The account of an Endue connection.
    pub fn account(self, id: &str) -> Option<Account> {
        self.server(id)?.account
    }

    /// The server of a connection, made on first use. Making it sends nothing.
    pub fn server(self, id: &str) -> Option<Server> {
        let Connection { name, service, simulated, .. } = untrack(|| self.find(id))?;
        let known = self.servers.read_untracked().iter().copied().find(|server| server.id() == id);
        known.or_else(|| {
            let mut config = self.config.get_value();
            config.sandbox = config.sandbox.filter(|_| simulated);
            let make = || {
                Server::new(self, id, (service == Service::Endue).then(|| Account::open(id, name, config)))
            };
            let server = self.owner.get_value().with(|| untrack(make));
            self.servers.write().push(server);
            Some(server)
        })
    }

    pub fn servers(self) -> Vec<Server> {
        self.servers.get()
    }

    /// Closes the idle server that was opened longest ago, if too many are open.
    fn make_room_for(self, server: Server) {
        let mut servers = self.servers.get_untracked();
        servers.retain(|other| other.id() != server.id());
        let listening: Vec<_> = servers.iter().filter(|other| other.is_listening()).collect();
        if server.account.is_none() && listening.len() >= MAX_LISTENING {
            listening.into_iter().find(|other| !other.calls.any_running()).inspect(|idle| idle.close());
        }
        servers.push(server);
        self.servers.set(servers);
    }

    /// Uses an Endue connection in this tab, and in new tabs too if `keep` says so.
    pub fn activate(self, id: &str, keep: Keep) {
        settings::remove(ACTIVE);
        Keep::InTab.set(ACTIVE, id);
        keep.set(ACTIVE, id);
        self.active.set(Some(id.into()));
    }

    /// Returns to the first screen.
    pub fn leave(self) {
        settings::remove(ACTIVE);
        self.active.set(None);
    }

    pub async fn save(self, id: &str, connection: Connection) {
        records::put(&format!("{PREFIX}{id}"), &connection).await;
        // The next screen needs it before the database's notice comes round.
        self.saved.reread(id).await;
    }

    /// Removes a connection, and every record and setting that has its id as the second part of its key.
    pub async fn delete(self, server: Server) {
        // Its tokens are revoked where the server can do that.
        server.sign_out().await.unwrap_or_else(|Problem { message, .. }| toast(message));
        let id = server.id();
        let prefixes: Vec<_> = records::kinds().await.iter().map(|kind| format!("{kind}/{id}")).collect();
        records::remove(&prefixes).await;
        settings::remove_where(&|key| key.split('/').nth(1) == Some(&id));
    }
}
