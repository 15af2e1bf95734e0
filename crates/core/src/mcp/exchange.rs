//! One HTTP exchange, sent again only where the server says that it did not act on it.

use super::request::Outgoing;
use super::session::Session;
use super::{Call, Client, Effect};
use crate::auth::is_token;
use crate::host::{Request, Response};
use crate::http::{failure, is_success, limit_reset, origin, retry_after, web_url};
use crate::time::spoken;
use crate::{
    Auth, Code, CredentialKind, Error, Host, Json, KeyHeader, LocalFuture, Millis, Refusal, Result, error,
};

const MAX_REDIRECTS: u32 = 5;
const MAX_REFUSALS: u32 = 3;
const MAX_RATE_LIMITS: u32 = 5;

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
            let host = &self.0.host;
            let mut request = self.prepare(call, session, method, body)?;
            let (mut redirects, mut refusals, mut rate_limits, mut waited) = (0, 0, 0, 0);
            loop {
                self.pace(call).await?;
                let token = self.token(call).await?;
                let response = self.send(call, &mut request, token.as_deref(), body).await?;
                let status = response.status();
                if is_success(status) {
                    return Ok(response);
                }
                call.in_flight.set(false);

                if status == 0 || (300..400).contains(&status) {
                    redirects += 1;
                    request.url = self.redirect(&request.url, &response, redirects)?;
                    continue;
                }
                let challenge = response.header("www-authenticate");
                let limit_wait = (status == 429).then(|| self.limit_wait(call, &response, rate_limits));
                // A body that never ends must not hide that a 5xx leaves the outcome open.
                call.in_flight.set(status >= 500);
                let mut error = failure(host, response).await;

                if let Some(wait) = limit_wait {
                    rate_limits += 1;
                    waited += wait;
                    if rate_limits > MAX_RATE_LIMITS || waited > call.timer.timeout() {
                        error.retry_after_ms = Some(wait);
                        return Err(
                            error.advise(&format!("The request did not run. Try again in {}.", spoken(wait)))
                        );
                    }
                    call.timer.stop();
                    self.announce_wait(call, "retry_after", wait);
                    host.sleep(wait).await;
                    continue;
                }
                let refusal = Refusal { status, challenge, token, earlier_refusals: refusals };
                // Ending a session is not worth a sign-in.
                if method == "DELETE" || !self.recover(call, refusal).await? {
                    return Err(self.explain_refusal(error));
                }
                self.trace_retry(&error, 0);
                refusals += 1;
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
        for (name, value) in self.0.config.headers.iter().chain(own) {
            headers.insert(&Json::string(name), Json::string(value));
        }
        if let Some((name, value)) = self.1.as_deref() {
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
            url: self.url().into(),
            headers: headers.with_text("accept", accept),
            body: text,
            is_write: call.effect == Effect::Write,
        })
    }

    async fn pace(&self, call: &Call<'_, H::Json>) -> Result<()> {
        call.timer.stop();
        let on_wait = |wait| self.announce_wait(call, "pacing", wait);
        let mut permits = [None, None];
        for (permit, pacer) in permits.iter_mut().zip(call.quota.into_iter().chain([&self.0.pacer])) {
            *permit = Some(
                pacer.admit(&self.0.host, call.options.priority, call.timer.patience(), &on_wait).await?,
            );
        }
        let now = self.0.host.now();
        permits.into_iter().flatten().for_each(|permit| permit.spend(now));
        Ok(())
    }

    fn announce_wait(&self, call: &Call<'_, H::Json>, reason: &str, wait: Millis) {
        self.trace_wait(reason, wait);
        if let Some(on_wait) = &call.options.on_wait {
            on_wait(wait);
        }
    }

    async fn token(&self, call: &Call<'_, H::Json>) -> Result<Option<String>> {
        let token = match &self.0.config.auth {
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
        self.0.last_token.replace(token.clone());
        Ok(token)
    }

    /// OAuth may be waiting for a person, so only other credentials run against the timer.
    fn time_sign_in(&self, call: &Call<'_, H::Json>) {
        match self.credential_kind() {
            Some(CredentialKind::OAuth) => call.timer.stop(),
            _ => call.timer.start(self.0.host.now()),
        }
    }

    async fn send(
        &self,
        call: &Call<'_, H::Json>,
        request: &mut Request<H::Json>,
        token: Option<&str>,
        body: Option<&Outgoing<H::Json>>,
    ) -> Result<H::Response> {
        match (token, &self.0.config.auth) {
            (None, _) => {}
            (Some(token), Auth::ApiKey(key)) if key.header == KeyHeader::XApiKey => {
                request.headers.set("x-api-key", Json::string(token));
            }
            (Some(token), _) => {
                request.headers.set("authorization", Json::string(&["Bearer ", token].concat()))
            }
        }
        let host = &self.0.host;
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
            self.0.pacer.hold_until(host.now() + reset);
        }
        Ok(response)
    }

    /// The next URL, if the redirect keeps the request intact and on the same origin.
    fn redirect(&self, from: &str, response: &H::Response, hops: u32) -> Result<String> {
        let status = response.status();
        let target =
            response.header("location").and_then(|location| web_url(&self.0.host, &location, Some(from)));
        let keeps_request = matches!(status, 307 | 308);
        let mut error = match target {
            Some(target) if origin(&target) != origin(from) => {
                error!(
                    Http,
                    "The server redirects to {}, where the credential must not follow.",
                    origin(&target)
                )
            }
            Some(target) if keeps_request && hops <= MAX_REDIRECTS => return Ok(target),
            _ => error!(Http, "The server answered with a redirect that cannot be followed."),
        };
        error.status = (status != 0).then_some(status);
        error.outcome_unknown = !keeps_request;
        Err(error.advise("Connect to the final URL instead, if you trust it."))
    }

    /// How long a 429 asks for. If it is about the whole connection, other calls wait too.
    fn limit_wait(&self, call: &Call<'_, H::Json>, response: &H::Response, earlier: u32) -> Millis {
        let now = self.0.host.now();
        let window = self.rate_limit().map(|rate| rate.window_ms);
        let wait = retry_after(&self.0.host, response).or_else(|| limit_reset(response, now)).or(window);
        let wait = wait.unwrap_or(1_000 << earlier);
        if window.is_some_and(|window| wait <= window) {
            call.quota.unwrap_or(&self.0.pacer).hold_until(now + wait);
        }
        wait
    }

    /// Lets the credential react to a refusal, and says whether to send the request again.
    async fn recover(&self, call: &Call<'_, H::Json>, refusal: Refusal) -> Result<bool> {
        let Auth::Credential(credential) = &self.0.config.auth else { return Ok(false) };
        let is_oauth = credential.kind() == CredentialKind::OAuth;
        let concerns_credential = refusal.status == 401 || (refusal.status == 403 && is_oauth);
        if !concerns_credential || refusal.earlier_refusals >= if is_oauth { MAX_REFUSALS } else { 1 } {
            return Ok(false);
        }
        self.time_sign_in(call);
        credential.on_unauthorized(refusal).await.map_err(failed_sign_in)
    }

    fn explain_refusal(&self, error: Error) -> Error {
        match (error.code, &self.0.config.auth) {
            (Code::Unauthorized, Auth::None) => {
                error.advise("Connect with an API key, or sign in with OAuth.")
            }
            (Code::Unauthorized, Auth::ApiKey(_)) => {
                error.advise("The API key was refused.").advise(self.0.service.key_advice)
            }
            (Code::Unauthorized, Auth::Credential(_)) => {
                error.advise("The token was refused. Sign in again.")
            }
            _ => error,
        }
    }
}

/// What another server said during a sign-in must not pass for the MCP server's own answer.
fn failed_sign_in(mut error: Error) -> Error {
    if matches!(error.code, Code::Http | Code::Rpc | Code::InvalidResponse) && !error.is_transient() {
        error.code = Code::Unauthorized;
        error.status = None;
    }
    error
}
