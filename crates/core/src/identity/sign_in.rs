//! DIDWba sign-in, as Endue's document gives it.

use std::cell::{Cell, RefCell};

use serde_json::json;
use sha2::{Digest, Sha256};

use super::{Identity, canonicalize};
use crate::auth::is_token;
use crate::host::Response;
use crate::http::{Fetched, challenge_parameter, limit_reset, retry_after};
use crate::time::{SingleFlight, iso_time, renewal_time};
use crate::{Credential, CredentialKind, Host, Json, LocalFuture, Millis, Refusal, Result, WebUrl, error};

const ROUTE: &str = "/api/v1/agent-registry/anp/auth";
const LONGEST_RATE_WAIT: Millis = 60_000;
const SIGN_IN_LEASE: Millis = 90_000;

impl Identity {
    /// The `Authorization` header that answers a challenge, naming the key by its whole id or by
    /// its fragment alone.
    pub async fn authorization(&self, nonce: &str, time: Millis, by_fragment: bool) -> Result<String> {
        if !is_token(nonce) || nonce.contains(['"', '\\']) {
            return Err(error!(InvalidResponse, "The sign-in challenge has a malformed nonce."));
        }
        let (did, timestamp) = (self.did.as_str(), iso_time(time));
        let method = if by_fragment { self.fragment.clone() } else { self.key_id() };
        let payload =
            json!({ "did": did, "nonce": nonce, "timestamp": timestamp, "verification_method": method });
        let signature = self.sign(&Sha256::digest(canonicalize(&payload)?)).await?;
        Ok(format!(
            r#"DIDWba did="{did}", nonce="{nonce}", timestamp="{timestamp}", verification_method="{method}", signature="{signature}""#
        ))
    }
}

/// An [`Identity`] as the credential for one Endue endpoint.
///
/// What it signs names no audience, so it signs only nonces from that endpoint's own origin, and
/// an identity serves one host only.
pub struct DidSignIn<H: Host> {
    host: H,
    identity: Identity,
    url: WebUrl,
    token: RefCell<Option<Token>>,
    /// Which form of the key id Endue wants is not documented. This is the one that worked.
    by_fragment: Cell<Option<bool>>,
    signing_in: SingleFlight,
}

struct Token {
    value: String,
    renew_at: Option<Millis>,
}

impl<H: Host> DidSignIn<H> {
    /// The sign-in for the MCP endpoint `url`. Nothing is sent yet.
    pub fn new(host: H, identity: Identity, url: &str) -> Result<Self> {
        let url = WebUrl::of_server(&host, url)?;
        let home = identity.home.get_or_init(|| url.host_name().into());
        if home != url.host_name() {
            return Err(error!(
                InvalidInput,
                "This identity signs in to {home}. Another server could pass {home}'s challenge off as its own \
                 and so act as this identity, so use a separate key there."
            ));
        }
        Ok(Self {
            url: url.with_path(ROUTE),
            host,
            identity,
            token: RefCell::default(),
            by_fragment: Cell::new(None),
            signing_in: SingleFlight::default(),
        })
    }

    fn current(&self) -> Option<String> {
        let now = self.host.now();
        let token = self.token.borrow();
        token
            .as_ref()
            .filter(|token| token.renew_at.is_none_or(|time| now < time))
            .map(|token| token.value.clone())
    }

    async fn sign_in(&self) -> Result<String> {
        let mut by_fragment = self.by_fragment.get().unwrap_or(false);
        let mut may_try_fragment = self.by_fragment.get().is_none();
        let mut may_wait = true;
        loop {
            let (reply, server_now) = self.attempt(by_fragment).await?;
            let status = reply.response.status();
            let now = self.host.now();
            let wait = retry_after(&self.host, &reply.response)
                .or(limit_reset(&reply.response, now))
                .unwrap_or(LONGEST_RATE_WAIT);
            match reply.document() {
                Ok(document) => {
                    self.by_fragment.set(Some(by_fragment));
                    return self.keep(&document.field("data").unwrap_or(document), server_now);
                }
                Err(_) if status == 401 && std::mem::take(&mut may_try_fragment) => by_fragment = true,
                Err(_) if status == 429 && wait <= LONGEST_RATE_WAIT && std::mem::take(&mut may_wait) => {
                    self.host.sleep(wait).await;
                }
                Err(mut error) if status == 429 => {
                    error.retry_after_ms = Some(wait);
                    return Err(error.advise("Endue allows five DID sign-ins a minute from one address."));
                }
                Err(error) if matches!(status, 401 | 403) => {
                    let (key_id, url) = (self.identity.key_id(), self.identity.did.document_url());
                    return Err(error.advise(&format!(
                        "The DID sign-in was refused. Check that {url} publishes this key as {key_id}, on a host that Endue allows."
                    )));
                }
                Err(error) => return Err(error.advise("The DID sign-in failed.")),
            }
        }
    }

    /// Answers a fresh challenge. Returns the last reply, and the time by the server's clock.
    async fn attempt(&self, by_fragment: bool) -> Result<(Fetched<H>, Millis)> {
        let challenge = Fetched::post(&self.host, &self.url, Json::object(), None).await?;
        // The timestamp has to be within five minutes of Endue's clock, whatever ours says.
        let server_now = challenge
            .response
            .header("date")
            .and_then(|date| self.host.parse_time(&date))
            .unwrap_or(self.host.now());
        let status = challenge.response.status();
        if status == 429 || status >= 500 {
            return Ok((challenge, server_now));
        }
        let header = challenge.response.header("www-authenticate");
        let Some(nonce) = header.and_then(|header| challenge_parameter(&header, "DIDWba", "nonce")) else {
            let mut error = error!(
                Unauthorized,
                "Endue sent no DIDWba challenge. Either it has not enabled DID sign-in, or CORS hides the \
                 WWW-Authenticate header from this page. Use an API key, or go through a relay."
            );
            error.status = Some(status);
            return Err(error);
        };
        let authorization = self.identity.authorization(&nonce, server_now, by_fragment).await?;
        let headers = H::Json::object().with_text("authorization", &authorization);
        Ok((Fetched::post(&self.host, &self.url, headers, None).await?, server_now))
    }

    fn keep(&self, reply: &H::Json, server_now: Millis) -> Result<String> {
        let value =
            reply.text("token").ok_or_else(|| error!(InvalidResponse, "The DID sign-in gave no token."))?;
        // If the expiry cannot be read, or seems past already, a 401 will tell.
        let lifetime = reply
            .field("expires_at")
            .and_then(|time| read_time(&self.host, &time.to_plain_text())?.checked_sub(server_now));
        let renew_at = lifetime.map(|lifetime| renewal_time(self.host.now(), lifetime));
        self.token.replace(Some(Token { value: value.clone(), renew_at }));
        Ok(value)
    }
}

/// ISO 8601, or seconds or milliseconds since the epoch.
fn read_time(host: &impl Host, text: &str) -> Option<Millis> {
    const EARLIEST_IN_MILLISECONDS: Millis = 100_000_000_000;
    match text.split('.').next()?.parse::<Millis>() {
        Ok(number) => Some(if number < EARLIEST_IN_MILLISECONDS { number * 1000 } else { number }),
        Err(_) => host.parse_time(text),
    }
}

impl<H: Host> Credential<H::Json> for DidSignIn<H> {
    fn kind(&self) -> CredentialKind {
        CredentialKind::Did
    }

    fn token(&self) -> LocalFuture<'_, Result<Option<String>>> {
        Box::pin(async move {
            if let Some(token) = self.current() {
                return Ok(Some(token));
            }
            let sign_in = async {
                match self.current() {
                    Some(token) => Ok(token),
                    None => self.sign_in().await,
                }
            };
            self.signing_in.run(&self.host, SIGN_IN_LEASE, sign_in).await.map(Some)
        })
    }

    fn on_unauthorized(&self, refusal: Refusal) -> LocalFuture<'_, Result<bool>> {
        self.token.borrow_mut().take_if(|token| Some(&token.value) == refusal.token.as_ref());
        Box::pin(async { Ok(true) })
    }

    fn is_revealed_by(&self, text: &H::Json) -> bool {
        self.identity.signer.is_revealed_by(&text.to_plain_text())
    }
}
