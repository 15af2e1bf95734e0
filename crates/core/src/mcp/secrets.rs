//! Which of a client's settings are secrets, to be kept out of errors, traces and tool arguments.

use super::Client;
use crate::http::query_pairs;
use crate::{Auth, Error, Host, Json, Masker};

/// The headers and query parameters whose values are looked for in what a server says.
const SECRET_NAMES: &str = "auth|key|token|secret|cookie|password";

impl<H: Host> Client<H> {
    pub(crate) fn masker(&self) -> Masker<H::Json> {
        let config = &self.shared.config;
        let mut masker =
            Masker::default().with(self.shared.last_token.borrow().as_deref().unwrap_or_default());
        if let Auth::ApiKey(key) = &config.auth {
            masker = masker.with(key.expose());
        }
        let headers = config.headers.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        for (name, value) in headers.chain(query_pairs(self.url().expose_query())) {
            if H::Json::string(&name.to_ascii_lowercase()).matches(SECRET_NAMES) == Some(true) {
                masker = masker.with_header(value);
            }
        }
        masker
    }

    /// Servers quote the key that they refuse, and errors end up in logs.
    pub(super) fn masked(&self, error: Error) -> Error {
        self.masker().error(error)
    }

    /// Whether a string holds one of the client's secrets.
    pub(crate) fn is_revealed_by(&self, text: &H::Json) -> bool {
        self.masker().is_revealed_by(text)
            || matches!(&self.shared.config.auth, Auth::Credential(credential) if credential.is_revealed_by(text))
    }
}
