//! Finding an MCP server's authorization server (RFC 9728, RFC 8414 and OpenID discovery).

use super::OAuth;
use super::record::Server;
use crate::http::{Fetched, challenge_parameter};
use crate::json::FromJson;
use crate::{Code, Error, Host, Json, Result, WebUrl, error};

const NOT_OFFERED: &str = "This server offers no OAuth sign-in.";

/// Whether `error` says that the server has no OAuth at all.
pub fn is_not_offered(error: &Error) -> bool {
    error.message.starts_with(NOT_OFFERED)
}

/// All that discovery learns.
pub(super) struct Discovered<J> {
    pub server: Server,
    /// The authorization server's metadata.
    pub metadata: J,
    /// The scopes that the MCP server lists.
    pub scopes: Vec<String>,
    /// What to report if nothing was published, and the endpoints of 2025-03-26 are only a guess.
    pub error_if_guessed: Option<Error>,
}

impl<J: Json> Discovered<J> {
    pub fn supports(&self, list: &'static str, value: &str) -> Option<bool> {
        self.metadata.field(list).map(|list| list.items().any(|item| item.to_plain_text() == value))
    }
}

/// The documents that were tried in vain.
#[derive(Default)]
struct Attempts {
    failures: Vec<String>,
    /// A fault that may pass, after which nothing can be concluded.
    fault: Option<Error>,
}

impl Attempts {
    fn note(&mut self, url: &WebUrl, error: Error) {
        let reason = error.status.map_or_else(|| error.message.clone(), |status| format!("HTTP {status}"));
        self.failures.push(format!("{url} ({})", reason.trim_end_matches('.')));
        if error.is_transient() || matches!(error.code, Code::Timeout | Code::RateLimited) {
            self.fault = Some(error);
        }
    }

    fn conclude(&self, conclusion: &str) -> Error {
        let error = match &self.fault {
            Some(fault) => {
                Error::new(fault.code, "OAuth discovery could not be completed.").caused_by(fault.clone())
            }
            None => Error::new(Code::Unauthorized, conclusion),
        };
        error.advise(&format!("Tried: {}.", self.failures.join("; ")))
    }
}

/// A URL's path without a last slash, as well-known addresses take it.
fn path_of(url: &WebUrl) -> &str {
    url.expose_path().trim_end_matches('/')
}

impl<H: Host> OAuth<H> {
    /// Only https is fetched or opened, or plain http between two parties on this machine.
    pub(super) fn require_https(&self, url: &str, what: &str) -> Result<WebUrl> {
        let is_allowed = |url: &WebUrl| url.is_https() || (url.is_loopback() && self.0.url.is_loopback());
        WebUrl::parse(&self.0.host, url).filter(is_allowed).ok_or_else(|| {
            error!(InvalidResponse, "The server's OAuth {what} is not an https URL, so it was refused.")
        })
    }

    /// The issuer of the server's tokens, and each endpoint of it that a sign-in may call.
    pub async fn endpoints(&self) -> Result<Vec<WebUrl>> {
        let found = self.discover(None).await?;
        if let Some(not_offered) = found.error_if_guessed {
            return Err(not_offered);
        }
        let names = ["issuer", "token_endpoint", "registration_endpoint", "revocation_endpoint"];
        Ok(names
            .into_iter()
            .filter_map(|name| self.require_https(&found.metadata.text(name)?, name).ok())
            .collect())
    }

    pub(super) async fn discover(&self, challenge: Option<&str>) -> Result<Discovered<H::Json>> {
        let mut attempts = Attempts::default();
        let resource = self.resource_metadata(challenge, &mut attempts).await?;
        let named_issuer =
            resource.as_ref().and_then(|resource| resource.field("authorization_servers")?.at(0)?.to_text());
        let own_origin = self.0.url.origin();

        let mut error_if_guessed = None;
        let metadata = match self.server_metadata(named_issuer.as_deref(), &mut attempts).await? {
            Some(metadata) => metadata,
            None if named_issuer.is_some() => {
                return Err(attempts.conclude("The authorization server publishes no usable metadata."));
            }
            None => {
                let conclusion =
                    attempts.conclude(&format!("{NOT_OFFERED} Connect with an API key instead."));
                if attempts.fault.is_some() || self.0.config.client_id.is_some() {
                    return Err(conclusion);
                }
                error_if_guessed = Some(conclusion);
                H::Json::object()
                    .with_text("issuer", own_origin)
                    .with_text("authorization_endpoint", &format!("{own_origin}/authorize"))
                    .with_text("token_endpoint", &format!("{own_origin}/token"))
                    .with_text("registration_endpoint", &format!("{own_origin}/register"))
            }
        };

        let endpoint = |name| -> Result<Option<String>> {
            metadata.text(name).map(|url| Ok(self.require_https(&url, name)?.expose().into())).transpose()
        };
        let own_name = || {
            let url = &self.0.url;
            if path_of(url).is_empty() { own_origin } else { url.expose_without_query() }.to_owned()
        };
        let server = Server {
            issuer: metadata.text("issuer").unwrap_or_default(),
            authorization_endpoint: endpoint("authorization_endpoint")?,
            token_endpoint: endpoint("token_endpoint")?.ok_or_else(|| {
                error!(InvalidResponse, "The authorization server names no token_endpoint.")
            })?,
            revocation_endpoint: endpoint("revocation_endpoint").ok().flatten(),
            authorization_response_iss_parameter_supported: metadata
                .flag("authorization_response_iss_parameter_supported")
                == Some(true),
            resource: resource
                .as_ref()
                .and_then(|resource| resource.text("resource"))
                .unwrap_or_else(own_name),
        };
        let scopes = resource
            .and_then(|resource| Vec::from_json(resource.field("scopes_supported")?))
            .unwrap_or_default();
        Ok(Discovered { server, metadata, scopes, error_if_guessed })
    }

    async fn resource_metadata(
        &self,
        challenge: Option<&str>,
        attempts: &mut Attempts,
    ) -> Result<Option<H::Json>> {
        let (own, path) = (&self.0.url, path_of(&self.0.url));
        let named =
            challenge.and_then(|challenge| challenge_parameter(challenge, "Bearer", "resource_metadata"));
        let mut urls: Vec<_> =
            named.map(|url| self.require_https(&url, "resource_metadata")).transpose()?.into_iter().collect();
        urls.extend(
            [path, ""].map(|path| own.with_path(&format!("/.well-known/oauth-protected-resource{path}"))),
        );
        let flaw =
            |document: &H::Json| document.text("resource").is_none().then_some("It names no resource.");
        let Some(document) = self.first_document(urls, &flaw, attempts).await else { return Ok(None) };

        let resource = document.text("resource").unwrap_or_default();
        let is_this_server = WebUrl::parse(&self.0.host, &resource).is_some_and(|resource| {
            resource.origin() == own.origin()
                && path
                    .strip_prefix(path_of(&resource))
                    .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        });
        if !is_this_server {
            return Err(error!(
                InvalidResponse,
                "The server's OAuth metadata is for {resource}, not for this server."
            ));
        }
        Ok(Some(document))
    }

    /// Without a named issuer, the MCP server's own origin is asked, as 2025-03-26 has it.
    async fn server_metadata(
        &self,
        issuer: Option<&str>,
        attempts: &mut Attempts,
    ) -> Result<Option<H::Json>> {
        let address = issuer
            .map_or_else(|| Ok(self.0.url.with_path("/")), |issuer| self.require_https(issuer, "issuer"))?;
        let path = path_of(&address);
        let paths = [
            format!("/.well-known/oauth-authorization-server{path}"),
            format!("/.well-known/openid-configuration{path}"),
            format!("{path}/.well-known/openid-configuration"),
        ];
        let urls = paths.iter().map(|path| address.with_path(path)).collect();
        let flaw = |document: &H::Json| {
            let is_expected = |named: String| match issuer {
                Some(issuer) => issuer == named,
                None => WebUrl::parse(&self.0.host, &named)
                    .is_some_and(|named| named.origin() == address.origin()),
            };
            (!document.text("issuer").is_some_and(is_expected)).then_some("It names another issuer.")
        };
        Ok(self.first_document(urls, &flaw, attempts).await)
    }

    async fn first_document(
        &self,
        mut urls: Vec<WebUrl>,
        flaw: &dyn Fn(&H::Json) -> Option<&'static str>,
        attempts: &mut Attempts,
    ) -> Option<H::Json> {
        urls.dedup();
        for url in urls {
            match Fetched::get(&self.0.host, &url).await.map(|document| (flaw(&document), document)) {
                Ok((None, document)) => return Some(document),
                Ok((Some(flaw), _)) => attempts.note(&url, Error::new(Code::InvalidResponse, flaw)),
                Err(error) => attempts.note(&url, error),
            }
        }
        None
    }

    /// The challenge with which the server answers a request that has no token.
    pub(super) async fn fetch_challenge(&self) -> Option<String> {
        use crate::host::Response;
        let headers = H::Json::object().with_text("content-type", "application/json");
        let ping = r#"{"jsonrpc":"2.0","id":0,"method":"ping"}"#;
        Fetched::post(&self.0.host, &self.0.url, headers, Some(ping))
            .await
            .ok()?
            .response
            .header("www-authenticate")
    }
}
