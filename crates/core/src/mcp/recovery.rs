//! Responses by which a server says that it did not act: redirects, 429s and refused credentials.
//! Any request may be sent again after one of these, a write too.

use super::{Call, Client, WaitReason};
use crate::host::{Request, Response};
use crate::http::{failure, limit_reset, retry_after};
use crate::time::format_duration;
use crate::{
    Auth, Code, CredentialKind, Error, Host, LocalFuture, Millis, Reach, Refusal, Result, WebUrl, error,
};

const MAX_REDIRECTS: u32 = 5;
const MAX_REFUSALS: u32 = 3;
const MAX_RATE_LIMITS: u32 = 5;

/// What one exchange has met so far.
#[derive(Default)]
pub(super) struct RecoveryCounts {
    redirects: u32,
    refusals: u32,
    rate_limits: u32,
    waited: Millis,
}

impl<H: Host> Client<H> {
    /// Makes `request` ready to be sent again, or fails with what `response` means.
    #[inline(never)]
    pub(super) fn recover_from_status<'a>(
        &'a self,
        call: &'a Call<'a, H::Json>,
        request: &'a mut Request<H::Json>,
        response: H::Response,
        token: Option<String>,
        so_far: &'a mut RecoveryCounts,
    ) -> LocalFuture<'a, Result<()>> {
        Box::pin(async move {
            let status = response.status();
            // A body that never ends must not hide that the status leaves the outcome open.
            call.in_flight.set(status >= 400 && Reach::of_status(status) == Reach::MayHaveRun);
            if status == 0 || (300..400).contains(&status) {
                so_far.redirects += 1;
                request.url = self.redirect(&request.url, &response, so_far.redirects)?;
                return Ok(());
            }
            if let Some(journal) = call.journal.filter(|_| matches!(status, 401 | 429)) {
                journal.refused().await.map_err(|error| error.with_reach(Reach::Refused))?;
            }
            let challenge = response.header("www-authenticate");
            let limit_wait = (status == 429).then(|| self.limit_wait(call, &response, so_far.rate_limits));
            let mut error = failure(&self.shared.host, response).await;

            if let Some(wait) = limit_wait {
                so_far.rate_limits += 1;
                so_far.waited += wait;
                if so_far.rate_limits > MAX_RATE_LIMITS || so_far.waited > call.timer.timeout() {
                    error.retry_after_ms = Some(wait);
                    return Err(error.advise(&format!(
                        "The request did not run. Try again in {}.",
                        format_duration(wait)
                    )));
                }
                call.timer.stop();
                self.announce_wait(call, WaitReason::RetryAfter, wait);
                self.shared.host.sleep(wait).await;
                return Ok(());
            }
            let refusal = Refusal { status, challenge, token, earlier_refusals: so_far.refusals };
            // Ending a session is not worth a sign-in.
            if request.method == "DELETE" || !self.renew_credential(call, refusal).await? {
                return Err(self.explain_refusal(error));
            }
            self.trace_retry(&error, 0);
            so_far.refusals += 1;
            Ok(())
        })
    }

    /// The next URL, if the redirect keeps the request intact and on the same origin.
    fn redirect(&self, from: &WebUrl, response: &H::Response, hops: u32) -> Result<WebUrl> {
        let status = response.status();
        let target = response.header("location").and_then(|location| from.join(&self.shared.host, &location));
        let keeps_request = matches!(status, 307 | 308);
        let mut error = match target {
            Some(target) if target.origin() != from.origin() => {
                error!(
                    Http,
                    "The server redirects to {}, where the credential must not follow.",
                    target.origin()
                )
            }
            Some(target) if keeps_request && hops <= MAX_REDIRECTS => return Ok(target),
            _ => error!(Http, "The server answered with a redirect that cannot be followed."),
        };
        error.status = (status != 0).then_some(status);
        // The other redirects can mean "done, now look here".
        error.reach = if keeps_request { Reach::Refused } else { Reach::MayHaveRun };
        Err(error.advise("Connect to the final URL instead, if you trust it."))
    }

    /// How long a 429 asks for. If it is about the whole connection, other calls wait too.
    fn limit_wait(&self, call: &Call<'_, H::Json>, response: &H::Response, earlier: u32) -> Millis {
        let now = self.shared.host.now();
        let window = self.rate_limit().map(|rate| rate.window_ms);
        let wait = retry_after(&self.shared.host, response).or_else(|| limit_reset(response, now)).or(window);
        let wait = wait.unwrap_or(1_000 << earlier);
        if window.is_some_and(|window| wait <= window) {
            call.quota.unwrap_or(&self.shared.pacer).hold_until(now + wait);
        }
        wait
    }

    /// Lets the credential react to a refusal, and says whether to send the request again.
    async fn renew_credential(&self, call: &Call<'_, H::Json>, refusal: Refusal) -> Result<bool> {
        let Auth::Credential(credential) = &self.shared.config.auth else { return Ok(false) };
        let is_oauth = credential.kind() == CredentialKind::OAuth;
        let concerns_credential = refusal.status == 401 || (refusal.status == 403 && is_oauth);
        if !concerns_credential || refusal.earlier_refusals >= if is_oauth { MAX_REFUSALS } else { 1 } {
            return Ok(false);
        }
        self.time_sign_in(call);
        credential.on_unauthorized(refusal).await.map_err(failed_sign_in)
    }

    fn explain_refusal(&self, error: Error) -> Error {
        match (error.code, &self.shared.config.auth) {
            (Code::Unauthorized, Auth::None) => {
                error.advise("Connect with an API key, or sign in with OAuth.")
            }
            (Code::Unauthorized, Auth::ApiKey(_)) => {
                error.advise("The API key was refused.").advise(self.shared.service.key_advice)
            }
            (Code::Unauthorized, Auth::Credential(_)) => {
                error.advise("The token was refused. Sign in again.")
            }
            _ => error,
        }
    }
}

/// What another server said during a sign-in must not pass for the MCP server's own answer.
pub(super) fn failed_sign_in(mut error: Error) -> Error {
    if matches!(error.code, Code::Http | Code::Rpc | Code::InvalidResponse) && !error.is_transient() {
        error.code = Code::Unauthorized;
        error.status = None;
    }
    // However far the sign-in's request got, the call's own is not with the server.
    error.with_reach(Reach::NotSent)
}
