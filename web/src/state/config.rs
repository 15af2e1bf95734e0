//! Where the services are, as the app's own server tells it in `/config.json`.

use gloo_net::http::Request;
use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::Deserialize;
use std::cell::RefCell;

use crate::platform::requests::Problem;

#[derive(Clone, PartialEq, Deserialize)]
pub struct AppConfig {
    pub endue: String,
    pub exayard: String,
    /// This app's OAuth client metadata document, where it is deployed with one.
    pub client_metadata_url: Option<String>,
    pub sandbox: Option<Sandbox>,
}

/// The simulated services and their ready credentials. Their ports change, so none of this is stored.
#[derive(Clone, PartialEq, Deserialize)]
pub struct Sandbox {
    pub endue: String,
    pub exayard: String,
    pub api_key: String,
    pub exayard_api_key: String,
    pub oauth: SandboxOAuth,
    pub identity: SandboxIdentity,
}

#[derive(Clone, PartialEq, Deserialize)]
pub struct SandboxOAuth {
    pub access_token: String,
}

#[derive(Clone, PartialEq, Deserialize)]
pub struct SandboxIdentity {
    pub did: String,
    pub key_id: String,
    pub private_jwk: serde_json::Value,
}

thread_local! {
    static STARTED_WITH: RefCell<Option<AppConfig>> = RefCell::default();
    static HAS_CHANGED: ArcRwSignal<bool> = ArcRwSignal::new(false);
}

impl AppConfig {
    pub async fn fetch() -> Result<Self, Problem> {
        let config = Self::read().await.map_err(|why| {
            format!(
                "The app's settings could not be read from /config.json ({why}). Check that its server \
                     is running."
            )
        })?;
        STARTED_WITH.set(Some(config.clone()));
        Ok(config)
    }

    /// Whether the app's server now gives other addresses than this page uses.
    pub fn has_changed() -> bool {
        HAS_CHANGED.with(Get::get)
    }

    /// A local server's sandbox moves to other ports when it is restarted.
    pub fn check_for_restart() {
        spawn_local(async {
            if let Ok(config) = Self::read().await
                && STARTED_WITH.with_borrow(|first| first.as_ref().is_some_and(|first| *first != config))
            {
                HAS_CHANGED.with(|has_changed| has_changed.set(true));
            }
        });
    }

    async fn read() -> Result<Self, gloo_net::Error> {
        Request::get("/config.json").send().await?.json().await
    }
}
