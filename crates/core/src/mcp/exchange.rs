//! One HTTP exchange: its headers, its place in the rate limit, and its credential.

use super::recovery::{RecoveryCounts, failed_sign_in};
use super::request::Outgoing;
use super::session::Session;
use super::{Call, Client, Effect, WaitReason};
use crate::auth::is_token;
use crate::host::{Request, Response};
use crate::http::{is_success, limit_reset};
use crate::time::Permit;
use crate::{Auth, CredentialKind, Host, Json, KeyHeader, LocalFuture, Millis, Reach, Result, error};

impl<H: Host> Client<H> {
    /// Returns a response with a 2xx status.
    pub(super) fn exchange<'a>(
        &'a self,
        call: &'a Call<'a, H::Json>,
        session: Option<&'a Session<H::Json>>,
        method: &'static str,
        body: Option<&'a Outgoing<H::Json>>,
    ) -> LocalFuture<'a, Result<H::Response>> {
        Box::pin(async move {
            let mut request = self.prepare(call, session, method, body)?;
            let mut recoveries = RecoveryCounts::default();
            loop {
                let permits = self.pace(call).await?;
                let token = self.token(call).await?;
                if let Some(journal) = call.journal {
                    call.timer.stop();
                    request.write_id =
                        journal.sending().await.map_err(|error| error.with_reach(Reach::NotSent))?;
                }
                let now = self.shared.host.now();
                permits.into_iter().flatten().for_each(|permit| permit.spend(now));
                let response = self.send(call, &mut request, token.as_deref(), body).await?;
                if is_success(response.status()) {
                    return Ok(response);
                }
                self.recover_from_status(call, &mut request, response, token, &mut recoveries).await?;
            }
        })
    }

    fn prepare(
        &self,
        call: &Call<'_, H::Json>,
        session: Option<&Session<H::Json>>,
        method: &'static str,
        body: Option<&Outgoing<H::Json>>,
    ) -> Result<Request<H::Json>> {
        let mut headers = H::Json::object();
        let own = body.map_or(&call.headers, |body| &body.headers);
        for (name, value) in self.shared.config.headers.iter().chain(own) {
            headers.insert(&Json::string(name), Json::string(value));
        }
        if let Some((name, value)) = self.scope.as_deref() {
            headers.set(name, Json::string(value));
        }
        if let Some(session) = session {
            headers.set("mcp-protocol-version", Json::string(session.revision.as_str()));
            headers = headers.with_some("mcp-session-id", session.id.as_deref().map(Json::string));
        }
        let text = match body {
            Some(body) => {
                headers.set("content-type", Json::string("application/json"));
                Some(body.message.stringify().ok_or_else(|| {
                    error!(InvalidInput, "The arguments cannot be written as JSON. Look for a cycle.")
                })?)
            }
            None => None,
        };
        let accept =
            if method == "GET" { "text/event-stream" } else { "application/json, text/event-stream" };
        Ok(Request {
            method,
            url: self.url().clone(),
            headers: headers.with_text("accept", accept),
            body: text,
            is_write: call.effect == Effect::Write,
            write_id: None,
        })
    }

    /// Waits for room under the tool's own limit and the connection's.
    async fn pace<'a>(&'a self, call: &Call<'a, H::Json>) -> Result<[Option<Permit<'a>>; 2]> {
        call.timer.stop();
        let on_wait = |wait| self.announce_wait(call, WaitReason::Pacing, wait);
        let mut permits = [None, None];
        for (permit, pacer) in permits.iter_mut().zip(call.quota.into_iter().chain([&self.shared.pacer])) {
            *permit = Some(
                pacer
                    .admit(&self.shared.host, call.options.priority, call.timer.queue_timeout(), &on_wait)
                    .await?,
            );
        }
        Ok(permits)
    }

    pub(super) fn announce_wait(&self, call: &Call<'_, H::Json>, reason: WaitReason, wait: Millis) {
        self.trace_wait(reason, wait);
        if let Some(on_wait) = &call.options.on_wait {
            on_wait(wait);
        }
    }

    async fn token(&self, call: &Call<'_, H::Json>) -> Result<Option<String>> {
        let token = match &self.shared.config.auth {
            Auth::None => None,
            Auth::ApiKey(key) => Some(key.expose().into()),
            Auth::Credential(credential) => {
                self.time_sign_in(call);
                credential.token().await.map_err(failed_sign_in)?
            }
        };
        if token.as_deref().is_some_and(|token| !is_token(token)) {
            return Err(error!(InvalidInput, "The token is empty, or is not plain ASCII without spaces."));
        }
        self.shared.last_token.replace(token.clone());
        Ok(token)
    }

    /// OAuth may be waiting for a person, so only other credentials run against the timer.
    pub(super) fn time_sign_in(&self, call: &Call<'_, H::Json>) {
        match self.credential_kind() {
            Some(CredentialKind::OAuth) => call.timer.stop(),
            _ => call.timer.start(self.shared.host.now()),
        }
    }

    async fn send(
        &self,
        call: &Call<'_, H::Json>,
        request: &mut Request<H::Json>,
        token: Option<&str>,
        body: Option<&Outgoing<H::Json>>,
    ) -> Result<H::Response> {
        match (token, &self.shared.config.auth) {
            (None, _) => {}
            (Some(token), Auth::ApiKey(key)) if key.header == KeyHeader::XApiKey => {
                request.headers.set("x-api-key", Json::string(token));
            }
            (Some(token), _) => {
                request.headers.set("authorization", Json::string(&format!("Bearer {token}")))
            }
        }
        let host = &self.shared.host;
        let sent_at = host.now();
        let exchange = self.trace_request(request, body.map(|body| &body.message));
        call.timer.start(sent_at);
        call.in_flight.set(true);
        let outcome = host.send(request).await;
        self.trace_response(exchange, sent_at, &outcome);
        let response = outcome?;

        // Others may be using the same key, so the server's count beats ours.
        if let Some(rate) = self.rate_limit()
            && call.quota.is_none()
            && response.header("x-ratelimit-remaining").as_deref() == Some("0")
            && let Some(reset) = limit_reset(&response, host.now()).filter(|reset| *reset <= rate.window_ms)
        {
            self.shared.pacer.hold_until(host.now() + reset);
        }
        Ok(response)
    }
}
