//! When to refresh, and when to ask a person again.

use super::authorization::union;
use super::{Grant, OAuth};
use crate::http::challenge_parameter;
use crate::{Credential, CredentialKind, Host, LocalFuture, Masker, Millis, Refusal, Result, error};

/// How long a person may take over a consent page before another call opens a new one.
const CONSENT_LEASE: Millis = 600_000;

impl<H: Host> Credential<H::Json> for OAuth<H> {
    fn kind(&self) -> CredentialKind {
        CredentialKind::OAuth
    }

    fn token(&self) -> LocalFuture<'_, Result<Option<String>>> {
        Box::pin(async move {
            let uses = &self.0.uses_since_consent;
            uses.set(uses.get().saturating_add(1));
            let Some(tokens) = self.load().await?.tokens else { return Ok(None) };
            if tokens.renew_at.is_none_or(|time| self.0.host.now() < time) {
                return Ok(Some(tokens.access));
            }
            // A token that cannot be renewed may well hold for a little longer. If not, a 401 follows.
            Ok(self.renew(tokens.access.clone()).await.ok().flatten().or(Some(tokens.access)))
        })
    }

    fn on_unauthorized(&self, refusal: Refusal) -> LocalFuture<'_, Result<bool>> {
        Box::pin(self.0.signing_in.run(&self.0.host, CONSENT_LEASE, self.handle_refusal(refusal)))
    }

    fn is_revealed_by(&self, text: &H::Json) -> bool {
        Masker::default()
            .with(self.0.config.client_secret.as_deref().unwrap_or_default())
            .is_revealed_by(text)
    }
}

impl<H: Host> OAuth<H> {
    async fn handle_refusal(&self, refusal: Refusal) -> Result<bool> {
        let parameter = |name| {
            refusal.challenge.as_deref().and_then(|header| challenge_parameter(header, "Bearer", name))
        };
        let lacks_scope = parameter("error").as_deref() == Some("insufficient_scope");
        if refusal.status == 403 && !lacks_scope {
            return Ok(false);
        }
        if let Some(tokens) = self.load().await?.tokens {
            if Some(&tokens.access) != refusal.token.as_ref() {
                return Ok(true);
            }
            if lacks_scope
                && union([&tokens.scope, parameter("scope").as_deref().unwrap_or_default()]) == tokens.scope
            {
                // It was asked for and not granted. Asking again would only annoy.
                return Ok(false);
            }
            if !lacks_scope && refusal.earlier_refusals == 0 && self.renew(tokens.access).await?.is_some() {
                return Ok(true);
            }
        }

        let mut record = self.load().await?;
        record.challenge = refusal.challenge.clone();
        let found = self.discover(refusal.challenge.as_deref()).await?;
        let is_same_issuer =
            record.tokens.as_ref().is_some_and(|tokens| tokens.client.server.issuer == found.server.issuer);
        if !lacks_scope && is_same_issuer && self.0.uses_since_consent.get() <= refusal.earlier_refusals + 1 {
            // A brand-new token was refused. Another would be too, and a page would redirect for ever.
            return Ok(false);
        }

        if self.0.config.grant == Grant::ClientCredentials {
            let scope = self.scope_for(&found, &record);
            let client = self.client_for(&found, record.registration).await?;
            self.change(async move |oauth, record| {
                record.registration = Some(client.clone());
                oauth
                    .request_tokens(
                        record,
                        client,
                        &[("grant_type", "client_credentials"), ("scope", &scope)],
                        &scope,
                    )
                    .await
            })
            .await?;
            self.0.uses_since_consent.set(0);
            return Ok(true);
        }

        let Some(authorize) = &self.0.config.authorize else {
            self.change(async move |_, stored| {
                stored.challenge = refusal.challenge;
                Ok(())
            })
            .await?;
            return Err(found.error_if_guessed.unwrap_or_else(|| match lacks_scope {
                true => error!(
                    Forbidden,
                    "This needs more permissions than were granted. Sign in again to grant them."
                ),
                false => error!(Unauthorized, "The server asks for an OAuth sign-in. Sign in first."),
            }));
        };
        let Some(callback_url) = authorize(self.begin_at(found, record).await?).await? else {
            return Err(error!(
                Unauthorized,
                "The sign-in has not been completed yet. Connect again once it has."
            ));
        };
        // The callback's own page may have completed it already.
        if self.finish(&callback_url).await?
            || self.load().await?.tokens.is_some_and(|new| Some(new.access) != refusal.token)
        {
            return Ok(true);
        }
        Err(error!(
            Unauthorized,
            "The callback's `state` belongs to no sign-in that was begun here. Sign in again."
        ))
    }
}
