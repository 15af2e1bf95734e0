//! The DID documents that the simulated Endue can resolve, and what it verifies against them.

mod canonical;
mod card;
mod sign_in;

use std::collections::BTreeMap;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use ed25519_dalek::{Signature, VerifyingKey};
use http::{StatusCode, Uri};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::context::{Context, Ids};
use crate::wire::{self, Response, ValueExt};
pub use card::verify_card;
pub use sign_in::SignIn;

/// The ready-made identity. Its private key is the throwaway seed of bytes 0 to 31.
pub const DEMO_DID: &str = "did:web:id.sandbox.example:agent:ag_01K5ANDB0X00000000000GVEST";
/// The fragment that names the key of [`DEMO_DID`].
pub const DEMO_KEY_ID: &str = "kid_demo";
const DEMO_PUBLIC_KEY: &str = "A6EHv_POEL4dcN0Y50vAmWfk1jCbpQ1fHdyGZBJVMbg";

/// A public key that should be able to sign in.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KeyRegistration {
    pub public_jwk: Value,
    pub did: Option<String>,
    /// A fragment, or the full id.
    pub key_id: Option<String>,
}

/// The names under which a key was registered.
#[derive(Clone, Debug, Serialize)]
pub struct RegisteredKey {
    pub did: String,
    pub key_id: String,
}

/// DID documents, by DID.
pub struct Identities(BTreeMap<String, Value>);

impl Identities {
    pub fn new() -> Self {
        let jwk = json!({ "kty": "OKP", "crv": "Ed25519", "x": DEMO_PUBLIC_KEY });
        Self([(DEMO_DID.into(), document(DEMO_DID, DEMO_KEY_ID, &jwk))].into())
    }

    pub fn register_key(&mut self, ids: &mut Ids, key: KeyRegistration) -> Result<RegisteredKey, String> {
        if key.public_jwk.get("d").is_some() {
            return Err("public_jwk holds a private key. Remove its member d.".into());
        }
        let did = key.did.unwrap_or_else(|| ids.next("did:web:id.sandbox.example:agent:ag_"));
        let key_id = key.key_id.map_or_else(|| ids.next("kid_"), |id| fragment(&id).into());
        self.register_document(document(&did, &key_id, &key.public_jwk))?;
        Ok(RegisteredKey { did, key_id })
    }

    pub fn register_document(&mut self, document: Value) -> Result<(), String> {
        let did = document.text("id");
        if location(did).is_none() {
            return Err("The DID must begin with did:web: or did:wba:.".into());
        }
        if !document.list("verificationMethod").iter().any(|method| public_key(method).is_some()) {
            return Err("There is no Ed25519 public key in it.".into());
        }
        self.0.insert(did.into(), document);
        Ok(())
    }

    pub fn serve_registration(&mut self, cx: &mut Context, body: &Value) -> Response {
        let key = KeyRegistration::deserialize(body).map_err(|error| error.to_string());
        match key.and_then(|key| self.register_key(cx.ids, key)) {
            Ok(registered) => wire::json(StatusCode::CREATED, &json!(registered)),
            Err(why) => wire::error(StatusCode::BAD_REQUEST, "invalid_request", &why),
        }
    }

    /// The document that is published at this URL.
    pub fn document_at(&self, url: &Uri) -> Option<&Value> {
        let wanted = Some(format!("{}{}", url.authority()?, url.path()));
        self.0.iter().find_map(|(did, document)| (location(did) == wanted).then_some(document))
    }

    /// Checks a base64url signature against one key of a DID.
    fn verify(&self, did: &str, key_id: &str, signed: &[u8], signature: &str) -> Result<(), &'static str> {
        let document = self.0.get(did).ok_or("The DID could not be resolved.")?;
        if key_id.split_once('#').is_some_and(|(owner, _)| owner != did) {
            return Err("The key belongs to another DID.");
        }
        let mut methods = document.list("verificationMethod").iter();
        let method = methods.find(|method| fragment(method.text("id")) == fragment(key_id));
        let key = method.and_then(public_key).ok_or("The DID document has no such key.")?;
        let signature = decode(signature).and_then(|bytes| Signature::from_slice(&bytes).ok());
        let signature = signature.ok_or("The signature is not 64 bytes of unpadded base64url.")?;
        key.verify_strict(signed, &signature).map_err(|_| "The signature does not match.")
    }
}

fn document(did: &str, key_id: &str, jwk: &Value) -> Value {
    let id = format!("{did}#{key_id}");
    json!({
        "@context": ["https://www.w3.org/ns/did/v1", "https://w3id.org/security/suites/jws-2020/v1"],
        "id": did,
        "verificationMethod": [{ "id": id, "type": "JsonWebKey2020", "controller": did, "publicKeyJwk": jwk }],
        "authentication": [id],
        "assertionMethod": [id],
    })
}

fn public_key(method: &Value) -> Option<VerifyingKey> {
    const ED25519_MULTICODEC: &[u8] = &[0xed, 0x01];
    let bytes = match method.get("publicKeyJwk") {
        Some(jwk) if jwk.text("kty") == "OKP" && jwk.text("crv") == "Ed25519" => decode(jwk.text("x"))?,
        _ => {
            let tagged =
                bs58::decode(method.text("publicKeyMultibase").strip_prefix('z')?).into_vec().ok()?;
            tagged.strip_prefix(ED25519_MULTICODEC)?.to_vec()
        }
    };
    VerifyingKey::try_from(bytes.as_slice()).ok()
}

fn decode(base64url: &str) -> Option<Vec<u8>> {
    BASE64_URL_SAFE_NO_PAD.decode(base64url).ok()
}

fn fragment(key_id: &str) -> &str {
    key_id.rsplit('#').next().unwrap_or(key_id)
}

pub fn host(did: &str) -> Option<String> {
    Some(did.split(':').nth(2)?.replace("%3A", ":"))
}

/// The URL of a DID's document, without its scheme.
fn location(did: &str) -> Option<String> {
    let name = did.strip_prefix("did:web:").or(did.strip_prefix("did:wba:"))?;
    let folder = name.split_once(':').map_or(".well-known".into(), |(_, path)| path.replace(':', "/"));
    Some(format!("{}/{folder}/did.json", host(did)?))
}
