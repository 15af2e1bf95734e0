//! An Endue connection in use, with its credentials, its identity and its messages.

mod key;
mod oauth;

use endue_core::endue::results::AgentList;
use endue_core::endue::tools::ListAgents;
use endue_core::endue::{Access, Endue, Input, Spec, Tool};
use endue_core::{CallOptions, Json as _};
use endue_fetch::Fetch;
use leptos::prelude::*;
use serde_json::Value;

use super::config::{AppConfig, Sandbox};
use super::credentials::Credentials;
use super::identity::OwnIdentity;
use super::messages::Threads;
use super::traffic::Traffic;
use crate::platform::Json;
use crate::platform::requests::{Load, Problem};

/// The most characters that a tool takes in one of its inputs.
pub fn max_characters<T: Tool>(input: &str) -> Option<usize> {
    T::SPEC.limit(input, "maxLength").map(|limit| limit as usize)
}

struct Profile {
    id: String,
    name: String,
    url: String,
    client_metadata_url: Option<String>,
    sandbox: Option<Sandbox>,
}

#[derive(Clone, Copy)]
pub struct Account {
    profile: StoredValue<Profile>,
    pub credentials: Credentials,
    /// Why the last OAuth sign-in failed, after the page came back from it.
    pub oauth_failure: RwSignal<Option<String>>,
    oauth_restored: RwSignal<bool>,
    pub traffic: Traffic,
    pub identity: OwnIdentity,
    pub threads: Threads,
}

impl Account {
    /// Connects to the sandbox if `config` has one, and to Endue otherwise.
    pub fn open(id: &str, name: String, config: AppConfig) -> Self {
        let AppConfig { endue, client_metadata_url, sandbox, .. } = config;
        let url = sandbox.as_ref().map_or(endue, |sandbox| sandbox.endue.clone());
        let traffic = Traffic::default();
        let credentials = Credentials::new(&url, traffic);
        let account = Self {
            traffic,
            identity: OwnIdentity::open(id, &url, sandbox.as_ref(), credentials.did),
            profile: StoredValue::new(Profile { id: id.into(), name, url, client_metadata_url, sandbox }),
            credentials,
            oauth_failure: RwSignal::new(None),
            oauth_restored: RwSignal::new(false),
            threads: Threads::open(id, credentials),
        };
        key::follow(account);
        oauth::restore(account);
        account.threads.keep_running();
        account
    }

    /// The id of the saved connection, under which its data is stored.
    pub fn id(self) -> String {
        self.profile.read_value().id.clone()
    }

    pub fn name(self) -> String {
        self.profile.read_value().name.clone()
    }

    pub fn url(self) -> String {
        self.profile.read_value().url.clone()
    }

    pub fn is_simulated(self) -> bool {
        self.profile.read_value().sandbox.is_some()
    }

    /// Whether the stored credentials have all been read.
    pub fn is_restored(self) -> bool {
        self.oauth_restored.get() && self.identity.is_loaded()
    }

    pub fn can(self, access: Access) -> bool {
        self.credentials.can(access)
    }

    pub async fn client(self, access: Access) -> Result<Endue<Fetch>, Problem> {
        Ok(self.credentials.connect(access).await?)
    }

    /// Calls a tool with the credential that it needs.
    pub async fn call<T: Tool + Input<T, Json>>(self, input: T) -> Result<T::Output<Value>, Problem> {
        self.call_with(T::SPEC.access, input).await
    }

    async fn call_with<T: Tool + Input<T, Json>>(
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

    /// The agents that the OAuth sign-in sees. A key may see fewer, or none.
    pub fn owners_agents(self) -> Load<AgentList> {
        Load::new(move || self.call_with(Access::OAuth, ListAgents {}))
    }

    async fn call_spec(self, access: Access, spec: &'static Spec, arguments: Json) -> Result<Value, Problem> {
        let client = self.client(access).await?;
        Ok(client.call_spec(spec, arguments, &CallOptions::default()).await?.convert())
    }
}
