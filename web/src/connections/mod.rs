//! Saved connections. History and drafts belong to a connection, so they outlast its credentials.

mod servers;

use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

use crate::account::Account;
use crate::storage::settings::{self, Keep};
use crate::storage::{Live, records};
pub use servers::{Sandbox, Servers};

/// The ids of the two connections that exist without being made.
pub const ENDUE: &str = "endue";
pub const SANDBOX: &str = "sandbox";

const PREFIX: &str = "connection/";
const ACTIVE: &str = "connection";

/// A connection as it is stored. It holds no secret.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Connection {
    pub name: String,
    #[serde(flatten)]
    pub service: Service,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "service", rename_all = "snake_case")]
pub enum Service {
    Endue { simulated: bool },
}

impl Connection {
    fn built_in(id: &str) -> Option<Self> {
        let (name, simulated) = match id {
            ENDUE => ("Endue", false),
            SANDBOX => ("Sandbox", true),
            _ => return None,
        };
        Some(Self { name: name.into(), service: Service::Endue { simulated } })
    }
}

#[derive(Clone, Copy)]
pub struct Connections {
    servers: StoredValue<Servers>,
    saved: Live<Connection>,
    active: RwSignal<Option<String>>,
    accounts: StoredValue<BTreeMap<String, Account>>,
    /// Accounts belong to this and not to a screen, so their runs go on after a switch.
    owner: StoredValue<Owner>,
}

impl Connections {
    pub fn new(servers: Servers) -> Self {
        Self {
            servers: StoredValue::new(servers),
            saved: Live::new(PREFIX.into()),
            active: RwSignal::new(settings::get(ACTIVE)),
            accounts: StoredValue::default(),
            owner: StoredValue::new(Owner::new()),
        }
    }

    pub fn has_sandbox(self) -> bool {
        self.servers.read_value().sandbox.is_some()
    }

    /// The account that this tab is using.
    pub fn active(self) -> Option<Account> {
        self.account(&self.active.get()?)
    }

    /// The account of an Endue connection, opened on first use.
    pub fn account(self, id: &str) -> Option<Account> {
        if let Some(account) = self.accounts.read_value().get(id) {
            return Some(*account);
        }
        let Connection { name, service: Service::Endue { simulated } } = self.find(id)?;
        let mut servers = self.servers.get_value();
        servers.sandbox = if simulated { Some(servers.sandbox?) } else { None };
        let account = self.owner.get_value().with(|| untrack(|| Account::open(id, name, servers)));
        self.accounts.write_value().insert(id.into(), account);
        Some(account)
    }

    /// Uses a connection in this tab, and in new tabs too if `keep` says so.
    pub fn activate(self, id: &str, keep: Keep) {
        settings::remove(ACTIVE);
        Keep::InTab.set(ACTIVE, id);
        keep.set(ACTIVE, id);
        if let Some(connection) = untrack(|| self.find(id)) {
            let key = format!("{PREFIX}{id}");
            spawn_local(async move { records::add(&key, &connection).await });
        }
        if self.active.read_untracked().as_deref() != Some(id) {
            self.active.set(Some(id.into()));
        }
    }

    /// Returns to the first screen.
    pub fn leave(self) {
        settings::remove(ACTIVE);
        self.active.set(None);
    }

    fn find(self, id: &str) -> Option<Connection> {
        Connection::built_in(id).or_else(|| self.saved.get(id))
    }
}
