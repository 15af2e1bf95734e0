use std::fmt;
use std::rc::Rc;

use crate::{LocalFuture, Result, error};

/// How a client proves who it is.
#[derive(Clone)]
pub enum Auth<J> {
    /// It does not.
    None,
    /// With a fixed key.
    ApiKey(ApiKey),
    /// With tokens that come and go.
    Credential(Rc<dyn Credential<J>>),
}

impl<J> Auth<J> {
    /// A key sent as a bearer token. See [`ApiKey::new`].
    pub fn api_key(key: &str) -> Result<Self> {
        ApiKey::new(key, KeyHeader::Bearer).map(Self::ApiKey)
    }

    /// The kind of credential, if there is one.
    pub fn kind(&self) -> Option<CredentialKind> {
        match self {
            Self::None => None,
            Self::ApiKey(_) => Some(CredentialKind::ApiKey),
            Self::Credential(credential) => Some(credential.kind()),
        }
    }
}

/// The header that carries an API key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyHeader {
    /// `Authorization: Bearer …`
    Bearer,
    /// `X-API-Key: …`
    XApiKey,
}

/// An API key. It prints redacted.
#[derive(Clone, PartialEq, Eq)]
pub struct ApiKey {
    secret: String,
    pub(crate) header: KeyHeader,
}

impl ApiKey {
    /// Accepts a key as people paste it: with space around it, or with "Bearer " before it.
    pub fn new(pasted: &str, header: KeyHeader) -> Result<Self> {
        let is_blank = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}');
        let mut words = pasted.split(is_blank).filter(|word| !word.is_empty()).peekable();
        words.next_if(|word| word.eq_ignore_ascii_case("bearer"));
        match (words.next(), words.next()) {
            (None, _) => Err(error!(InvalidInput, "The API key is empty.")),
            (Some(key), None) if is_token(key) => Ok(Self { secret: key.into(), header }),
            _ => Err(error!(
                InvalidInput,
                "The API key contains a space, a line break or a character that is not plain ASCII, \
                 such as a curly quote. Copy it again."
            )),
        }
    }

    /// The key itself.
    pub fn expose(&self) -> &str {
        &self.secret
    }
}

impl fmt::Debug for ApiKey {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("ApiKey([redacted])")
    }
}

/// Whether `text` can stand as one word in a header.
pub(crate) fn is_token(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic())
}

/// The ways of signing in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CredentialKind {
    /// A fixed key.
    ApiKey,
    /// An OAuth access token.
    OAuth,
    /// A token obtained with a DID's key.
    Did,
    /// A token from the caller's own code.
    Custom,
}

/// A server's refusal of a request's credential.
pub struct Refusal {
    /// 401, or 403 when the token lacks a scope.
    pub status: u16,
    /// The `WWW-Authenticate` header.
    pub challenge: Option<String>,
    /// The token that was refused. Another call may have replaced it since.
    pub token: Option<String>,
    /// How often this request was refused before.
    pub earlier_refusals: u32,
}

/// A source of bearer tokens for one server.
pub trait Credential<J> {
    /// What kind of tokens these are.
    fn kind(&self) -> CredentialKind;

    /// The token for the next request, or `None` to send it without one.
    fn token(&self) -> LocalFuture<'_, Result<Option<String>>>;

    /// Reacts to a refusal, and says whether the request is worth sending again.
    fn on_unauthorized(&self, refusal: Refusal) -> LocalFuture<'_, Result<bool>>;

    /// Whether a string holds one of this credential's long-lived secrets.
    fn is_revealed_by(&self, _text: &J) -> bool {
        false
    }
}
