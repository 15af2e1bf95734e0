//! What is stored for one MCP server. It is one value, so that no reader sees half a change.

use futures_channel::oneshot;
use serde::{Deserialize, Serialize};

use super::OAuth;

use crate::{Host, Millis, Result, error};

const VERSION: u32 = 1;
/// Longer than a change can take, which is at most one request.
const CHANGE_LEASE: Millis = 45_000;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Record {
    version: u32,
    /// The client that was last used, kept so that it is not registered again.
    pub registration: Option<Registration>,
    pub tokens: Option<Tokens>,
    /// Sign-ins that wait for their callback, oldest first.
    pub pending: Vec<Pending>,
    /// The server's last challenge, which the next sign-in has to meet.
    pub challenge: Option<String>,
}

/// An authorization server, as discovery found it.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Server {
    pub issuer: String,
    pub authorization_endpoint: Option<String>,
    pub token_endpoint: String,
    pub revocation_endpoint: Option<String>,
    pub authorization_response_iss_parameter_supported: bool,
    /// The MCP server's name for itself, sent as the resource indicator.
    pub resource: String,
}

/// A client at one authorization server, and at no other.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Registration {
    pub server: Server,
    pub client_id: String,
    /// Only a secret that registration issued. A configured one stays in the configuration.
    pub client_secret: Option<String>,
    pub auth_method: String,
    /// Set if the client registered itself, which holds for this redirect URI alone.
    pub registered_for: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Tokens {
    pub client: Registration,
    pub access: String,
    pub refresh: Option<String>,
    pub renew_at: Option<Millis>,
    /// The scopes that were asked for.
    pub scope: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Pending {
    pub client: Registration,
    pub state: String,
    pub verifier: String,
    pub redirect_uri: String,
    pub scope: String,
}

impl<H: Host> OAuth<H> {
    fn key(&self) -> String {
        format!("endue-client:oauth:{}", self.0.url.expose_without_query())
    }

    pub(super) async fn load(&self) -> Result<Record> {
        let stored = self.0.config.storage.get(&self.key()).await?;
        let stored =
            stored.and_then(|text| serde_json::from_str::<serde_json::Value>(&text).ok()).unwrap_or_default();
        if stored.get("version").and_then(serde_json::Value::as_u64) > Some(VERSION.into()) {
            return Err(error!(
                Internal,
                "The stored sign-in is from a newer version of endue-client. Update to read it."
            ));
        }
        // All that a damaged record costs is one more sign-in.
        Ok(Record::deserialize(stored).unwrap_or_default())
    }

    pub(super) async fn save(&self, record: &mut Record) -> Result<()> {
        record.version = VERSION;
        let text =
            serde_json::to_string(record).map_err(|cause| error!(Internal, "{cause}").caused_by(cause))?;
        self.0.config.storage.set(&self.key(), Some(&text)).await
    }

    /// Runs `change` on the record with every other call and tab kept out.
    ///
    /// It runs to its end even if the caller gives up: a refresh that was dropped half-way would
    /// lose the only valid refresh token.
    pub(super) async fn change<T: 'static>(
        &self,
        change: impl AsyncFnOnce(&Self, &mut Record) -> Result<T> + 'static,
    ) -> Result<T> {
        let (sender, receiver) = oneshot::channel();
        let oauth = self.clone();
        self.0.host.spawn(Box::pin(async move {
            let outcome = async {
                let _slot = oauth.0.changing.acquire(&oauth.0.host, CHANGE_LEASE, &|| ()).await;
                let key = oauth.key();
                let _lock = oauth.0.config.storage.lock(&key).await?;
                let mut record = oauth.load().await?;
                let outcome = change(&oauth, &mut record).await;
                oauth.save(&mut record).await?;
                outcome
            };
            let _ = sender.send(outcome.await);
        }));
        receiver.await.map_err(|cause| {
            error!(Internal, "The host dropped a change to the stored sign-in.").caused_by(cause)
        })?
    }
}
