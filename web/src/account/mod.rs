//! An Endue connection in use: up to three credentials at once, and the choice among them.

mod door;
mod gate;
mod key;
mod oauth;
mod screen;

use endue_core::endue::{Access, Endue, Input, Spec, Tool};
use endue_core::{CallOptions, Code, Error, Host, Json as _};
use endue_fetch::Fetch;
use leptos::prelude::*;
use serde_json::Value;
use std::rc::Rc;

use crate::connections::{Sandbox, Servers, Traffic};
use crate::identity::OwnIdentity;
use crate::messages::Threads;
use crate::ui::{Load, Problem};
pub use door::Door;
pub use gate::{gate, locked};
pub use key::key_form;
pub use screen::screen;

pub type Json = <Fetch as Host>::Json;
pub type Client = Endue<Fetch>;

/// Every request goes through the relay on the app's own origin.
pub fn host() -> Fetch {
    Fetch::default().via_relay("/relay").watched(Rc::new(|_, _, outcome| {
        if outcome.is_err() {
            Servers::check_for_restart();
        }
    }))
}

impl From<Error> for Problem {
    fn from(error: Error) -> Self {
        let result = error.result.clone().filter(|_| error.code == Code::InvalidResponse);
        Self { message: error.message.clone(), outcome_unknown: error.outcome_unknown, result }
    }
}

/// The most characters that a tool takes in one of its inputs.
pub fn max_characters<T: Tool>(input: &str) -> Option<usize> {
    T::SPEC.limit(input, "maxLength").map(|limit| limit as usize)
}

struct Place {
    id: String,
    name: String,
    url: String,
    client_metadata_url: Option<String>,
    sandbox: Option<Sandbox>,
}

#[derive(Clone, Copy)]
pub struct Account {
    place: StoredValue<Place>,
    key: Door,
    oauth: Door,
    /// Why the last OAuth sign-in failed, after the page came back from it.
    oauth_failure: RwSignal<Option<String>>,
    oauth_restored: RwSignal<bool>,
    pub traffic: Traffic,
    pub identity: OwnIdentity,
    pub threads: Threads,
}

impl Account {
    /// Connects to the sandbox if `servers` has one, and to Endue otherwise.
    pub fn open(id: &str, name: String, servers: Servers) -> Self {
        let Servers { endue, client_metadata_url, sandbox, .. } = servers;
        let url = sandbox.as_ref().map_or(endue, |sandbox| sandbox.endue.clone());
        let traffic = Traffic::default();
        let account = Self {
            traffic,
            identity: OwnIdentity::open(id, &url, sandbox.as_ref(), Door::new(traffic)),
            place: StoredValue::new(Place { id: id.into(), name, url, client_metadata_url, sandbox }),
            key: Door::new(traffic),
            oauth: Door::new(traffic),
            oauth_failure: RwSignal::new(None),
            oauth_restored: RwSignal::new(false),
            threads: Threads::open(id),
        };
        key::follow(account);
        oauth::restore(account);
        account.threads.keep_running(account);
        account
    }

    /// The id of the saved connection, under which its data is stored.
    pub fn id(self) -> String {
        self.place.read_value().id.clone()
    }

    pub fn name(self) -> String {
        self.place.read_value().name.clone()
    }

    pub fn url(self) -> String {
        self.place.read_value().url.clone()
    }

    pub fn is_simulated(self) -> bool {
        self.place.read_value().sandbox.is_some()
    }

    /// Whether the stored credentials have all been read.
    pub fn is_restored(self) -> bool {
        self.oauth_restored.get() && self.identity.is_loaded()
    }

    pub fn can(self, access: Access) -> bool {
        self.door(access).has_credential()
    }

    /// Has the current effect run again whenever one of the credentials is set or removed.
    pub fn track_credentials(self) {
        self.doors().iter().for_each(|door| _ = door.has_credential());
    }

    /// Stops all that this tab is doing with the account's credentials.
    pub fn close(self) {
        self.doors().iter().for_each(|door| door.set(None));
    }

    fn doors(self) -> [Door; 3] {
        [self.key, self.oauth, self.identity.door]
    }

    fn door(self, access: Access) -> Door {
        match access {
            Access::Key(_) if self.key.has_credential() => self.key,
            Access::Key(_) | Access::OAuth => self.oauth,
            Access::Did => self.identity.door,
        }
    }

    pub async fn connect(self, access: Access) -> Result<Client, Error> {
        let missing =
            || Error::new(Code::Unauthorized, "You are not signed in for this. Sign in under Account.");
        untrack(|| self.door(access)).client(self.url()).ok_or_else(missing)?.await
    }

    pub async fn client(self, access: Access) -> Result<Client, Problem> {
        Ok(self.connect(access).await?)
    }

    /// Calls a tool with the credential that it needs.
    pub async fn call<T: Tool + Input<T, Json>>(self, input: T) -> Result<T::Output<Value>, Problem> {
        self.call_with(T::SPEC.access, input).await
    }

    pub async fn call_with<T: Tool + Input<T, Json>>(
        self,
        access: Access,
        input: T,
    ) -> Result<T::Output<Value>, Problem> {
        self.call_spec(access, T::SPEC, input.into_arguments()).await.map(From::from)
    }

    /// Reads from a tool, and again whenever a signal that `input` uses changes.
    pub fn load<T>(self, input: impl Fn() -> T + 'static) -> Load<T::Output<Value>>
    where
        T: Tool + Input<T, Json> + 'static,
        T::Output<Value>: Clone + PartialEq + Send + Sync,
    {
        Load::new(move || self.call(input()))
    }

    async fn call_spec(self, access: Access, spec: &'static Spec, arguments: Json) -> Result<Value, Problem> {
        let client = self.client(access).await?;
        Ok(client.call_spec(spec, arguments, &CallOptions::default()).await?.convert())
    }
}
