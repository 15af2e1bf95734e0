use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use crate::json::ToJson;
use crate::{Json, Millis, Reach};

/// The result of anything that this crate does.
pub type Result<T> = std::result::Result<T, Error>;

/// The kind of a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    /// The caller's input was refused before anything was sent.
    InvalidInput,
    /// The credential is missing or was not accepted.
    Unauthorized,
    /// The credential is valid but may not do this.
    Forbidden,
    /// A rate limit or a quota was reached.
    RateLimited,
    /// The tool ran and reported a failure.
    Tool,
    /// The server answered with a JSON-RPC error.
    Rpc,
    /// The server answered with an HTTP error.
    Http,
    /// The connection failed.
    Network,
    /// The server took too long.
    Timeout,
    /// A reply, a list or an exchange passed its limit.
    TooLarge,
    /// The reply is not what the protocol asks for.
    InvalidResponse,
    /// The client was closed.
    Closed,
    /// A fault in this library or its host.
    Internal,
}

const CODES: [(Code, &str); 13] = [
    (Code::InvalidInput, "invalid_input"),
    (Code::Unauthorized, "unauthorized"),
    (Code::Forbidden, "forbidden"),
    (Code::RateLimited, "rate_limited"),
    (Code::Tool, "tool"),
    (Code::Rpc, "rpc"),
    (Code::Http, "http"),
    (Code::Network, "network"),
    (Code::Timeout, "timeout"),
    (Code::TooLarge, "too_large"),
    (Code::InvalidResponse, "invalid_response"),
    (Code::Closed, "closed"),
    (Code::Internal, "internal"),
];

impl Code {
    /// The code as JavaScript sees it, such as `rate_limited`.
    pub fn as_str(self) -> &'static str {
        CODES.iter().find(|(code, _)| *code == self).map_or("internal", |(_, name)| name)
    }
}

/// A choice of the caller's that would put a failure right. Messages name no option, since each front end
/// has its own names for them, and can add its advice by this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    /// How long to wait.
    Timeout,
    /// The handler of the server's questions.
    ElicitationHandler,
    /// Exayard's company.
    Organization,
    /// Signing in with OAuth.
    OAuthSignIn,
    /// Signing in with a DID.
    DidSignIn,
    /// The id of a registered OAuth client.
    ClientId,
    /// An OAuth client's id and its secret.
    ClientCredentials,
    /// The authorization server that an OAuth client belongs to.
    Issuer,
    /// Where a person comes back to after an OAuth sign-in.
    RedirectUri,
}

/// One way in which a value does not fit its schema.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Issue {
    /// Where, such as `items[2].name`. Empty for the value as a whole.
    pub path: String,
    /// What is wrong, worded to follow the path.
    pub message: String,
}

impl ToJson for Vec<Issue> {
    fn to_json<J: Json>(&self) -> Option<J> {
        let mut list = J::array();
        for issue in self {
            list.push(J::object().with_text("path", &issue.path).with_text("message", &issue.message));
        }
        (!self.is_empty()).then_some(list)
    }
}

/// All that is known about a failure.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Details {
    /// The kind of failure.
    pub code: Code,
    /// What happened and what to do.
    pub message: String,
    /// Whether a write may have run. Sending it again could do it twice.
    pub outcome_unknown: bool,
    /// How far the request got, whether or not it was a write.
    pub reach: Reach,
    /// The HTTP status.
    pub status: Option<u16>,
    /// The JSON-RPC error code.
    pub rpc_code: Option<i32>,
    /// How long the server asks the caller to wait.
    pub retry_after_ms: Option<Millis>,
    /// What is wrong with the input.
    pub issues: Vec<Issue>,
    /// What the server sent, as JSON text: a tool's result, or a JSON-RPC error's `data`.
    pub result: Option<String>,
    /// The Endue session in which the answer may yet appear.
    pub session_id: Option<String>,
    /// What the caller could set differently.
    pub setting: Option<Setting>,
    pub(crate) source: Option<Source>,
}

/// The failure that led to another. It is shared, so that errors can be cloned.
#[derive(Clone, Debug)]
pub(crate) struct Source(Arc<dyn std::error::Error + Send + Sync>);

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        self.0.to_string() == other.0.to_string()
    }
}

impl Eq for Source {}

/// A failure. Its fields are those of [`Details`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

impl Error {
    /// A failure with nothing known beyond its kind and message.
    #[inline(never)]
    pub fn new(code: Code, message: &str) -> Self {
        Self(Box::new(Details {
            code,
            message: message.into(),
            outcome_unknown: false,
            reach: Reach::NotSent,
            status: None,
            rpc_code: None,
            retry_after_ms: None,
            issues: Vec::new(),
            result: None,
            session_id: None,
            setting: None,
            source: None,
        }))
    }

    /// Like [`Error::new`], with a message that still has to be formatted.
    #[inline(never)]
    pub fn formatted(code: Code, message: fmt::Arguments) -> Self {
        Self::new(code, &fmt::format(message))
    }

    /// Adds a sentence to the message.
    #[must_use]
    #[inline(never)]
    pub fn advise(mut self, sentence: &str) -> Self {
        let joint = if self.message.ends_with(['.', '!', '?']) { " " } else { ". " };
        self.message.push_str(joint);
        self.message.push_str(sentence);
        self
    }

    /// Names what the caller could set differently.
    #[must_use]
    pub(crate) fn concerning(mut self, setting: Setting) -> Self {
        self.setting = Some(setting);
        self
    }

    /// Keeps the failure that led to this one, for [`source`](std::error::Error::source).
    #[must_use]
    pub fn caused_by(mut self, cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        self.source = Some(Source(Arc::new(cause)));
        self
    }

    /// Attaches what the server sent.
    #[must_use]
    pub fn with_result<J: Json>(mut self, result: &J) -> Self {
        self.result = Some(result.to_json_text());
        self
    }

    /// Whether the same request may well succeed a moment later.
    pub fn is_transient(&self) -> bool {
        self.code == Code::Network || matches!(self.status, Some(502..=504))
    }

    /// Whether the server is out of reach or out of order, whatever the request was.
    pub fn is_outage(&self) -> bool {
        matches!(self.code, Code::Network | Code::Timeout) || matches!(self.status, Some(408 | 500..))
    }

    /// The failure with the field names that JavaScript sees.
    pub fn to_json<J: Json>(&self) -> J {
        J::object()
            .with_text("code", self.code.as_str())
            .with_text("message", &self.message)
            .with("outcomeUnknown", J::boolean(self.outcome_unknown))
            .with_some("status", self.status.map(|status| J::number(status.into())))
            .with_some("rpcCode", self.rpc_code.map(|code| J::number(code.into())))
            .with_some("retryAfterMs", self.retry_after_ms.to_json())
            .with_some("issues", self.issues.to_json())
            .with_some("result", self.result.as_deref().and_then(|text| J::string(text).parse()))
            .with_some("session_id", self.session_id.to_json())
    }

    /// The failure that a credential in another wasm module reported through JavaScript.
    pub fn from_json<J: Json>(json: &J) -> Option<Self> {
        let name = json.text("code")?;
        let (code, _) = CODES.iter().find(|(_, known)| *known == name)?;
        let mut error = Self::new(*code, &json.text("message")?);
        error.status = json.float("status").map(|status| status as u16);
        error.retry_after_ms = json.float("retryAfterMs").map(|wait| wait as Millis);
        Some(error)
    }
}

/// An [`Error`] with a [`Code`] and a formatted message.
#[macro_export]
macro_rules! error {
    ($code:ident, $($message:tt)+) => {
        $crate::Error::formatted($crate::Code::$code, format_args!($($message)+))
    };
}

impl Deref for Error {
    type Target = Details;

    fn deref(&self) -> &Details {
        &self.0
    }
}

impl DerefMut for Error {
    fn deref_mut(&mut self) -> &mut Details {
        &mut self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.source.as_ref()?.0.as_ref())
    }
}
