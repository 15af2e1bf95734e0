//! The token and revocation endpoints.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::record::{Record, Registration, Tokens};
use super::{Grant, OAuth};
use crate::host::Response;
use crate::http::{Fetched, is_success};
use crate::{Code, Host, Json, Masker, Millis, Result, error, time};

/// A form's body or a query, without the fields that are empty.
pub(super) fn form(fields: &[(&str, &str)]) -> String {
    let filled = fields.iter().filter(|(_, value)| !value.is_empty());
    form_urlencoded::Serializer::new(String::new()).extend_pairs(filled).finish()
}

impl<H: Host> OAuth<H> {
    /// Posts a form with the client's authentication. No secret comes back in the reply's text.
    async fn post_as(&self, client: &Registration, url: &str, fields: &[(&str, &str)]) -> Result<Fetched<H>> {
        let configured = self
            .0
            .config
            .client_secret
            .as_ref()
            .filter(|_| self.0.config.client_id.as_ref() == Some(&client.client_id));
        let secret = client.client_secret.as_ref().or(configured).map_or("", String::as_str);
        let mut headers = H::Json::object().with_text("content-type", "application/x-www-form-urlencoded");
        let mut all = fields.to_vec();
        match client.auth_method.as_str() {
            "client_secret_basic" => {
                let escape =
                    |text: &str| form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>();
                let pair = STANDARD.encode(format!("{}:{}", escape(&client.client_id), escape(secret)));
                headers = headers.with_text("authorization", &format!("Basic {pair}"));
            }
            "client_secret_post" => {
                all.extend([("client_id", client.client_id.as_str()), ("client_secret", secret)])
            }
            _ => all.push(("client_id", &client.client_id)),
        }
        let url = self.require_https(url, "endpoint")?;
        let mut reply = Fetched::post(&self.0.host, &url, headers, Some(&form(&all))).await?;
        if !is_success(reply.response.status()) {
            let sent = fields
                .iter()
                .filter(|(name, _)| matches!(*name, "code" | "code_verifier" | "refresh_token" | "token"));
            let masker =
                sent.fold(Masker::<H::Json>::default().with(secret), |masker, (_, value)| masker.with(value));
            reply.body = Json::string(&masker.json_or_text(&reply.body.to_plain_text()));
        }
        Ok(reply)
    }

    /// Trades a grant for tokens, and puts them in the record.
    pub(super) async fn request_tokens(
        &self,
        record: &mut Record,
        client: Registration,
        grant: &[(&str, &str)],
        scope: &str,
    ) -> Result<()> {
        let fields = [grant, &[("resource", &client.server.resource)]].concat();
        let reply = self.post_as(&client, &client.server.token_endpoint, &fields).await?;
        let document = reply.document().map_err(|mut error| {
            if reply.body.contains("invalid_client") && client.registered_for.is_some() {
                record.registration = None;
            }
            if matches!(error.status, Some(400 | 401)) {
                error.code = Code::Unauthorized;
            }
            error.advise("The authorization server gave no token.")
        })?;
        let is_bearer = document.text("token_type").is_none_or(|kind| kind.eq_ignore_ascii_case("bearer"));
        let access = document.text("access_token").filter(|_| is_bearer);
        let access = access
            .ok_or_else(|| error!(InvalidResponse, "The authorization server gave no bearer token."))?;
        let lifetime =
            document.field("expires_in").and_then(|seconds| seconds.to_plain_text().parse::<u32>().ok());
        // A server that does not rotate refresh tokens sends none back.
        let used_refresh =
            grant.iter().find(|(name, _)| *name == "refresh_token").map(|(_, token)| (*token).into());
        record.challenge = None;
        record.tokens = Some(Tokens {
            client,
            access,
            refresh: document.text("refresh_token").or(used_refresh),
            renew_at: lifetime
                .map(|seconds| time::renewal_time(self.0.host.now(), Millis::from(seconds) * 1000)),
            scope: scope.into(),
        });
        Ok(())
    }

    /// Replaces the access token `stale` without a person, unless another call or tab just has.
    /// Returns the token that now holds, or `None` if only a new sign-in can give one.
    pub(super) async fn renew(&self, stale: String) -> Result<Option<String>> {
        self.change(async move |oauth, record| {
            if let Some(Tokens { client, refresh, scope, .. }) =
                record.tokens.clone().filter(|tokens| tokens.access == stale)
            {
                let grant = match (&refresh, oauth.0.config.grant) {
                    (_, Grant::ClientCredentials) => {
                        [("grant_type", "client_credentials"), ("scope", &scope)]
                    }
                    (Some(refresh), _) => [("grant_type", "refresh_token"), ("refresh_token", refresh)],
                    (None, _) => return Ok(None),
                };
                match oauth.request_tokens(record, client, &grant, &scope).await {
                    Err(error) if error.code == Code::Unauthorized => record.tokens = None,
                    outcome => outcome?,
                }
            }
            Ok(record.tokens.as_ref().map(|tokens| tokens.access.clone()))
        })
        .await
    }

    /// Forgets the tokens, and has the authorization server revoke them if it can. They are
    /// forgotten even when this fails.
    pub async fn sign_out(&self) -> Result<()> {
        let tokens = self
            .change(async |_, record| {
                record.pending.clear();
                record.challenge = None;
                Ok(record.tokens.take())
            })
            .await?;
        let Some(Tokens { client, access, refresh, .. }) = tokens else { return Ok(()) };
        let Some(endpoint) = &client.server.revocation_endpoint else { return Ok(()) };
        let mut failure = None;
        for (hint, token) in
            refresh.iter().map(|token| ("refresh_token", token)).chain([("access_token", &access)])
        {
            let reply = self.post_as(&client, endpoint, &[("token", token), ("token_type_hint", hint)]).await;
            let outcome = reply.and_then(|reply| reply.check_status());
            // Many servers cannot revoke an access token, which soon expires anyway.
            if hint == "refresh_token" || refresh.is_none() {
                failure = outcome.err();
            }
        }
        let Some(cause) = failure else { return Ok(()) };
        let issuer = &client.server.issuer;
        Err(error!(Http, "You are signed out here, but {issuer} did not revoke the tokens.").caused_by(cause))
    }
}
