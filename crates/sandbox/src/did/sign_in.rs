//! DIDWba sign-in, as Endue's document gives it.

use std::collections::BTreeMap;

use http::StatusCode;
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use super::Identities;
use super::canonical::canonical;
use crate::context::Context;
use crate::limits::MINUTE;
use crate::wire::{self, Request, RequestExt, Response, ResponseExt, ValueExt, iso, parse_iso};
use crate::{KeyIdForm, Millis};

const FRESH: Millis = 5 * MINUTE;

#[derive(Default)]
pub struct SignIn {
    /// When each unused nonce expires.
    nonces: BTreeMap<String, Millis>,
    /// Each token's DID, and when it expires.
    tokens: BTreeMap<String, (String, Millis)>,
}

impl SignIn {
    pub fn holder(&self, cx: &Context, token: &str) -> Option<&str> {
        let (did, expires_at) = self.tokens.get(token)?;
        (cx.now < *expires_at).then_some(did)
    }

    pub fn expire_tokens(&mut self) {
        self.tokens.clear();
    }

    pub fn serve(&mut self, cx: &mut Context, identities: &Identities, request: &Request) -> Response {
        let refuse = |why| wire::error(StatusCode::UNAUTHORIZED, "unauthorized", why);
        if cx.options.today {
            return refuse("Authentication is required.");
        }
        self.nonces.retain(|_, expires_at| cx.now < *expires_at);
        let proof = request.authorization("DIDWba").ok_or("Sign the nonce in WWW-Authenticate.");
        match proof.and_then(|proof| self.verify(cx, identities, proof)) {
            Ok(did) => {
                let (token, expires_at) = (cx.ids.next("sbx_did_"), cx.now + cx.options.token_ms);
                self.tokens.insert(token.clone(), (did, expires_at));
                wire::json(StatusCode::OK, &json!({ "token": token, "expires_at": iso(expires_at) }))
            }
            Err(why) => {
                let nonce = cx.ids.next("");
                self.nonces.insert(nonce.clone(), cx.now + FRESH);
                refuse(why).with("www-authenticate", format!("DIDWba nonce=\"{nonce}\""))
            }
        }
    }

    fn verify(&mut self, cx: &Context, identities: &Identities, proof: &str) -> Result<String, &'static str> {
        let mut fields = parameters(proof).ok_or("The DIDWba header is malformed.")?;
        let signature = fields.remove("signature").unwrap_or_default();
        if !fields.keys().eq(["did", "nonce", "timestamp", "verification_method"]) {
            return Err("The DIDWba header needs did, nonce, timestamp, verification_method and signature.");
        }
        let signed = Value::Object(fields);
        self.nonces.remove(signed.text("nonce")).ok_or("The nonce is unknown, used or expired.")?;
        let timestamp = parse_iso(signed.text("timestamp")).ok_or("The timestamp is not ISO 8601.")?;
        if timestamp.abs_diff(cx.now) > FRESH {
            return Err("The timestamp is more than five minutes off.");
        }
        let (did, key_id) = (signed.text("did"), signed.text("verification_method"));
        let form = if key_id.contains('#') { KeyIdForm::Full } else { KeyIdForm::Fragment };
        if ![form, KeyIdForm::Either].contains(&cx.options.key_id_form) {
            return Err("The DID document has no such key.");
        }
        let digest = Sha256::digest(canonical(&signed));
        identities.verify(did, key_id, &digest, signature.as_str().unwrap_or_default())?;
        Ok(did.into())
    }
}

/// Reads `a="1", b="2"`. None of the five values can hold a comma or a quote.
fn parameters(header: &str) -> Option<Map<String, Value>> {
    let parameter = |text: &str| {
        let (name, value) = text.trim().split_once("=\"")?;
        Some((name.into(), value.strip_suffix('"')?.into()))
    };
    header.split(',').map(parameter).collect()
}
