//! Issuing, rotating and revoking tokens.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use http::{StatusCode, header};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{AuthServer, Grant, Refusal, field};
use crate::context::Context;
use crate::wire::{self, Form, Request, RequestExt, Response, ValueExt};
use crate::{Millis, endue, exayard};

const DEMO_TOKEN: &str = "sbx_oauth_demo";

/// A family is all the tokens that descend from one grant. Revoking it ends them all.
#[derive(Default)]
pub struct Tokens {
    families: BTreeMap<String, Grant>,
    /// Each access token's family, and when it expires.
    access: BTreeMap<String, (String, Millis)>,
    /// Each refresh token's family, and whether it was used.
    refresh: BTreeMap<String, (String, bool)>,
}

impl Tokens {
    fn issue(&mut self, cx: &mut Context, family: String, grant: Grant, can_refresh: bool) -> Response {
        let access_token = cx.ids.next("sbx_at_");
        self.access.insert(access_token.clone(), (family.clone(), cx.now + cx.options.token_ms));
        let mut body = json!({
            "access_token": access_token,
            "token_type": "Bearer",
            "expires_in": cx.options.token_ms / 1000,
            "scope": grant.scopes.join(" "),
        });
        if can_refresh {
            let refresh_token = cx.ids.next("sbx_rt_");
            self.refresh.insert(refresh_token.clone(), (family.clone(), false));
            body = body.and(json!({ "refresh_token": refresh_token }));
        }
        self.families.insert(family, grant);
        wire::json(StatusCode::OK, &body)
    }

    fn rotate(&mut self, cx: &mut Context, client_id: &str, form: &Form) -> Result<Response, Refusal> {
        let unknown = || Refusal("invalid_grant", "The refresh token is unknown or revoked.");
        let (family, used) = self.refresh.get_mut(field(form, "refresh_token")).ok_or_else(unknown)?;
        let grant =
            self.families.get(family).filter(|grant| grant.client_id == client_id).ok_or_else(unknown)?;
        check_resource(grant, form)?;
        let (family, grant) = (family.clone(), grant.clone());
        if std::mem::replace(used, true) {
            self.families.remove(&family);
            return Err(Refusal(
                "invalid_grant",
                "The refresh token was used twice, so the grant is revoked.",
            ));
        }
        Ok(self.issue(cx, family, grant, true))
    }
}

fn check_resource(grant: &Grant, form: &Form) -> Result<(), Refusal> {
    if grant.resource == field(form, "resource") {
        Ok(())
    } else {
        Err(Refusal("invalid_target", "resource must be the one that was authorized."))
    }
}

fn read_form(request: &Request) -> Result<Form, Refusal> {
    match request.header(header::CONTENT_TYPE) {
        Some(kind) if kind.starts_with("application/x-www-form-urlencoded") => Ok(wire::form(request.body())),
        _ => Err(Refusal("invalid_request", "The body must be application/x-www-form-urlencoded.")),
    }
}

impl AuthServer {
    /// The scopes of an access token, if it is good at the origin where it was shown.
    pub fn scopes(&self, cx: &Context, token: &str) -> Option<Vec<String>> {
        if token == DEMO_TOKEN {
            return Some(endue::SCOPES.iter().chain(exayard::SCOPES).map(|&scope| scope.into()).collect());
        }
        let (family, expires_at) = self.tokens.access.get(token)?;
        let grant = self.tokens.families.get(family)?;
        (cx.now < *expires_at && grant.resource == format!("{}/mcp", cx.origin)).then(|| grant.scopes.clone())
    }

    pub fn expire_access_tokens(&mut self) {
        self.tokens.access.clear();
    }

    pub(super) fn token(&mut self, cx: &mut Context, request: &Request) -> Result<Response, Refusal> {
        let form = read_form(request)?;
        let client = self.clients.authenticate(request, &form)?;
        let client_id = client.id.clone();
        match field(&form, "grant_type") {
            "authorization_code" => self.redeem(cx, &client_id, &form),
            "refresh_token" => self.tokens.rotate(cx, &client_id, &form),
            "client_credentials" if client.secret.is_some() => {
                let (grant, family) = (Grant::requested(cx, &client_id, &form)?, cx.ids.next(""));
                Ok(self.tokens.issue(cx, family, grant, false))
            }
            "client_credentials" => Err(Refusal("unauthorized_client", "This grant needs a client secret.")),
            _ => Err(Refusal("unsupported_grant_type", "There is no such grant type.")),
        }
    }

    fn redeem(&mut self, cx: &mut Context, client_id: &str, form: &Form) -> Result<Response, Refusal> {
        // The code names the family, so that a second use can revoke what the first one got.
        let code = field(form, "code");
        let Some(authorization) = self.codes.remove(code).filter(|found| cx.now < found.expires_at) else {
            self.tokens.families.remove(code);
            return Err(Refusal("invalid_grant", "The code is unknown, used or expired."));
        };
        if authorization.grant.client_id != client_id
            || authorization.callback.uri != field(form, "redirect_uri")
        {
            return Err(Refusal("invalid_grant", "The code was issued to another client or redirect_uri."));
        }
        if BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(field(form, "code_verifier")))
            != authorization.code_challenge
        {
            return Err(Refusal("invalid_grant", "code_verifier does not match the challenge."));
        }
        check_resource(&authorization.grant, form)?;
        Ok(self.tokens.issue(cx, code.into(), authorization.grant, true))
    }

    pub(super) fn revoke(&mut self, request: &Request) -> Result<Response, Refusal> {
        let form = read_form(request)?;
        self.clients.authenticate(request, &form)?;
        let token = field(&form, "token");
        self.tokens.access.remove(token);
        if let Some((family, _)) = self.tokens.refresh.get(token) {
            self.tokens.families.remove(family);
        }
        Ok(wire::empty(StatusCode::OK))
    }
}
