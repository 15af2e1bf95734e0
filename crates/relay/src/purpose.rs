//! What a request asks of the relay, read from its headers.

use std::ops::RangeInclusive;

use web_sys::{Request, Url};

use crate::Failure;
use crate::web::{self, Reply};

const ID_LENGTH: RangeInclusive<usize> = 1..=128;
/// Whoever guesses such an id can read the reply.
const HELD_ID_LENGTH: RangeInclusive<usize> = 32..=128;

pub enum Purpose {
    /// To learn whether the relay can be reached.
    Ping,
    /// To be given what came of the write with this id.
    Collect(String),
    /// To say that the reply to the write with this id is no longer needed.
    Release(String),
    /// To send the request on to a server.
    Forward(Url, Option<WriteId>),
}

#[derive(Clone)]
pub struct WriteId {
    pub id: String,
    /// Whether the page has stored the id, and may come back for the reply.
    pub is_held: bool,
}

impl Purpose {
    /// Forwarding comes last, so a request that collects never forwards, whatever else it says.
    pub fn of(request: &Request) -> Result<Self, Failure> {
        if let Some(id) = id_in(request, "Relay-Collect", HELD_ID_LENGTH)? {
            return Ok(Self::Collect(id));
        }
        if let Some(id) = id_in(request, "Relay-Release", HELD_ID_LENGTH)? {
            return Ok(Self::Release(id));
        }
        if web::header(request, "relay-ping").is_some() {
            return Ok(Self::Ping);
        }
        let is_held = web::header(request, "relay-hold").is_some();
        let id = id_in(request, "Relay-Write-Id", if is_held { HELD_ID_LENGTH } else { ID_LENGTH })?;
        if is_held && id.is_none() {
            return Err(Failure::refused(400, "Relay-Hold needs a Relay-Write-Id."));
        }
        Ok(Self::Forward(target_of(request)?, id.map(|id| WriteId { id, is_held })))
    }
}

/// The answer to a request that asks for nothing back.
pub fn pong() -> Reply {
    web::text(200, "")
}

fn target_of(request: &Request) -> Result<Url, Failure> {
    let target = web::header(request, "relay-url").and_then(|target| Url::new(&target).ok());
    let is_plain = |url: &Url| {
        matches!(url.protocol().as_str(), "http:" | "https:")
            && url.username().is_empty()
            && url.password().is_empty()
    };
    let advice = "Give the server's http or https URL, with no user name, in the Relay-Url header.";
    target.filter(is_plain).ok_or(Failure::refused(400, advice))
}

fn id_in(request: &Request, name: &str, length: RangeInclusive<usize>) -> Result<Option<String>, Failure> {
    match web::header(request, name) {
        Some(id) if !length.contains(&id.len()) => {
            let (least, most) = length.into_inner();
            Err(Failure::refused(400, format!("{name} must have {least} to {most} characters here.")))
        }
        id => Ok(id),
    }
}
