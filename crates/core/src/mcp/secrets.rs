//! Keeping the client's own secrets out of errors, traces and tool arguments.

use super::Client;
use crate::auth::{is_distinctive, redact};
use crate::{Auth, Details, Error, Host, Json};

/// The headers and query parameters whose values are looked for in what a server says.
const SECRET_NAMES: &str = "auth|key|token|secret|cookie|password";

impl<H: Host> Client<H> {
    fn secrets(&self) -> Vec<String> {
        let mut secrets: Vec<String> = self.shared.last_token.borrow().iter().cloned().collect();
        if let Auth::ApiKey(key) = &self.shared.config.auth {
            secrets.push(key.expose().into());
        }
        let headers = self.shared.config.headers.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let query = self.url().split_once('?').map_or("", |(_, query)| query);
        for (name, value) in headers.chain(query.split('&').filter_map(|pair| pair.split_once('='))) {
            if H::Json::string(&name.to_ascii_lowercase()).matches(SECRET_NAMES) == Some(true) {
                secrets.push(value.split_once(' ').map_or(value, |(_scheme, secret)| secret).into());
            }
        }
        secrets.retain(|secret| is_distinctive(secret));
        secrets
    }

    /// Servers quote the key that they refuse, and errors end up in logs.
    pub(super) fn redacted(&self, mut error: Error) -> Error {
        let Details { message, result, .. } = &mut *error;
        for text in result.iter_mut().chain([message]) {
            *text = self.redacted_text(Json::string(text)).to_plain_text();
        }

        error
    }

    pub(super) fn redacted_text(&self, text: H::Json) -> H::Json {
        redact(text, self.secrets().iter().map(String::as_str))
    }

    pub(crate) fn redacted_json(&self, value: &H::Json) -> H::Json {
        let text = value.stringify().filter(|text| self.is_revealed_by(text));
        text.and_then(|text| self.redacted_text(text).parse()).unwrap_or_else(|| value.clone())
    }

    /// Whether a string holds one of the client's secrets.
    pub(crate) fn is_revealed_by(&self, text: &H::Json) -> bool {
        self.secrets().iter().any(|secret| text.contains(secret))
            || matches!(&self.shared.config.auth, Auth::Credential(credential) if credential.is_revealed_by(text))
    }
}
