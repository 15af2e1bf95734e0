//! The DID document, in which a verifier finds the key.

use serde_json::{Value, json};

use super::{Identity, PublicKey};
use crate::http::Fetched;
use crate::{Host, Json, Result, error};

/// The multicodec prefix of an Ed25519 public key.
const ED25519_PUBLIC: &[u8] = b"\xed\x01";

impl Identity {
    /// The document to publish at [`Did::document_url`](super::Did::document_url).
    pub fn document(&self) -> Value {
        let (did, key_id) = (self.did.as_str(), self.key_id());
        json!({
            "@context": ["https://www.w3.org/ns/did/v1", "https://w3id.org/security/suites/jws-2020/v1"],
            "id": did,
            "verificationMethod": [
                { "id": key_id, "type": "JsonWebKey2020", "controller": did, "publicKeyJwk": self.public_key().to_jwk() }
            ],
            "authentication": [key_id],
            "assertionMethod": [key_id],
        })
    }

    /// Checks that `document` lets this identity sign in.
    pub fn check_document(&self, document: &Value) -> Result<()> {
        let key_id = self.key_id();
        if document.text("id").as_deref() != Some(self.did.as_str()) {
            return Err(error!(InvalidInput, "The document's id is not {}.", self.did.as_str()));
        }
        if find_key(document, &key_id)? != self.public_key() {
            return Err(error!(InvalidInput, "The document has another public key under {key_id}."));
        }
        if !entries(document, "authentication").any(|entry| id_of(document, entry).as_ref() == Some(&key_id))
        {
            return Err(error!(
                InvalidInput,
                "The document does not list {key_id} under \"authentication\"."
            ));
        }
        Ok(())
    }

    /// Fetches the published document, and checks it.
    pub async fn check_published(&self, host: &impl Host) -> Result<()> {
        let url = self.did.document_url();
        let document = Fetched::get(host, self.did.published_at()).await;
        let document =
            document.map_err(|error| error.advise(&format!("The DID document has to be at {url}.")))?;
        self.check_document(&document.convert())
    }
}

fn entries<'a>(document: &'a Value, list: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    document.get(list).and_then(Value::as_array).into_iter().flatten()
}

/// The whole id of a verification method, or of a reference to one.
fn id_of(document: &Value, entry: &Value) -> Option<String> {
    let id = entry.get("id").unwrap_or(entry).as_str()?;
    Some(if id.starts_with('#') { document.text("id")? + id } else { id.into() })
}

/// The key that a document publishes under a whole key id.
pub(super) fn find_key(document: &Value, key_id: &str) -> Result<PublicKey> {
    let lists = ["verificationMethod", "authentication", "assertionMethod"];
    let methods =
        || lists.into_iter().flat_map(|list| entries(document, list)).filter(|entry| entry.is_object());
    let Some(method) = methods().find(|method| id_of(document, method).as_deref() == Some(key_id)) else {
        let known: Vec<_> = methods().filter_map(|method| id_of(document, method)).collect();
        return Err(error!(
            InvalidInput,
            "The document has no key {key_id}. It has: [{}].",
            known.join(", ")
        ));
    };
    if let Some(jwk) = method.get("publicKeyJwk") {
        if jwk.get("d").is_some() {
            return Err(error!(
                InvalidInput,
                "The document holds the private key. Take it down, and make a new key."
            ));
        }
        return PublicKey::from_jwk(jwk);
    }
    let multibase =
        method.text("publicKeyMultibase").and_then(|text| Some(text.strip_prefix('z')?.to_owned()));
    let base58 = multibase.or_else(|| method.text("publicKeyBase58")).filter(|text| text.len() < 64);
    let bytes = base58.and_then(|text| bs58::decode(text).into_vec().ok()).unwrap_or_default();
    PublicKey::from_bytes(bytes.strip_prefix(ED25519_PUBLIC).filter(|key| key.len() == 32).unwrap_or(&bytes))
}
