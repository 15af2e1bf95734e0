//! Getting a client id: a configured one, a metadata document's address, or a new registration.

use serde_json::json;

use super::OAuth;
use super::discovery::Discovered;
use super::record::Registration;
use crate::http::Fetched;
use crate::{Host, Json, Result, Setting, WebUrl, error};

const AUTH_METHODS: &str = "token_endpoint_auth_methods_supported";

impl<H: Host> OAuth<H> {
    pub(super) async fn client_for(
        &self,
        found: &Discovered<H::Json>,
        known: Option<Registration>,
    ) -> Result<Registration> {
        let config = &self.0.config;
        let issuer = &found.server.issuer;
        let unregistered = |client_id: &String, has_secret| Registration {
            server: found.server.clone(),
            client_id: client_id.clone(),
            client_secret: None,
            auth_method: auth_method(found, has_secret).into(),
            registered_for: None,
        };
        if let Some(client_id) = &config.client_id {
            let used_with =
                known.filter(|known| known.client_id == *client_id).map(|known| known.server.issuer);
            let owner = config
                .first_issuer
                .get_or_init(|| config.issuer.clone().or(used_with).unwrap_or(issuer.clone()));
            if owner != issuer {
                return Err(error!(
                    Unauthorized,
                    "The server signs in through {issuer}, but this client id belongs to {owner}. Register a \
                     client there, and name its issuer."
                )
                .concerning(Setting::Issuer));
            }
            return Ok(unregistered(client_id, config.client_secret.is_some()));
        }
        let takes_documents = found.metadata.flag("client_id_metadata_document_supported") == Some(true);
        if let Some(url) = config.client_metadata_url.as_ref().filter(|_| takes_documents) {
            return Ok(unregistered(url, false));
        }
        match known
            .filter(|known| known.server.issuer == *issuer && known.registered_for == config.redirect_uri)
        {
            Some(known) => Ok(Registration { server: found.server.clone(), ..known }),
            None => self.register(found).await.map_err(|error| match found.error_if_guessed.clone() {
                Some(not_offered) => not_offered.caused_by(error),
                None => error,
            }),
        }
    }

    async fn register(&self, found: &Discovered<H::Json>) -> Result<Registration> {
        let endpoint = found.metadata.text("registration_endpoint").ok_or_else(|| {
            error!(
                Unauthorized,
                "{} lets no client register itself. Give the client id of one.", found.server.issuer
            )
            .concerning(Setting::ClientId)
        })?;
        let redirect_uri = self.redirect_uri()?;
        let wanted_method = auth_method(found, found.supports(AUTH_METHODS, "none") == Some(false));
        let is_web_app =
            WebUrl::parse(&self.0.host, redirect_uri).is_some_and(|url| url.is_https() && !url.is_loopback());
        let request = json!({
            "client_name": self.0.config.client_name,
            "redirect_uris": [redirect_uri],
            "application_type": if is_web_app { "web" } else { "native" },
            "grant_types": ["authorization_code", "refresh_token"],
            "response_types": ["code"],
            "token_endpoint_auth_method": wanted_method,
        });
        let headers = H::Json::object().with_text("content-type", "application/json");
        let endpoint = self.require_https(&endpoint, "registration_endpoint")?;
        let reply =
            Fetched::post(&self.0.host, &endpoint, headers, Some(&request.to_string())).await?.document();
        let reply = reply.map_err(|error| {
            error
                .advise("The client could not register. Give the client id of one that has.")
                .concerning(Setting::ClientId)
        })?;
        let client_secret = reply.text("client_secret");
        Ok(Registration {
            server: found.server.clone(),
            client_id: reply
                .text("client_id")
                .ok_or_else(|| error!(InvalidResponse, "Registration gave no client_id."))?,
            auth_method: reply
                .text("token_endpoint_auth_method")
                .unwrap_or_else(|| auth_method(found, client_secret.is_some()).into()),
            client_secret,
            registered_for: Some(redirect_uri.into()),
        })
    }

    pub(super) fn redirect_uri(&self) -> Result<&str> {
        let missing = || {
            error!(InvalidInput, "OAuth sign-in needs a redirect URI, to which the person comes back.")
                .concerning(Setting::RedirectUri)
        };
        self.0.config.redirect_uri.as_deref().ok_or_else(missing)
    }
}

fn auth_method<J: Json>(found: &Discovered<J>, has_secret: bool) -> &'static str {
    let mut with_secret = ["client_secret_basic", "client_secret_post"].into_iter().filter(|_| has_secret);
    with_secret.find(|method| found.supports(AUTH_METHODS, method) != Some(false)).unwrap_or("none")
}
