//! What a status means, and the error for one that is not a success.

use super::{read_text, retry_after};
use crate::host::Response;
use crate::{Code, Error, Host, Json, Reach};

const MAX_ERROR_BYTES: usize = 64 * 1024;
const QUOTED_CHARS: usize = 500;

pub(crate) fn is_success(status: u16) -> bool {
    (200..300).contains(&status)
}

/// The start of a server's text, fit to stand in a message.
pub(crate) fn quote(text: &str) -> String {
    let text = text.trim();
    match text.char_indices().nth(QUOTED_CHARS).and_then(|(end, _)| text.get(..end)) {
        // The last word may be the start of a secret, which masking would no longer recognise.
        Some(start) => format!("{}…", start.trim_end_matches(|c: char| c.is_ascii_graphic())),
        None => text.into(),
    }
}

/// The explanation in an error document: JSON-RPC's, Endue's, OAuth's or RFC 9457's.
pub(crate) fn explanation<J: Json>(document: &J) -> Option<String> {
    let inner = document.field("error").filter(|inner| inner.to_text().is_none());
    let source = inner.as_ref().unwrap_or(document);
    let text = source.any_field(&["message", "detail", "error_description", "title", "error"])?.to_text()?;
    Some(match source.text("suggest") {
        Some(suggestion) => format!("{text} {suggestion}"),
        None => text,
    })
}

/// What a response with an error status means.
pub(crate) async fn failure<H: Host>(host: &H, mut response: H::Response) -> Error {
    let status = response.status();
    let body = read_text::<H>(&mut response, MAX_ERROR_BYTES).await.unwrap_or_else(|_| Json::string(""));
    let mut error = status_error(status, &body);
    error.retry_after_ms = retry_after(host, &response);
    error
}

pub(crate) fn status_error<J: Json>(status: u16, body: &J) -> Error {
    let document = body.parse();
    let rpc = document.as_ref().and_then(|document| document.field("error"));
    let rpc_code = rpc.as_ref().and_then(|rpc| rpc.float("code")).filter(|code| *code < 0.0);
    let code = match status {
        401 => Code::Unauthorized,
        403 => Code::Forbidden,
        429 => Code::RateLimited,
        400..500 if rpc_code.is_some() => Code::Rpc,
        _ => Code::Http,
    };
    let said = quote(&document.as_ref().and_then(explanation).unwrap_or_else(|| body.to_plain_text()));
    let colon = if said.is_empty() { "." } else { ": " };
    let mut error = Error::formatted(code, format_args!("The server answered HTTP {status}{colon}{said}"));
    error.status = Some(status);
    error.rpc_code = rpc_code.map(|code| code as i32);
    error.reach = Reach::of_status(status);
    let result = if rpc_code.is_some() { rpc.and_then(|rpc| rpc.field("data")) } else { document };
    error.result = result.map(|result| result.to_json_text());
    error
}
