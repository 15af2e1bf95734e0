//! The pieces of HTTP that MCP and the sign-ins share.

use crate::host::{Request, Response};
use crate::json::Bytes;
use crate::time::{format_duration, within};
use crate::{Code, Error, Host, Json, Millis, Reach, Result, WebUrl, error};

const MAX_ERROR_BYTES: usize = 64 * 1024;
const MAX_DOCUMENT_BYTES: usize = 1024 * 1024;
const DOCUMENT_TIMEOUT: Millis = 30_000;
const QUOTED_CHARS: usize = 500;

/// A host and perhaps a port, as in a `Host` header, without the port.
pub(crate) fn without_port(authority: &str) -> &str {
    authority
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(authority, |(host, _)| host)
}

/// Whether a host, with or without a port, is this machine.
pub fn is_loopback(authority: &str) -> bool {
    matches!(without_port(authority), "localhost" | "127.0.0.1" | "[::1]")
}

/// The names and values in a query, as they are written there.
pub fn query_pairs(query: &str) -> impl Iterator<Item = (&str, &str)> {
    query.split('&').filter_map(|pair| pair.split_once('='))
}

/// Whether `name` can name a header.
pub(crate) fn is_header_name(name: &str) -> bool {
    !name.is_empty()
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"!#$%&'*+-.^_`|~".contains(&byte))
}

/// Whether `value` can be sent in a header as it is.
pub(crate) fn is_header_value(value: &str) -> bool {
    value.bytes().all(|byte| (b' '..=b'~').contains(&byte))
}

/// A parameter of the challenge for `scheme` in a `WWW-Authenticate` header.
pub(crate) fn challenge_parameter(header: &str, scheme: &str, name: &str) -> Option<String> {
    let mut challenges = http_auth::ChallengeParser::new(header).map_while(std::result::Result::ok);
    let challenge = challenges.find(|challenge| challenge.scheme.eq_ignore_ascii_case(scheme))?;
    challenge
        .params
        .iter()
        .find(|(key, _)| key.eq_ignore_ascii_case(name))
        .map(|(_, value)| value.to_unescaped())
}

pub(crate) fn is_success(status: u16) -> bool {
    (200..300).contains(&status)
}

/// Whole or fractional seconds, rounded up.
fn parse_seconds(text: &str) -> Option<Millis> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    if whole.is_empty() || !whole.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let seconds = whole.parse().unwrap_or(u32::MAX);
    Some((Millis::from(seconds) + Millis::from(fraction.bytes().any(|digit| digit != b'0'))) * 1000)
}

/// How long `Retry-After` asks for. A date is read against the server's own clock.
pub(crate) fn retry_after<H: Host>(host: &H, response: &H::Response) -> Option<Millis> {
    let value = response.header("retry-after")?;
    parse_seconds(&value).or_else(|| {
        let server_now = response.header("date").and_then(|date| host.parse_time(&date));
        Some(host.parse_time(&value)?.saturating_sub(server_now.unwrap_or(host.now())))
    })
}

/// The time until the server's rate limit starts afresh, from `X-RateLimit-Reset` or `RateLimit`.
pub(crate) fn limit_reset(response: &impl Response, now: Millis) -> Option<Millis> {
    let reset =
        response.header("x-ratelimit-reset").and_then(|value| parse_seconds(&value)).or_else(|| {
            response.header("ratelimit")?.split([';', ',', ' ']).find_map(|parameter| {
                parse_seconds(parameter.strip_prefix("t=").or(parameter.strip_prefix("reset="))?)
            })
        })?;
    // Some servers give the moment of the reset, not the time until then.
    Some(if reset > now / 2 && now > 0 { reset.saturating_sub(now) } else { reset })
}

pub(crate) fn too_large(limit: usize) -> Error {
    error!(TooLarge, "The reply is larger than the limit of {limit} bytes. Ask for less at a time.")
        .may_have_run()
}

/// The whole body, as a string on the host's side.
pub(crate) async fn read_text<H: Host>(response: &mut H::Response, limit: usize) -> Result<H::Json> {
    let mut parts = Vec::new();
    let mut size = 0;
    while let Some(chunk) = response.chunk().await? {
        // Each chunk is an object on the host, however little it holds.
        size += chunk.size().max(64);
        if size > limit {
            return Err(too_large(limit));
        }
        parts.push(chunk);
    }
    Ok(H::Json::from_utf8(&parts))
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

/// A short exchange outside MCP: a sign-in step or a well-known document.
pub struct Fetched<H: Host> {
    /// The response, for its status and headers.
    pub response: H::Response,
    /// Its body, as a string.
    pub body: H::Json,
}

impl<H: Host> Fetched<H> {
    /// Sends a request and reads up to 1 MiB of its reply, within 30 s.
    pub async fn send(host: &H, request: &Request<H::Json>) -> Result<Self> {
        let exchange = async {
            let mut response = host.send(request).await?;
            let body = read_text::<H>(&mut response, MAX_DOCUMENT_BYTES).await?;
            Ok(Self { response, body })
        };
        let on_timeout = || {
            error!(
                Timeout,
                "{} did not answer within {}.",
                request.url.origin(),
                format_duration(DOCUMENT_TIMEOUT)
            )
        };

        within(host, DOCUMENT_TIMEOUT, exchange, on_timeout).await
    }

    /// The JSON object at `url`.
    pub async fn get(host: &H, url: &WebUrl) -> Result<H::Json> {
        let headers = H::Json::object().with_text("accept", "application/json");
        let request =
            Request { method: "GET", url: url.clone(), headers, body: None, is_write: false, write_id: None };
        Self::send(host, &request).await?.document()
    }

    pub(crate) async fn post(host: &H, url: &WebUrl, headers: H::Json, body: Option<&str>) -> Result<Self> {
        let headers = headers.with_text("accept", "application/json, text/event-stream");
        let request = Request {
            method: "POST",
            url: url.clone(),
            headers,
            body: body.map(Json::string),
            is_write: true,
            write_id: None,
        };
        Self::send(host, &request).await
    }

    /// Fails with what the status means, unless it is a success.
    pub(crate) fn check_status(&self) -> Result<()> {
        let status = self.response.status();
        if is_success(status) { Ok(()) } else { Err(status_error(status, &self.body)) }
    }

    /// The JSON object that a successful exchange brought.
    pub fn document(&self) -> Result<H::Json> {
        self.check_status()?;
        let document = self.body.parse().filter(|document| document.kind() == crate::json::Kind::Object);
        document.ok_or_else(|| error!(InvalidResponse, "The reply is not a JSON object."))
    }
}
