//! Who is calling, and which tools that allows.

use http::StatusCode;

use super::agents::CONCIERGE;
use crate::context::Context;
use crate::did::SignIn;
use crate::mcp::Failure;
use crate::oauth::{self, AuthServer};
use crate::wire::{self, Request, RequestExt, ResponseExt};

pub const READ: &str = "agents:read";
pub const INVOKE: &str = "mcp:invoke";
pub const KNOWLEDGE: &str = "knowledge:read";
pub const READ_OUTPUTS: &str = "outputs:read";
pub const WRITE_OUTPUTS: &str = "outputs:write";
pub const SCOPES: &[&str] = &[READ, INVOKE, KNOWLEDGE, READ_OUTPUTS, WRITE_OUTPUTS];

#[derive(Clone, Copy)]
pub enum Needs {
    /// An API key or an OAuth token with this scope.
    Account(&'static str),
    /// An OAuth token with this scope.
    Oauth(&'static str),
    Did,
}

pub enum Caller {
    Key { scopes: &'static [&'static str], only_agent: Option<&'static str> },
    Oauth(Vec<String>),
    Guest(String),
}

impl Caller {
    pub fn authenticate(
        cx: &Context,
        oauth: &AuthServer,
        sign_in: &SignIn,
        request: &Request,
    ) -> Option<Self> {
        let Some(token) = request.authorization("Bearer") else {
            return Self::from_key(cx, request.header("x-api-key")?);
        };
        let signed_in = || {
            let guest = sign_in.holder(cx, token).map(|did| Self::Guest(did.to_owned()));
            guest.or_else(|| oauth.scopes(cx, token).map(Self::Oauth))
        };
        Self::from_key(cx, token).or_else(|| signed_in().filter(|_| !cx.options.today))
    }

    fn from_key(cx: &Context, key: &str) -> Option<Self> {
        let (scopes, only_agent): (&[&str], _) = match key {
            "sk_sandbox_read" => (&[READ], None),
            "sk_sandbox_invoke" => (&[INVOKE], None),
            "sk_sandbox_bound" => (&[READ, INVOKE], Some(CONCIERGE)),
            _ if key == "sk_sandbox" || oauth::passes_as_key(cx, key) => (&[READ, INVOKE], None),
            _ => return None,
        };
        Some(Self::Key { scopes, only_agent })
    }

    pub fn may_use(&self, cx: &Context, needs: Needs) -> Result<(), Failure> {
        match (self, needs) {
            (Self::Guest(_), Needs::Did) => Ok(()),
            (Self::Key { scopes, .. }, Needs::Account(scope)) if scopes.contains(&scope) => Ok(()),
            (Self::Key { .. }, Needs::Account(_)) => {
                Err(Failure::forbidden("This key lacks a required scope."))
            }
            (Self::Oauth(scopes), Needs::Account(scope) | Needs::Oauth(scope)) => {
                if scopes.iter().any(|held| held == scope) {
                    return Ok(());
                }
                let refusal =
                    wire::error(StatusCode::FORBIDDEN, "insufficient_scope", "The token lacks a scope.");
                Err(refusal.with("www-authenticate", oauth::step_up_challenge(cx, scope)).into())
            }
            _ => Err(Failure::forbidden("This kind of credential cannot use this tool.")),
        }
    }

    pub fn sees_agent(&self, id: &str) -> bool {
        !matches!(self, Self::Key { only_agent: Some(only), .. } if *only != id)
    }

    /// Empty for callers other than external agents.
    pub fn did(&self) -> &str {
        match self {
            Self::Guest(did) => did,
            _ => "",
        }
    }
}
