use std::rc::Rc;

use super::{ApprovalRequest, Effect, Elicitation, ElicitationAnswer, Protocol, Trace};
use crate::time::Rate;
use crate::{Auth, LocalFuture, Millis, Result};

/// A caller's function that is told something.
pub type Listener<T> = Rc<dyn Fn(T)>;

/// A caller's function that is asked something.
pub type Handler<Question, Answer> = Rc<dyn Fn(Question) -> LocalFuture<'static, Result<Answer>>>;

/// How to reach a server. Start from [`Config::new`].
#[derive(Clone)]
pub struct Config<J> {
    /// The MCP endpoint.
    pub url: String,
    /// The credential.
    pub auth: Auth<J>,
    /// More headers for every request. Their values are treated as secrets.
    pub headers: Vec<(String, String)>,
    /// `None` means what suits the service: [`Protocol::Auto`] for an unknown server.
    pub protocol: Option<Protocol>,
    /// How long the server may stay silent on a request: 90 s if `None`.
    pub timeout_ms: Option<Millis>,
    /// The largest reply, or event in a stream: 32 MiB by default.
    pub max_reply_bytes: usize,
    /// The limit to pace requests to. `None` means the service's documented limit, if it has one.
    pub rate_limit: Option<Rate>,
    /// When an earlier connection with the same credential sent its last requests, oldest first.
    pub recent_requests: Vec<Millis>,
    /// Whether to compare results with the `outputSchema` of tools that have been listed.
    pub check_output: bool,
    /// A [`snapshot`](super::Client::snapshot), to skip the handshake.
    pub resume: Option<J>,
    /// Told of each request, response, message, wait and retry, with secrets masked.
    pub on_trace: Option<Listener<Trace<J>>>,
    /// Told of each notification. Setting it makes the client listen for them.
    pub on_notification: Option<Listener<J>>,
    /// Answers the server's questions to the person.
    pub on_elicit: Option<Handler<Elicitation<J>, ElicitationAnswer<J>>>,
    /// Asked before each tool call that is not read-only.
    pub approve: Option<Handler<ApprovalRequest<J>, bool>>,
}

impl<J> Config<J> {
    /// The defaults, for the server at `url`.
    pub fn new(url: &str) -> Self {
        Self {
            url: url.into(),
            auth: Auth::None,
            headers: Vec::new(),
            protocol: None,
            timeout_ms: None,
            max_reply_bytes: 32 * 1024 * 1024,
            rate_limit: None,
            recent_requests: Vec::new(),
            check_output: true,
            resume: None,
            on_trace: None,
            on_notification: None,
            on_elicit: None,
            approve: None,
        }
    }
}

/// What a preset knows about its server that the protocol does not tell.
pub(crate) struct Service {
    pub protocol: Protocol,
    /// The server has no use for progress tokens or cancellations, and counts every request.
    pub skips_optional_messages: bool,
    /// What a tool's name says of its effect, and whether it is destructive.
    pub effect_by_name: Option<fn(&str) -> (Effect, bool)>,
    /// What to do about a refused API key.
    pub key_advice: &'static str,
}

impl Service {
    pub const UNKNOWN: Self = Self {
        protocol: Protocol::Auto,
        skips_optional_messages: false,
        effect_by_name: None,
        key_advice: "Check that it is whole, current, and meant for this server.",
    };
}
