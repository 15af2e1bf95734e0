//! OAuth clients: pre-registered, dynamically registered, or described by a metadata document.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use http::{StatusCode, Uri};
use serde_json::{Value, json};

use super::{Refusal, field};
use crate::context::Context;
use crate::wire::{self, Form, Request, RequestExt, Response, ValueExt};

const PUBLIC_CLIENT: &str = "sandbox-app";

pub struct Client {
    pub id: String,
    pub name: String,
    pub secret: Option<String>,
    redirect_uris: Vec<String>,
}

impl Client {
    pub fn may_redirect_to(&self, uri: &str) -> bool {
        self.redirect_uris.iter().any(|known| known == uri) || (self.id == PUBLIC_CLIENT && is_loopback(uri))
    }

    fn described(id: String, secret: Option<String>, metadata: &Value) -> Result<Self, Refusal> {
        let uris = metadata.list("redirect_uris").iter();
        let redirect_uris: Vec<String> = uris.map(|uri| uri.as_str().unwrap_or_default().into()).collect();
        let is_allowed =
            |uri: &String| !uri.contains('#') && (uri.starts_with("https://") || is_loopback(uri));
        if !redirect_uris.iter().all(is_allowed) || (redirect_uris.is_empty() && secret.is_none()) {
            return Err(Refusal(
                "invalid_redirect_uri",
                "Redirect URIs must be https or loopback, with no fragment.",
            ));
        }
        Ok(Self {
            id,
            secret,
            redirect_uris,
            name: metadata.optional("client_name").unwrap_or("An app").into(),
        })
    }
}

fn is_loopback(uri: &str) -> bool {
    uri.parse::<Uri>().is_ok_and(|uri| {
        uri.scheme_str() == Some("http") && matches!(uri.host(), Some("localhost" | "127.0.0.1" | "[::1]"))
    })
}

pub struct Clients(BTreeMap<String, Client>);

impl Clients {
    pub fn new() -> Self {
        let mut clients = Self(BTreeMap::new());
        for (id, secret) in [(PUBLIC_CLIENT, None), ("sandbox-service", Some("sandbox-secret".into()))] {
            clients.add(Client { id: id.into(), name: id.into(), secret, redirect_uris: Vec::new() });
        }
        clients
    }

    fn add(&mut self, client: Client) {
        self.0.insert(client.id.clone(), client);
    }

    pub(super) fn get(&self, id: &str) -> Result<&Client, Refusal> {
        self.0.get(id).ok_or(Refusal("invalid_client", "There is no such client."))
    }

    pub fn knows_documents(&self) -> bool {
        self.0.keys().any(|id| id.starts_with("https://"))
    }

    pub fn add_document(&mut self, metadata: &Value) -> Result<(), String> {
        let id = metadata.text("client_id");
        if !id.parse::<Uri>().is_ok_and(|url| url.scheme_str() == Some("https") && url.path() != "/") {
            return Err("client_id must be an https URL with a path.".into());
        }
        self.add(Client::described(id.into(), None, metadata).map_err(|Refusal(_, why)| why)?);
        Ok(())
    }

    pub(super) fn register(&mut self, cx: &mut Context, metadata: &Value) -> Result<Response, Refusal> {
        let method = metadata.optional("token_endpoint_auth_method").unwrap_or("client_secret_basic");
        if !metadata.is_object() || !["none", "client_secret_basic", "client_secret_post"].contains(&method) {
            return Err(Refusal(
                "invalid_client_metadata",
                "Send JSON with a supported authentication method.",
            ));
        }
        let secret = (method != "none").then(|| cx.ids.next("sbx_secret_"));
        let client = Client::described(cx.ids.next("client_"), secret, metadata)?;
        let secret =
            client.secret.as_ref().map(|s| json!({ "client_secret": s, "client_secret_expires_at": 0 }));
        let assigned = json!({ "client_id": client.id, "token_endpoint_auth_method": method });
        self.add(client);
        Ok(wire::json(StatusCode::CREATED, &metadata.clone().and(assigned).and(secret.unwrap_or_default())))
    }

    pub(super) fn authenticate(&self, request: &Request, form: &Form) -> Result<&Client, Refusal> {
        let basic = request.authorization("Basic").and_then(|text| BASE64_STANDARD.decode(text).ok());
        let basic = basic.and_then(|bytes| String::from_utf8(bytes).ok());
        let (id, secret) = match basic.as_ref().and_then(|pair| pair.split_once(':')) {
            Some((id, secret)) => (id, Some(secret)),
            None => (field(form, "client_id"), form.get("client_secret").map(String::as_str)),
        };
        let client = self.get(id)?;
        if client.secret.as_deref() == secret {
            Ok(client)
        } else {
            Err(Refusal("invalid_client", "Wrong secret."))
        }
    }
}
