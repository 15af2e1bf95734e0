//! The authorization endpoint and its consent page.

use http::StatusCode;

use super::{AuthServer, Grant, Refusal, field};
use crate::Millis;
use crate::context::Context;
use crate::limits::MINUTE;
use crate::wire::{self, Form, Response, ResponseExt};

const CHALLENGE_LENGTH: usize = 43;

pub struct Authorization {
    pub(super) grant: Grant,
    pub callback: Callback,
    pub code_challenge: String,
    pub expires_at: Millis,
}

pub struct Callback {
    pub uri: String,
    state: Option<String>,
}

impl Callback {
    fn redirect(&self, cx: &Context, outcome: &[(&str, &str)]) -> Response {
        let mut query = form_urlencoded::Serializer::new(String::new());
        query.extend_pairs(outcome).extend_pairs(self.state.iter().map(|state| ("state", state)));
        let query = query.append_pair("iss", &cx.origin).finish();
        let separator = if self.uri.contains('?') { '&' } else { '?' };
        wire::empty(StatusCode::FOUND).with("location", format!("{}{separator}{query}", self.uri))
    }

    fn refuse(&self, cx: &Context, Refusal(code, description): Refusal) -> Response {
        self.redirect(cx, &[("error", code), ("error_description", description)])
    }
}

impl AuthServer {
    pub(super) fn authorize(&mut self, cx: &mut Context, query: &Form) -> Result<Response, Refusal> {
        let client = self.clients.get(field(query, "client_id"))?;
        let callback =
            Callback { uri: field(query, "redirect_uri").into(), state: query.get("state").cloned() };
        if !client.may_redirect_to(&callback.uri) {
            return Err(Refusal("invalid_request", "redirect_uri is not registered for this client."));
        }
        let grant = match check_flow(query).and_then(|()| Grant::requested(cx, &client.id, query)) {
            Ok(grant) => grant,
            Err(refusal) => return Ok(callback.refuse(cx, refusal)),
        };
        let code_challenge = field(query, "code_challenge").into();
        let authorization =
            Authorization { grant, callback, code_challenge, expires_at: cx.now + 10 * MINUTE };
        if cx.options.skip_consent {
            return Ok(self.allow(cx, authorization));
        }
        let id = cx.ids.next("req_");
        let page = consent_page(&id, &client.name, &authorization.grant);
        self.pending.insert(id, authorization);
        Ok(page)
    }

    pub(super) fn decide(&mut self, cx: &mut Context, query: &Form) -> Result<Response, Refusal> {
        let authorization = self.pending.remove(field(query, "request"));
        let authorization = authorization.ok_or(Refusal("invalid_request", "This was already decided."))?;
        Ok(match field(query, "decision") {
            "allow" => self.allow(cx, authorization),
            _ => authorization.callback.refuse(cx, Refusal("access_denied", "The request was denied.")),
        })
    }

    fn allow(&mut self, cx: &mut Context, authorization: Authorization) -> Response {
        let code = cx.ids.next("sbx_code_");
        let redirect = authorization.callback.redirect(cx, &[("code", &code)]);
        self.codes.insert(code, authorization);
        redirect
    }
}

fn check_flow(query: &Form) -> Result<(), Refusal> {
    if field(query, "response_type") != "code" {
        Err(Refusal("unsupported_response_type", "response_type must be code."))
    } else if field(query, "code_challenge_method") != "S256"
        || field(query, "code_challenge").len() != CHALLENGE_LENGTH
    {
        Err(Refusal("invalid_request", "PKCE with S256 is required."))
    } else {
        Ok(())
    }
}

fn consent_page(request_id: &str, client_name: &str, grant: &Grant) -> Response {
    let as_text = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;");
    let page = format!(
        include_str!("../../content/consent.html"),
        client = as_text(client_name),
        resource = as_text(&grant.resource),
        scopes = grant.scopes.join(", "),
        request = request_id,
    );
    wire::content(StatusCode::OK, "text/html; charset=utf-8", page)
        .with("content-security-policy", "default-src 'none'; style-src 'unsafe-inline'")
}
