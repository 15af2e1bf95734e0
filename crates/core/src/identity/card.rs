//! A2A 0.3 agent cards, signed with detached JWS.
//!
//! 0.3 does not say what the payload is. The first signature covers the whole card in canonical
//! form, as 1.0 has it. A second covers the card without its default values, which is what the
//! official 0.3 verifier checks.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::{Map, Value, json};

use super::document::find_key;
use super::{Identity, PublicKey, canonicalize};
use crate::{Json, Result, error};

const DEFAULTS: [(&str, &str); 2] = [("protocolVersion", "0.3.0"), ("preferredTransport", "JSONRPC")];
const MAX_SIGNATURES: usize = 16;

/// A whole, unsigned card from `fields`, which needs at least `name`, `description` and `url`.
pub fn build(fields: &Value) -> Result<Value> {
    let mut card = without_defaults(fields);
    // Here an empty list has a meaning: a scheme that needs no scopes.
    card.extend(
        fields.field("security").filter(|list| list.count() > 0).map(|list| ("security".into(), list)),
    );
    let text = |name: &str| {
        let value = card.get(name).filter(|value| value.is_string()).cloned();
        value.ok_or_else(|| error!(InvalidInput, "An agent card needs a \"{name}\"."))
    };
    let (name, description, url) = (text("name")?, text("description")?, text("url")?);
    if !url.as_str().is_some_and(|url| url.starts_with("https://") || url.starts_with("http://")) {
        return Err(error!(InvalidInput, "An agent card's \"url\" must begin with https://."));
    }
    let fallbacks = [
        ("protocolVersion", json!("0.3.0")),
        ("version", json!("1.0.0")),
        ("capabilities", json!({ "streaming": false })),
        ("defaultInputModes", json!(["text/plain"])),
        ("defaultOutputModes", json!(["text/plain"])),
        ("skills", json!([{ "id": "general", "name": name, "description": description }])),
    ];
    for (name, fallback) in fallbacks {
        card.entry(name).or_insert(fallback);
    }
    let skills = card.get_mut("skills").and_then(Value::as_array_mut);
    for skill in skills.ok_or_else(|| error!(InvalidInput, "An agent card's \"skills\" must be a list."))? {
        if let Some(missing) =
            ["id", "name", "description"].into_iter().find(|name| skill.text(name).is_none())
        {
            return Err(error!(InvalidInput, "Each skill of an agent card needs a \"{missing}\"."));
        }
        if skill.field("tags").is_none() {
            skill.set("tags", json!(["general"]));
        }
    }
    Ok(card.into())
}

impl Identity {
    /// The card that [`build`] makes of `fields`, with this identity's signatures.
    pub async fn sign_card(&self, fields: &Value) -> Result<Value> {
        let card = build(fields)?;
        let protected = canonicalize(&json!({ "alg": "EdDSA", "kid": self.key_id(), "typ": "JOSE" }))?;
        let protected = URL_SAFE_NO_PAD.encode(protected);
        let mut signatures = Vec::new();
        for payload in payloads(&card)? {
            let signature = self.sign(format!("{protected}.{payload}").as_bytes()).await?;
            signatures.push(json!({ "protected": protected, "signature": signature }));
        }
        Ok(card.with("signatures", signatures.into()))
    }
}

/// Whether one of the card's signatures holds. `signer` is a DID document or a public JWK.
pub fn verify(card: &Value, signer: &Value) -> Result<bool> {
    let only_key = signer.get("kty").map(|_| PublicKey::from_jwk(signer)).transpose()?;
    if only_key.is_none() && signer.text("id").is_none() {
        return Err(error!(InvalidInput, "A card is verified against a DID document or a public JWK."));
    }
    let payloads = payloads(card)?;
    let holds = |entry: Value| {
        let protected = entry.text("protected")?;
        let header: Value = serde_json::from_slice(&URL_SAFE_NO_PAD.decode(&protected).ok()?).ok()?;
        let key = only_key.or_else(|| find_key(signer, &header.text("kid")?).ok())?;
        let signature = URL_SAFE_NO_PAD.decode(entry.text("signature")?).ok()?;
        let is_understood =
            matches!(header.text("alg")?.as_str(), "EdDSA" | "Ed25519") && header.get("crit").is_none();
        let covers = |payload: &String| key.verifies(format!("{protected}.{payload}").as_bytes(), &signature);
        Some(is_understood && payloads.iter().any(covers))
    };
    Ok(card
        .field("signatures")
        .iter()
        .flat_map(Json::items)
        .take(MAX_SIGNATURES)
        .filter_map(holds)
        .any(|holds| holds))
}

/// The card's canonical forms in base64url: whole, and without defaults if that differs.
fn payloads(card: &Value) -> Result<Vec<String>> {
    let mut whole = card.as_object().cloned().unwrap_or_default();
    whole.remove("signatures");
    let mut payloads = Vec::new();
    for form in [whole, without_defaults(card)] {
        payloads.push(URL_SAFE_NO_PAD.encode(canonicalize(&form.into())?));
    }
    payloads.dedup();
    Ok(payloads)
}

fn without_defaults(card: &Value) -> Map<String, Value> {
    let Some(Value::Object(mut members)) = without_empty_values(card) else { return Map::new() };
    members.retain(|name, value| {
        name != "signatures" && !DEFAULTS.iter().any(|default| name == default.0 && value == default.1)
    });
    members
}

fn without_empty_values(value: &Value) -> Option<Value> {
    let pruned: Value = match value {
        Value::Array(items) => items.iter().filter_map(without_empty_values).collect(),
        Value::Object(members) => members
            .iter()
            .filter_map(|(name, member)| Some((name.clone(), without_empty_values(member)?)))
            .collect(),
        other => other.clone(),
    };
    (![Value::Null, json!(""), json!([]), json!({})].contains(&pruned)).then_some(pruned)
}
