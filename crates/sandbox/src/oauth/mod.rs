//! The OAuth server that both simulated services name, and what they tell clients about it.

mod authorize;
mod clients;
mod tokens;

use std::collections::BTreeMap;

use http::StatusCode;
use serde_json::{Value, json};

use crate::context::Context;
use crate::wire::{self, Form, Request, Response, ResponseExt};
use crate::{Service, endue, exayard};

const RESOURCE_METADATA: &str = "/.well-known/oauth-protected-resource";

pub struct AuthServer {
    pub clients: clients::Clients,
    /// Requests that wait on the consent page, by id.
    pending: BTreeMap<String, authorize::Authorization>,
    codes: BTreeMap<String, authorize::Authorization>,
    tokens: tokens::Tokens,
}

/// An OAuth error code and its description.
struct Refusal(&'static str, &'static str);

impl From<Refusal> for Response {
    fn from(Refusal(code, description): Refusal) -> Self {
        let status =
            if code == "invalid_client" { StatusCode::UNAUTHORIZED } else { StatusCode::BAD_REQUEST };
        wire::json(status, &json!({ "error": code, "error_description": description }))
    }
}

/// What a client was allowed to do, and where.
#[derive(Clone)]
struct Grant {
    client_id: String,
    resource: String,
    scopes: Vec<String>,
}

impl Grant {
    /// Reads `resource` and `scope`. With no scope, the grant has all of the resource's.
    fn requested(cx: &Context, client_id: &str, form: &Form) -> Result<Self, Refusal> {
        let unknown = || Refusal("invalid_target", "resource must be the URL of a simulated MCP server.");
        let resource = field(form, "resource");
        let known = match resource.strip_suffix("/mcp").map(|origin| cx.options.origins.service_at(origin)) {
            Some(Service::Endue) => endue::SCOPES,
            Some(Service::Exayard) => exayard::SCOPES,
            _ => return Err(unknown()),
        };
        let asked: Vec<_> =
            field(form, "scope").split_whitespace().filter(|s| *s != "offline_access").collect();
        if asked.iter().any(|scope| !known.contains(scope)) {
            return Err(Refusal("invalid_scope", "The resource has no such scope."));
        }
        let scopes = known.iter().filter(|scope| asked.is_empty() || asked.contains(scope));
        Ok(Self {
            client_id: client_id.into(),
            resource: resource.into(),
            scopes: scopes.map(|&s| s.into()).collect(),
        })
    }
}

fn field<'a>(form: &'a Form, name: &str) -> &'a str {
    form.get(name).map_or("", String::as_str)
}

impl AuthServer {
    pub fn new() -> Self {
        Self {
            clients: clients::Clients::new(),
            pending: BTreeMap::new(),
            codes: BTreeMap::new(),
            tokens: tokens::Tokens::default(),
        }
    }

    pub fn serve(&mut self, cx: &mut Context, request: &Request, json_body: &Value) -> Response {
        let query = wire::form(request.uri().query().unwrap_or_default());
        let outcome = match (request.method().as_str(), request.uri().path()) {
            ("GET", "/.well-known/oauth-authorization-server") => Ok(self.metadata(cx)),
            ("GET", "/authorize") => self.authorize(cx, &query),
            ("GET", "/consent") => self.decide(cx, &query),
            ("POST", "/register") => self.clients.register(cx, json_body),
            ("POST", "/token") => self.token(cx, request),
            ("POST", "/revoke") => self.revoke(request),
            _ => Ok(wire::empty(StatusCode::NOT_FOUND)),
        };
        outcome.unwrap_or_else(Response::from).with("cache-control", "no-store")
    }

    fn metadata(&self, cx: &Context) -> Response {
        let issuer = &cx.origin;
        let metadata = json!({
            "issuer": issuer,
            "authorization_endpoint": format!("{issuer}/authorize"),
            "token_endpoint": format!("{issuer}/token"),
            "registration_endpoint": format!("{issuer}/register"),
            "revocation_endpoint": format!("{issuer}/revoke"),
            "scopes_supported": ([endue::SCOPES, exayard::SCOPES, &["offline_access"]].concat()),
            "response_types_supported": ["code"],
            "grant_types_supported": ["authorization_code", "refresh_token", "client_credentials"],
            "token_endpoint_auth_methods_supported": ["none", "client_secret_basic", "client_secret_post"],
            "code_challenge_methods_supported": ["S256"],
            "authorization_response_iss_parameter_supported": true,
            "client_id_metadata_document_supported": self.clients.knows_documents(),
        });
        wire::json(StatusCode::OK, &metadata)
    }
}

/// Whether an unknown credential counts as a full API key. The sandbox's own tokens never do, so they can expire.
pub fn passes_as_key(cx: &Context, key: &str) -> bool {
    cx.options.any_key && !key.is_empty() && !key.starts_with("sbx_") && key != "sk_sandbox_revoked"
}

pub fn is_resource_metadata(path: &str) -> bool {
    matches!(path.strip_prefix(RESOURCE_METADATA), Some("" | "/mcp"))
}

pub fn resource_metadata(cx: &Context, name: &str, scopes: &[&str]) -> Response {
    let metadata = json!({
        "resource": format!("{}/mcp", cx.origin),
        "resource_name": name,
        "authorization_servers": [cx.options.origins.oauth],
        "scopes_supported": scopes,
        "bearer_methods_supported": ["header"],
    });
    wire::json(StatusCode::OK, &metadata)
}

pub fn challenge(cx: &Context, realm: &str) -> String {
    format!("Bearer realm=\"{realm}\", resource_metadata=\"{}{RESOURCE_METADATA}\"", cx.origin)
}

pub fn step_up_challenge(cx: &Context, scope: &str) -> String {
    let metadata = format!("{}{RESOURCE_METADATA}", cx.origin);
    format!("Bearer error=\"insufficient_scope\", scope=\"{scope}\", resource_metadata=\"{metadata}\"")
}
