//! The gateway through which a site's visitors ask an agent without ever holding its key.
//!
//! This file is the front, which runs in every isolate and turns away what needs no state. All the rest
//! happens in one Durable Object, the [`object`].

mod caps;
mod command;
mod events;
mod markdown;
mod object;
mod record;
mod record_v1;
mod refusal;
mod runner;
mod running;
mod settings;
mod turn_store;
mod upstream;

use std::net::IpAddr;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use gloo_net::http::{Method, RequestBuilder};
use serde_json::json;
use sha2::{Digest, Sha256};
use wasm_bindgen::{JsError, JsValue};
use web_sys::Request;

use super::durable::Namespace;
use super::env::Env;
use super::{Part, hmac_sha256};
use crate::body::Body;
use crate::web::{self, Reply};
use command::{Action, Command, Question};
use refusal::Refusal;
use settings::Settings;

pub const CHAT_PATH: &str = "/endue-chat.js";
/// The gateway's data is stored under this name, so it must never change.
const OBJECT_NAME: &str = "desk";
/// 128 bits in base64.
const MIN_TOKEN_LENGTH: usize = 22;

pub struct Gateway {
    settings: Settings,
    objects: Namespace,
}

impl Gateway {
    pub fn configure(env: &Env) -> Part<Self> {
        Settings::read(env)?.map(|settings| Ok(Self { settings, objects: env.binding("DESK")? })).transpose()
    }

    pub async fn serve(&self, request: &Request, path: &str) -> Reply {
        // Browsers name the page on every write, and on every read from another origin.
        let is_listed = web::header(request, "origin")
            .map_or(request.method() == "GET", |page| self.settings.origins.contains(&page));
        let response = if is_listed || request.method() == "OPTIONS" {
            self.route(request, path).await?
        } else {
            let advice = "This page may not use the agent. Its owner can list it in GATEWAY_ORIGINS.";
            Reply::from(Refusal::new(403, "origin_not_allowed", advice))?
        };
        // Every page may read its reply, so that an unlisted one can show why it was refused. No cookie is involved.
        web::with_headers(
            web::editable(&response)?,
            &[
                ("access-control-allow-origin", "*"),
                ("access-control-allow-methods", "GET, PUT"),
                ("access-control-allow-headers", "authorization, content-type"),
                ("access-control-expose-headers", "retry-after"),
                ("access-control-max-age", "7200"),
            ],
        )
    }

    async fn route(&self, request: &Request, path: &str) -> Reply {
        let segments: Vec<_> = path.split('/').skip(2).collect();
        let wants_events =
            web::header(request, "accept").is_some_and(|types| types.contains("text/event-stream"));
        let (conversation, action) = match (request.method().as_str(), segments.as_slice()) {
            ("OPTIONS", _) => return web::streamed(204, &web_sys::Headers::new()?, None),
            ("GET", []) => {
                let agents: Vec<_> = self.settings.agents.iter().map(|agent| &agent.name).collect();
                return web::json(200, &json!({ "agents": agents, "max_input": self.settings.max_input }));
            }
            (_, segments) if !segments.iter().all(|segment| is_name(segment)) => {
                return Refusal::new(400, "invalid_id", "An id has 1 to 64 letters, digits, - and _.").into();
            }
            ("GET", &["conversations", conversation]) => (conversation, Action::History),
            ("GET", &["conversations", conversation, "turns", turn]) if wants_events => {
                (conversation, Action::Watch { turn: turn.into() })
            }
            ("GET", &["conversations", conversation, "turns", turn]) => {
                (conversation, Action::Show { turn: turn.into() })
            }
            ("PUT", &["conversations", conversation, "turns", turn]) => {
                match self.read_question(request).await {
                    Ok(question) => (
                        conversation,
                        Action::Ask { turn: turn.into(), question, address: self.address(request)? },
                    ),
                    Err(refusal) => return refusal.into(),
                }
            }
            _ => return Refusal::new(404, "not_found", "The gateway has no such route.").into(),
        };
        let Some(token) = visitor_token(request) else {
            let advice =
                format!("Send a random secret of {MIN_TOKEN_LENGTH} or more characters as the bearer token.");
            return Refusal::new(401, "no_visitor", advice).into();
        };
        let conversation = short(&Sha256::digest(format!("{conversation} {token}")));
        self.send_to_object(&Command { conversation, action }).await
    }

    async fn read_question(&self, request: &Request) -> Result<Question, Refusal> {
        let max = self.settings.max_input;
        let too_long =
            || Refusal::new(413, "too_long", format!("A message may have up to {max} characters."));
        // JSON can spell one character in 12 bytes.
        let body = Body::from(request).read(12 * max + 1024).await;
        let body = body.map_err(|_| too_long())?.map(|bytes| bytes.to_vec()).unwrap_or_default();
        let question: Question = serde_json::from_slice(&body).map_err(|_| {
            Refusal::new(
                400,
                "invalid_question",
                "Send JSON with the text as \"input\", and optionally \"agent\".",
            )
        })?;
        if question.input.chars().count() > max {
            Err(too_long())
        } else if question.input.trim().is_empty() {
            Err(Refusal::new(400, "invalid_question", "The message is empty."))
        } else {
            Ok(question)
        }
    }

    /// Tokens cost nothing to make, so limits count by network address. It is stored only as a keyed hash.
    fn address(&self, request: &Request) -> Result<String, JsValue> {
        let address =
            web::header(request, "cf-connecting-ip").and_then(|address| address.parse::<IpAddr>().ok());
        let network = match address.map(|address| address.to_canonical()) {
            // One household has a whole /64.
            Some(IpAddr::V6(address)) => format!("{:x}", address.to_bits() >> 64),
            Some(IpAddr::V4(address)) => address.to_string(),
            None => String::new(),
        };
        Ok(short(&hmac_sha256(self.settings.key.expose().as_bytes(), &network)?))
    }

    async fn send_to_object(&self, command: &Command) -> Reply {
        let request = RequestBuilder::new("https://gateway.invalid/").method(Method::POST).json(command);
        let request = request.map_err(JsError::from)?.into();
        self.objects.object(OBJECT_NAME).fetch(&request).await.or_else(|thrown| {
            web_sys::console::error_1(&thrown);
            Refusal::new(503, "unavailable", "The gateway is restarting. Send the same request again.").into()
        })
    }
}

pub fn chat_script(source: &str) -> Reply {
    let script = web::own(200, "text/javascript; charset=utf-8", source)?;
    web::with_headers(
        script,
        &[("access-control-allow-origin", "*"), ("cache-control", "public, max-age=3600")],
    )
}

fn visitor_token(request: &Request) -> Option<String> {
    let token = web::header(request, "authorization")?.strip_prefix("Bearer ")?.to_owned();
    (token.len() >= MIN_TOKEN_LENGTH).then_some(token)
}

fn is_name(text: &str) -> bool {
    (1..=64).contains(&text.len()) && text.bytes().all(|c| c.is_ascii_alphanumeric() || b"-_".contains(&c))
}

/// 144 bits of a hash, fit for a storage key.
fn short(hash: &[u8]) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(hash).chars().take(24).collect()
}
