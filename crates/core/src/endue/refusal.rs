//! Telling Endue's refusals from its other failures, and adding what its rules say about them.

use super::{Access, Spec};

use crate::{Code, CredentialKind, Error, Json, Reach, Setting};

/// The codes of Endue's REST contract that turn a request away, and the statuses that they stand for.
const REFUSAL_CODES: [(&str, u16); 8] = [
    ("invalid_request", 400),
    ("validation_error", 400),
    ("unauthorized", 401),
    ("forbidden", 403),
    ("feature_disabled", 403),
    ("not_found", 404),
    ("conflict", 409),
    ("rate_limited", 429),
];
/// How the official MCP server library begins its report of arguments that it did not accept.
const INVALID_ARGUMENTS: &str = "mcp error -32602";
const SOUNDS_LIKE_NOT_FOUND: &str = r"\b404\b|not.?found|no such|unknown session";
const SOUNDS_LIKE_A_LIMIT: &str =
    r"\b429\b|rate.?limit|too many requests|(daily|hourly).{0,20}limit|limit (reached|exceeded)";

/// The HTTP status with which Endue turned a call away, if `error` is a refusal that we recognise.
///
/// A tool's failure is one only if its code says so, or its text begins with a status or a code.
/// Further on, a "429" or a "forbidden" may be about something that the agent met during its run.
pub(super) fn refusal_status<J: Json>(error: &Error) -> Option<u16> {
    if error.code != Code::Tool {
        return error.status.filter(|status| Reach::of_status(*status) == Reach::Refused);
    }
    let result = J::string(error.result.as_deref()?).parse()?;
    let text = result.field("content").and_then(|content| content.at(0)?.field("text"));
    let document = result.field("structuredContent").or_else(|| text.as_ref()?.parse());
    let code = document.and_then(|body| body.path(&["error", "code"]).or_else(|| body.field("code")));
    let said = code.or(text)?.to_plain_text().to_ascii_lowercase();
    if said.starts_with(INVALID_ARGUMENTS) {
        return Some(400);
    }
    let first_word = said.split([' ', ':']).next()?;
    let named = REFUSAL_CODES.iter().find(|(code, _)| *code == first_word).map(|(_, status)| *status);
    named.or(first_word.parse().ok()).filter(|status| Reach::of_status(*status) == Reach::Refused)
}

/// Whether a read failed for want of what it names. Nothing has run, so loose words will do.
pub(super) fn sounds_like_not_found<J: Json>(error: &Error) -> bool {
    let said = J::string(&error.message.to_ascii_lowercase());
    error.code == Code::Tool && said.matches(SOUNDS_LIKE_NOT_FOUND) == Some(true)
}

pub(super) fn explain<J: Json>(
    mut error: Error,
    spec: &Spec,
    arguments: &J,
    credential: Option<CredentialKind>,
) -> Error {
    let status = refusal_status::<J>(&error);
    error.session_id = arguments.text("session_id");

    if error.code == Code::Tool {
        let reach = status.map_or(Reach::MayHaveRun, Reach::of_status);
        error = error.with_reach(reach).decide_outcome(spec.effect).warn_if_outcome_unknown();
    }
    if error.outcome_unknown {
        return match spec.idempotency_key.and_then(|name| Some((name, arguments.text(name)?))) {
            Some((name, key)) => error.advise(&format!("It is safe to send it again with {name} \"{key}\".")),
            None => error,
        };
    }
    // Whether Endue reports its narrower limits as 429 or as a tool's failure is not documented.
    let said = J::string(&error.message.to_ascii_lowercase());
    if error.code == Code::Tool && said.matches(SOUNDS_LIKE_A_LIMIT) == Some(true) {
        error.code = Code::RateLimited;
        return error;
    }
    advise_on_credential(error, spec, credential, status)
}

fn advise_on_credential(
    error: Error,
    spec: &Spec,
    credential: Option<CredentialKind>,
    status: Option<u16>,
) -> Error {
    let is_forbidden =
        error.code == Code::Forbidden || (error.code == Code::Tool && matches!(status, Some(401 | 403)));
    let may_be_forbidden = is_forbidden || matches!(error.code, Code::Unauthorized | Code::Tool | Code::Rpc);
    let is_wrong_kind = match credential {
        Some(CredentialKind::Custom) => is_forbidden,
        kind => may_be_forbidden && !kind.is_some_and(|kind| spec.access.admits(kind)),
    };
    let name = spec.name;
    match spec.access {
        Access::OAuth if is_wrong_kind => {
            error.advise(&format!("{name} needs OAuth sign-in, which Endue may not have enabled yet.")).concerning(Setting::OAuthSignIn)
        }
        Access::Did if is_wrong_kind => error.advise(&format!(
            "{name} needs DID sign-in as an external agent, which Endue may not have enabled yet."
)).concerning(Setting::DidSignIn),
        Access::Key(scope) if is_wrong_kind => {
            error.advise(&format!("{name} needs an API key with the scope {scope}, or OAuth sign-in."))
        }
        Access::Key(scope) if is_forbidden => error.advise(&format!(
            "{name} needs the scope {scope}. The key may lack it or be bound to another agent, or MCP may be off \
             for this agent in Endue Studio."
        )),
        _ => error,
    }
}
