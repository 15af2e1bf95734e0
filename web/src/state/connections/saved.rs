//! A connection as it is stored, and its secrets, which are stored apart.

use endue_core::http::query_pairs;
use endue_core::{Json, Masker, UrlFault, WebUrl};
use serde::{Deserialize, Serialize};

use super::{ENDUE, SANDBOX};
use crate::platform::storage::settings::{self, Keep};
use crate::state::config::AppConfig;
use crate::state::host::host;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Connection {
    pub name: String,
    pub service: Service,
    #[serde(default)]
    pub simulated: bool,
    /// Without its query, which may hold a secret. Presets take theirs from the app's settings.
    #[serde(default)]
    pub url: String,
    /// A protocol revision's date, or empty to find out.
    #[serde(default)]
    pub revision: String,
    /// Exayard's organization id.
    #[serde(default)]
    pub company: String,
    #[serde(default)]
    pub oauth: Option<OAuthClient>,
    /// Whether it was saved with [`Secrets`], which may not have outlived their tab.
    #[serde(default)]
    pub has_secrets: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Service {
    Endue,
    Exayard,
    Other,
}

/// Empty texts leave it to the server: the app registers itself, and asks for every scope.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OAuthClient {
    pub client_id: String,
    pub scope: String,
}

impl Connection {
    pub fn new(name: &str, service: Service) -> Self {
        let (simulated, url, revision, company, oauth, has_secrets) = Default::default();
        Self { name: name.into(), service, simulated, url, revision, company, oauth, has_secrets }
    }

    pub fn built_in(id: &str) -> Option<Self> {
        match id {
            ENDUE => Some(Self::new("Endue", Service::Endue)),
            SANDBOX => Some(Self { simulated: true, ..Self::new("Sandbox", Service::Endue) }),
            _ => None,
        }
    }

    /// The origin of the address that was typed. A preset has none.
    pub fn origin(&self) -> Option<String> {
        WebUrl::parse(&host(), &self.url).filter(|_| !self.url.is_empty()).map(|url| url.origin().into())
    }

    /// `None` for a simulated service where the app's server has no sandbox.
    pub fn address(&self, config: &AppConfig) -> Option<String> {
        let url = match (self.service, self.simulated) {
            (Service::Endue, false) => &config.endue,
            (Service::Endue, true) => &config.sandbox.as_ref()?.endue,
            (Service::Exayard, false) => &config.exayard,
            (Service::Exayard, true) => &config.sandbox.as_ref()?.exayard,
            (Service::Other, _) => &self.url,
        };
        Some(url.clone())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Secrets {
    pub key: String,
    pub headers: Vec<(String, String)>,
    /// The address's query, with its `?`.
    pub query: String,
    pub client_secret: String,
}

impl Secrets {
    fn setting(connection: &str) -> String {
        format!("secrets/{connection}")
    }

    pub fn of(connection: &str) -> Option<Self> {
        serde_json::from_str(&settings::get(&Self::setting(connection))?).ok()
    }

    pub fn are_remembered(connection: &str) -> bool {
        Keep::OnDevice.get(&Self::setting(connection)).is_some()
    }

    pub fn store(&self, connection: &str, keep: Keep) {
        settings::remove(&Self::setting(connection));
        if let Some(json) = serde_json::to_string(self).ok().filter(|_| !self.is_empty()) {
            keep.set(&Self::setting(connection), &json);
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Every header and every value in the query counts, since a person put them among the secrets.
    pub fn masker<J: Json>(&self) -> Masker<J> {
        let masker = Masker::default().with(&self.key).with(&self.client_secret);
        let masker = self.headers.iter().fold(masker, |masker, (_, value)| masker.with_header(value));
        query_pairs(&self.query).fold(masker, |masker, (_, value)| masker.with(value))
    }

    pub fn shares_one_with(&self, other: &Self) -> bool {
        self.masker::<serde_json::Value>().overlaps(&other.masker())
    }
}

/// An address as people paste it, in two parts: what may be shown, and its query.
pub fn split_address(pasted: &str) -> Result<(String, String), String> {
    let address = pasted.trim().split('#').next().unwrap_or_default();
    let (url, query) =
        address.split_at_checked(address.find('?').unwrap_or(address.len())).unwrap_or_default();
    match WebUrl::fault_in(url) {
        None => Ok((url.into(), query.into())),
        Some(UrlFault::NotHttp) => Err("The address must begin with https:// or http://.".into()),
        Some(UrlFault::HoldsPassword) => {
            Err("The address holds a user name or a password. Put it in an Authorization header instead."
                .into())
        }
    }
}

/// Headers, one `Name: value` to a line.
pub fn parse_headers(typed: &str) -> Result<Vec<(String, String)>, String> {
    let lines = typed.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let header = |(line, number): (&str, u32)| {
        let (name, value) = line
            .split_once(':')
            .ok_or_else(|| format!("Line {number} of the headers has no colon. Write it as Name: value."))?;
        Ok((name.trim().to_owned(), value.trim().to_owned()))
    };
    lines.map(header).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_gives_up_its_query_and_refuses_a_password() {
        assert_eq!(
            split_address(" https://a.test/mcp?key=1#x\n"),
            Ok(("https://a.test/mcp".into(), "?key=1".into()))
        );
        for bad in ["a.test/mcp", "javascript://x", "https://", "https://user:secret@a.test"] {
            assert!(split_address(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn a_bad_header_is_named_by_its_line_and_not_quoted() {
        assert_eq!(parse_headers("A: b:c \r\n\r\n"), Ok(vec![("A".into(), "b:c".into())]));
        assert_eq!(
            parse_headers("A: b\nsecret").unwrap_err(),
            "Line 2 of the headers has no colon. Write it as Name: value."
        );
    }

    #[test]
    fn every_kind_of_secret_is_masked() {
        let secrets = Secrets {
            key: "key-000001".into(),
            headers: vec![("X".into(), "Basic header-0002".into()), ("Y".into(), "eu".into())],
            query: "?a=1&token=query-00003".into(),
            client_secret: String::new(),
        };
        assert_eq!(
            secrets.masker::<serde_json::Value>().text("key-000001 header-0002 query-00003 eu"),
            "[redacted] [redacted] [redacted] eu"
        );
    }
}
