//! Checking headers, and reading challenges and waiting times from them.

use crate::host::Response;
use crate::{Host, Millis};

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
