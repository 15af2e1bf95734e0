//! The address of a server, which may hold a key.

use std::fmt;

use crate::http::is_loopback;
use crate::{Host, MASK, Result, error};

const SHORTEST_KEY_IN_PATH: usize = 20;

/// An absolute http or https URL in its normal form, with no user name or password.
///
/// Some servers take their key in the query or the path. So it prints without its query and fragment,
/// and with [`MASK`] for each part of the path that looks like a key. The methods whose names begin with
/// `expose` give what printing leaves out.
#[derive(Clone, PartialEq, Eq)]
pub struct WebUrl(String);

/// Why a text cannot be a [`WebUrl`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UrlFault {
    /// It does not begin with `https://` or `http://` and a host.
    NotHttp,
    /// It holds a user name or a password.
    HoldsPassword,
}

impl WebUrl {
    /// Reads a URL by the host's rules. In a page, it may be relative to the page.
    pub fn parse(host: &impl Host, text: &str) -> Option<Self> {
        Self::checked(host.resolve_url(text, None)?)
    }

    /// Like [`parse`](Self::parse), with the error to show if `text` was given as a server's URL.
    pub fn of_server(host: &impl Host, text: &str) -> Result<Self> {
        Self::parse(host, text).ok_or_else(|| {
            error!(
                InvalidInput,
                "The server's URL must begin with https:// or http://, and hold no password."
            )
        })
    }

    /// The URL that `reference`, such as a `Location` header, leads to from this one.
    pub fn join(&self, host: &impl Host, reference: &str) -> Option<Self> {
        Self::checked(host.resolve_url(reference, Some(&self.0))?)
    }

    /// `https://`, `authority` and `path`, which the caller has checked.
    pub(crate) fn https(authority: &str, path: &str) -> Self {
        Self(format!("https://{authority}{path}"))
    }

    fn checked(normal: String) -> Option<Self> {
        Self::fault_in(&normal).is_none().then_some(Self(normal))
    }

    /// What is wrong with the scheme or the authority of an absolute URL, if anything is.
    pub fn fault_in(url: &str) -> Option<UrlFault> {
        let (scheme, rest) = url.split_once("://").unwrap_or_default();
        let authority = rest.split('/').next().unwrap_or_default();
        let is_http = scheme.eq_ignore_ascii_case("https") || scheme.eq_ignore_ascii_case("http");
        if !is_http || authority.is_empty() {
            return Some(UrlFault::NotHttp);
        }
        authority.contains('@').then_some(UrlFault::HoldsPassword)
    }

    /// The URL on the same origin with this path, and no query.
    #[must_use]
    pub fn with_path(&self, path: &str) -> Self {
        let slash = if path.starts_with('/') { "" } else { "/" };
        Self(format!("{}{slash}{path}", self.origin()))
    }

    /// The scheme, host and port.
    pub fn origin(&self) -> &str {
        let path = self.0.match_indices('/').nth(2).map_or(self.0.len(), |(index, _)| index);
        self.0.get(..path).unwrap_or(&self.0)
    }

    fn authority(&self) -> &str {
        self.origin().split_once('/').map_or("", |(_, rest)| rest.trim_start_matches('/'))
    }

    /// The host, without its port.
    pub fn host_name(&self) -> &str {
        crate::http::without_port(self.authority())
    }

    /// Whether the scheme is https.
    pub fn is_https(&self) -> bool {
        self.0.starts_with("https://")
    }

    /// Whether the host is this machine.
    pub fn is_loopback(&self) -> bool {
        is_loopback(self.authority())
    }

    /// Whether a credential may travel to it: it is https, or does not leave this machine.
    pub fn is_secure(&self) -> bool {
        self.is_https() || self.is_loopback()
    }

    /// Whether it has a query, or a part of its path looks like a key.
    pub fn may_hold_secret(&self) -> bool {
        !self.expose_query().is_empty() || self.expose_keys_in_path().next().is_some()
    }

    /// The whole URL.
    pub fn expose(&self) -> &str {
        &self.0
    }

    /// The origin and the whole path.
    pub fn expose_without_query(&self) -> &str {
        self.0.split(['?', '#']).next().unwrap_or_default()
    }

    /// The whole path.
    pub fn expose_path(&self) -> &str {
        self.expose_without_query().strip_prefix(self.origin()).unwrap_or_default()
    }

    /// The query, without its `?`.
    pub fn expose_query(&self) -> &str {
        let before_fragment = self.0.split('#').next().unwrap_or_default();
        before_fragment.split_once('?').map_or("", |(_, query)| query)
    }

    /// The parts of the path that look like keys.
    pub fn expose_keys_in_path(&self) -> impl Iterator<Item = &str> {
        self.expose_path().split('/').filter(|part| looks_like_key(part))
    }
}

/// Words in a path are short or in lowercase, and keys are neither.
fn looks_like_key(part: &str) -> bool {
    part.len() >= SHORTEST_KEY_IN_PATH
        && part.bytes().any(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase())
}

impl fmt::Display for WebUrl {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.origin())?;
        for part in self.expose_path().split('/').skip(1) {
            formatter.write_str("/")?;
            formatter.write_str(if looks_like_key(part) { MASK } else { part })?;
        }
        Ok(())
    }
}

impl fmt::Debug for WebUrl {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "WebUrl({self})")
    }
}
