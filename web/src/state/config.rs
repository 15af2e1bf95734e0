//! Where the services are, as the app's own server tells it in `/config.json`.

use leptos::prelude::*;
use leptos::task::spawn_local;
use serde::Deserialize;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;

use crate::platform::describe;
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
    /// The settings with which this page started.
    static STARTED_WITH: ArcRwSignal<Option<String>> = ArcRwSignal::new(None);
    static HAVE_CHANGED: ArcRwSignal<bool> = ArcRwSignal::new(false);
}

impl AppConfig {
    /// Whether the app's server now gives other addresses than this page uses.
    pub fn have_changed() -> bool {
        HAVE_CHANGED.with(Get::get)
    }

    /// A local server's sandbox moves to other ports when it is restarted.
    pub fn check_for_restart() {
        spawn_local(async {
            if let Ok(text) = config_text().await
                && STARTED_WITH.with(GetUntracked::get_untracked).is_some_and(|first| first != text)
                && serde_json::from_str::<Self>(&text).is_ok()
            {
                HAVE_CHANGED.with(|have_changed| have_changed.set(true));
            }
        });
    }

    pub async fn fetch() -> Result<Self, Problem> {
        let text = config_text().await.map_err(|thrown| describe(&thrown));
        STARTED_WITH.with(|first| first.set(text.clone().ok()));
        let config = text.and_then(|text| serde_json::from_str(&text).map_err(|error| error.to_string()));
        config.map_err(|why| {
            format!(
                "The app's settings could not be read from /config.json ({why}). Check that its server is \
             running."
            )
            .into()
        })
    }
}

async fn config_text() -> Result<String, JsValue> {
    let response: web_sys::Response =
        JsFuture::from(window().fetch_with_str("/config.json")).await?.unchecked_into();
    Ok(JsFuture::from(response.text()?).await?.as_string().unwrap_or_default())
}
