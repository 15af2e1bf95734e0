//! Saved connections. History and drafts belong to a connection, so they outlast its credentials.

mod calling;
mod catalog;
pub mod import;
mod link;
mod opening;
pub mod saved;
mod session;

use leptos::prelude::*;

use super::account::Account;
use super::servers::{Sandbox, Servers};
use crate::platform::requests::Problem;
use crate::platform::storage::settings::{self, Keep};
use crate::platform::storage::{self, Live, records};
use crate::platform::toast::toast;
pub use catalog::Item;
pub use link::{Link, Question, Standing};
pub use saved::{Connection, MASK, Secrets, Service};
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
    servers: StoredValue<Servers>,
    saved: Live<Connection>,
    active: RwSignal<Option<String>>,
    /// Those that have been used, the most recently opened last.
    links: RwSignal<Vec<Link>>,
    /// Links and accounts belong to this and not to a screen, so their work goes on after a switch.
    owner: StoredValue<Owner>,
}

impl Connections {
    pub fn new(servers: Servers) -> Self {
        Self {
            servers: StoredValue::new(servers),
            saved: Live::new(PREFIX.into()),
            active: RwSignal::new(settings::get(ACTIVE)),
            links: RwSignal::default(),
            owner: StoredValue::new(Owner::new()),
        }
    }

    pub fn is_loaded(self) -> bool {
        self.saved.loaded.get()
    }

    pub fn sandbox(self) -> Option<Sandbox> {
        self.servers.read_value().sandbox.clone()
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
        connection.address(&self.servers.read_value())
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
        self.link(id)?.account
    }

    /// A connection's link, made on first use. Making it sends nothing.
    pub fn link(self, id: &str) -> Option<Link> {
        let Connection { name, service, simulated, .. } = untrack(|| self.find(id))?;
        let known = self.links.read_untracked().iter().copied().find(|link| link.id() == id);
        known.or_else(|| {
            let mut servers = self.servers.get_value();
            servers.sandbox = servers.sandbox.filter(|_| simulated);
            let make =
                || Link::new(self, id, (service == Service::Endue).then(|| Account::open(id, name, servers)));
            let link = self.owner.get_value().with(|| untrack(make));
            self.links.write().push(link);
            Some(link)
        })
    }

    pub fn links(self) -> Vec<Link> {
        self.links.get()
    }

    /// Closes the idle link that was opened longest ago, if too many are open.
    fn make_room_for(self, link: Link) {
        let mut links = self.links.get_untracked();
        links.retain(|other| other.id() != link.id());
        let listening: Vec<_> = links.iter().filter(|other| other.is_listening()).collect();
        if link.account.is_none() && listening.len() >= MAX_LISTENING {
            listening.into_iter().find(|other| !other.calls.any_running()).inspect(|idle| idle.close());
        }
        links.push(link);
        self.links.set(links);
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

    /// Removes a connection, and all that is stored under its id.
    pub async fn delete(self, link: Link) {
        // Its tokens are revoked where the server can do that.
        link.sign_out().await.unwrap_or_else(|Problem { message, .. }| toast(message));
        storage::remove_connection(&link.id()).await;
    }
}
