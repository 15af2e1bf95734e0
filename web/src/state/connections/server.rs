//! The server at the other end of a saved connection: whether it is open, and its lists, calls and traffic.

use endue_core::mcp::{Elicitation, ElicitationAnswer, List};
use endue_core::{Masker, WebUrl};
use futures::channel::oneshot;
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::collections::VecDeque;

use super::{Connection, Connections, Secrets, Session};
use crate::platform::requests::Problem;
use crate::platform::{Json, text};
use crate::state::account::Account;
use crate::state::calls::Calls;
use crate::state::failure::Failure;
use crate::state::host::host;
use crate::state::oauth::SignIn;
use crate::state::traffic::Traffic;

#[derive(Clone, PartialEq)]
pub enum ConnectionStatus {
    Closed,
    Opening,
    Open,
    Failed(Failure),
}

/// Something that the server asks of the person: an elicitation's `params`, and where the answer goes.
pub struct Question {
    pub asked: Elicitation<Json>,
    pub answer: oneshot::Sender<ElicitationAnswer<Json>>,
}

/// A list once it has been asked for: `None` while it loads.
pub type Listed = Option<Result<Json, String>>;

#[derive(Clone, Copy)]
pub struct Server {
    id: StoredValue<String>,
    pub(super) connections: Connections,
    /// The settings that the session was opened with. It is closed when they change.
    pub(super) opened_with: StoredValue<Option<Connection>>,
    pub account: Option<Account>,
    session: StoredValue<Option<Session>, LocalStorage>,
    /// Counts openings and closings, so that an attempt can tell that it has been overtaken.
    epoch: StoredValue<usize>,
    lists: [RwSignal<Listed>; 4],
    pub status: RwSignal<ConnectionStatus>,
    pub traffic: Traffic,
    pub questions: RwSignal<VecDeque<Question>>,
    pub calls: Calls,
}

impl Server {
    pub(super) fn new(connections: Connections, id: &str, account: Option<Account>) -> Self {
        let server = Self {
            id: StoredValue::new(id.into()),
            connections,
            account,
            session: StoredValue::new_local(None),
            opened_with: StoredValue::new(None),
            epoch: StoredValue::new(0),
            lists: Default::default(),
            status: RwSignal::new(ConnectionStatus::Closed),
            traffic: account.map_or_else(Traffic::default, |account| account.traffic),
            questions: RwSignal::default(),
            calls: Default::default(),
        };
        server.follow_settings();
        account.into_iter().for_each(|account| server.follow_account(account));
        server
    }

    pub fn id(self) -> String {
        self.id.get_value()
    }

    pub fn connection(self) -> Option<Connection> {
        self.connections.find(&self.id())
    }

    pub fn address(self) -> String {
        self.connection().and_then(|connection| self.connections.address(&connection)).unwrap_or_default()
    }

    pub fn secrets(self) -> Secrets {
        match self.account {
            Some(account) => Secrets { key: account.api_key().unwrap_or_default(), ..Default::default() },
            None => Secrets::of(&self.id()).unwrap_or_default(),
        }
    }

    fn url(self) -> Option<WebUrl> {
        WebUrl::parse(&host(), &self.address())
    }

    /// Masks this connection's secrets, for what is copied or exported.
    pub fn masker(self) -> Masker<Json> {
        self.url().iter().flat_map(WebUrl::expose_keys_in_path).fold(self.secrets().masker(), Masker::with)
    }

    /// The address, unless it holds a secret.
    pub fn shareable_address(self) -> Option<String> {
        let is_plain = self.secrets().query.is_empty() && !self.url()?.may_hold_secret();
        is_plain.then(|| self.address())
    }

    pub fn session(self) -> Option<Session> {
        // Exayard's client is pinned to the company of the moment at which it is taken.
        let session = self.session.get_value()?;
        Some(Session {
            client: session.exayard.as_ref().map_or(session.client, |exayard| exayard.client()),
            ..session
        })
    }

    /// Whether it may be holding one of the browser's connections for the server's notifications.
    pub(super) fn is_listening(self) -> bool {
        self.account.is_none() && self.session.read_value().is_some()
    }

    pub fn open(self) {
        self.close();
        self.opened_with.set_value(untrack(|| self.connection()));
        self.connections.make_room_for(self);
        self.status.set(ConnectionStatus::Opening);
        let epoch = self.epoch.get_value();
        spawn_local(async move {
            let opened = self.connect().await;
            match opened {
                Ok((session, _)) if epoch != self.epoch.get_value() => self.end(session).await,
                Err(_) if epoch != self.epoch.get_value() => {}
                Ok((session, tools)) => {
                    self.session.set_value(Some(session));
                    self.listed(List::Tools).set(Some(Ok(tools)));
                    self.status.set(ConnectionStatus::Open);
                    [List::Prompts, List::Resources, List::ResourceTemplates]
                        .into_iter()
                        .for_each(|list| self.relist(list));
                }
                Err(failure) => self.status.set(ConnectionStatus::Failed(failure)),
            }
        });
    }

    pub fn close(self) {
        *self.epoch.write_value() += 1;
        self.opened_with.set_value(None);
        self.status.set(ConnectionStatus::Closed);
        self.questions.write().clear();
        self.lists.iter().for_each(|list| list.set(None));
        if let Some(session) = self.session.write_value().take() {
            spawn_local(self.end(session));
        }
    }

    pub(super) async fn end(self, session: Session) {
        // An account's clients are the other screens' too.
        if self.account.is_none() {
            session.client.close().await;
        }
    }

    pub fn listed(self, list: List) -> RwSignal<Listed> {
        let [tools, prompts, resources, templates] = self.lists;
        match list {
            List::Tools => tools,
            List::Prompts => prompts,
            List::Resources => resources,
            List::ResourceTemplates => templates,
        }
    }

    pub fn relist(self, list: List) {
        let (Some(session), epoch) = (self.session(), self.epoch.get_value()) else { return };
        spawn_local(async move {
            let items = session.list(list).await.map_err(|error| error.message.clone());
            if epoch == self.epoch.get_value() {
                self.listed(list).set(Some(items));
            }
        });
    }

    pub fn oauth(self) -> Result<SignIn, Failure> {
        let (secrets, client) = (
            self.secrets(),
            untrack(|| self.connection()).and_then(|connection| connection.oauth).unwrap_or_default(),
        );
        SignIn::new(
            &self.id(),
            &format!("{}{}", untrack(|| self.address()), secrets.query),
            self.traffic,
            &|config| {
                config.client_id = text::non_blank(&client.client_id);
                config.client_secret = text::non_blank(&secrets.client_secret);
                config.scope = text::non_blank(&client.scope);
                config.client_metadata_url = self.connections.config.read_value().client_metadata_url.clone();
            },
        )
    }

    pub fn sign_in(self) {
        self.close();
        self.status.set(ConnectionStatus::Opening);
        spawn_local(async move {
            if let Err(failure) = async { self.oauth()?.begin().await }.await {
                self.status.set(ConnectionStatus::Failed(failure));
            }
        });
    }

    pub async fn sign_out(self) -> Result<(), Problem> {
        self.close();
        Ok(self.oauth()?.sign_out().await?)
    }
}
