//! Adding what Endue's rules say about a failed call.

use super::{Access, Spec};
use crate::{Code, CredentialKind, Effect, Error, Json};

const SOUNDS_LIKE_A_LIMIT: &str =
    r"\b429\b|rate.?limit|too many requests|(daily|hourly).{0,20}limit|limit (reached|exceeded)";
const SOUNDS_LIKE_A_BREAKDOWN: &str = r"\b50[0234]\b|timed? ?out|internal (server )?error";
const SOUNDS_LIKE_A_REFUSAL: &str = r"\b40[13]\b|forbidden|unauthori|scope|permission";

pub(super) fn explain<J: Json>(
    mut error: Error,
    spec: &Spec,
    arguments: &J,
    credential: Option<CredentialKind>,
) -> Error {
    let said = J::string(&error.message.to_ascii_lowercase());
    let sounds_like = |pattern| said.matches(pattern) == Some(true);
    error.session_id = arguments.text("session_id");

    if error.code == Code::Tool && spec.effect != Effect::Read && sounds_like(SOUNDS_LIKE_A_BREAKDOWN) {
        error = error.with_unknown_outcome();
    }
    if error.outcome_unknown {
        return match spec.idempotency_key.and_then(|name| Some((name, arguments.text(name)?))) {
            Some((name, key)) => error.advise(&format!("It is safe to send it again with {name} \"{key}\".")),
            None => error,
        };
    }
    // Whether Endue reports its narrower limits as 429 or as a tool's failure is not documented.
    if error.code == Code::Tool && sounds_like(SOUNDS_LIKE_A_LIMIT) {
        error.code = Code::RateLimited;
        return error;
    }
    let is_refusal =
        error.code == Code::Forbidden || (error.code == Code::Tool && sounds_like(SOUNDS_LIKE_A_REFUSAL));
    let may_be_refusal = is_refusal || matches!(error.code, Code::Unauthorized | Code::Tool | Code::Rpc);
    let is_wrong_kind = match credential {
        Some(CredentialKind::Custom) => is_refusal,
        kind => may_be_refusal && !kind.is_some_and(|kind| spec.access.admits(kind)),
    };
    let name = spec.name;
    match spec.access {
        Access::OAuth if is_wrong_kind => {
            error.advise(&format!("{name} needs OAuth sign-in (endue-client/oauth), which Endue may not have enabled yet."))
        }
        Access::Did if is_wrong_kind => error.advise(&format!(
            "{name} needs DID sign-in as an external agent (endue-client/identity), which Endue may not have enabled yet."
        )),
        Access::Key(scope) if is_wrong_kind => {
            error.advise(&format!("{name} needs an API key with the scope {scope}, or OAuth sign-in."))
        }
        Access::Key(scope) if is_refusal => error.advise(&format!(
            "{name} needs the scope {scope}. The key may lack it or be bound to another agent, or MCP may be off \
             for this agent in Endue Studio."
        )),
        _ => error,
    }
}
