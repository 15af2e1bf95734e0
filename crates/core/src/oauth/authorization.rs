//! A person's consent: the authorization request, and its callback.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use sha2::{Digest, Sha256};

use super::OAuth;
use super::discovery::Discovered;
use super::record::{Pending, Record};
use crate::host::random_id;
use crate::http::challenge_parameter;
use crate::{Host, Result, error};

/// How many sign-ins may wait for their callbacks at once, as in several tabs.
const MAX_PENDING: usize = 4;

impl<H: Host> OAuth<H> {
    /// Begins a sign-in, and returns the URL to send the person to.
    pub async fn begin(&self) -> Result<String> {
        let mut record = self.load().await?;
        if record.challenge.is_none() {
            record.challenge = self.fetch_challenge().await;
        }
        self.begin_at(self.discover(record.challenge.as_deref()).await?, record).await
    }

    pub(super) async fn begin_at(&self, found: Discovered<H::Json>, record: Record) -> Result<String> {
        let endpoint = found.server.authorization_endpoint.clone().ok_or_else(|| {
            error!(
                InvalidResponse,
                "The authorization server has no authorization_endpoint, so no person can sign in."
            )
        })?;
        if found.error_if_guessed.is_none()
            && found.supports("code_challenge_methods_supported", "S256") != Some(true)
        {
            return Err(error!(
                InvalidResponse,
                "The authorization server does not offer PKCE with S256, which MCP requires."
            ));
        }
        let mut scope = self.scope_for(&found, &record);
        if !scope.is_empty() && found.supports("scopes_supported", "offline_access") == Some(true) {
            scope = union([&scope, "offline_access"]);
        }
        let host = &self.0.host;
        let pending = Pending {
            client: self.client_for(&found, record.registration).await?,
            state: random_id(host),
            verifier: random_id(host) + &random_id(host),
            redirect_uri: self.redirect_uri()?.into(),
            scope,
        };

        let endpoint = endpoint.split('#').next().unwrap_or_default();
        let query = super::tokens::form(&[
            ("response_type", "code"),
            ("client_id", &pending.client.client_id),
            ("redirect_uri", &pending.redirect_uri),
            ("state", &pending.state),
            ("code_challenge", &URL_SAFE_NO_PAD.encode(Sha256::digest(&pending.verifier))),
            ("code_challenge_method", "S256"),
            ("resource", &found.server.resource),
            ("scope", &pending.scope),
        ]);
        self.change(async move |_, record| {
            record.registration = Some(pending.client.clone());
            record.pending.drain(..record.pending.len().saturating_sub(MAX_PENDING - 1));
            record.pending.push(pending);
            Ok(())
        })
        .await?;
        Ok(format!("{endpoint}{}{query}", if endpoint.contains('?') { '&' } else { '?' }))
    }

    /// What was asked for before, with what the server asks for now.
    pub(super) fn scope_for(&self, found: &Discovered<H::Json>, record: &Record) -> String {
        let challenged = record
            .challenge
            .as_deref()
            .and_then(|challenge| challenge_parameter(challenge, "Bearer", "scope"));
        let earlier =
            record.tokens.as_ref().filter(|tokens| tokens.client.server.issuer == found.server.issuer);
        let wanted = [earlier.map(|tokens| tokens.scope.clone()), self.0.config.scope.clone(), challenged];
        let scope = union(wanted.iter().flatten().map(String::as_str));
        if scope.is_empty() { found.scopes.join(" ") } else { scope }
    }

    /// Completes a sign-in from the address that the person came back with.
    ///
    /// Returns false, and sends nothing, if no sign-in is waiting for that address: it is no
    /// callback, or another server's, or its page was reloaded after it had been completed.
    pub async fn finish(&self, callback_url: &str) -> Result<bool> {
        let query =
            callback_url.split('#').next().and_then(|url| url.split_once('?')).map_or("", |(_, query)| query);
        let parameters: Vec<(String, String)> =
            form_urlencoded::parse(query.as_bytes()).into_owned().collect();
        if !parameters.iter().any(|(name, _)| name == "state") {
            return Ok(false);
        }
        self.change(async move |oauth, record| {
            let parameter =
                |name: &str| parameters.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str());
            let position =
                record.pending.iter().position(|pending| Some(pending.state.as_str()) == parameter("state"));
            let Some(pending) = position.map(|position| record.pending.remove(position)) else {
                return Ok(false);
            };
            // Forgotten before it is redeemed, so that a reload in between cannot redeem it twice.
            oauth.save(record).await?;

            let server = &pending.client.server;
            if parameter("iss")
                .map_or(server.authorization_response_iss_parameter_supported, |iss| iss != server.issuer)
            {
                return Err(error!(
                    Unauthorized,
                    "The callback does not come from {} (`iss`). Sign in again.", server.issuer
                ));
            }
            let Some(code) = parameter("code").filter(|_| parameter("error").is_none()) else {
                let reason = parameter("error_description")
                    .or(parameter("error"))
                    .unwrap_or("the callback has no code");
                return Err(error!(Unauthorized, "The sign-in was not completed: {reason}"));
            };
            let grant = [
                ("grant_type", "authorization_code"),
                ("code", code),
                ("code_verifier", &pending.verifier),
                ("redirect_uri", &pending.redirect_uri),
            ];
            oauth.request_tokens(record, pending.client.clone(), &grant, &pending.scope).await?;
            oauth.0.uses_since_consent.set(0);
            Ok(true)
        })
        .await
    }
}

/// The scopes in any of `lists`, each once.
pub(super) fn union<'a>(lists: impl IntoIterator<Item = &'a str>) -> String {
    let mut scopes = Vec::new();
    for scope in lists.into_iter().flat_map(str::split_whitespace) {
        if !scopes.contains(&scope) {
            scopes.push(scope);
        }
    }
    scopes.join(" ")
}
