//! Ed25519 keys, and their JWK form.

use std::fmt;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ed25519_dalek::{Signature, Signer as _, SigningKey, VerifyingKey};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use zeroize::{Zeroize, Zeroizing};

use super::pem;
use crate::{Host, Json, LocalFuture, Result, error};

/// Something that signs with an Ed25519 key, which it need not be able to show.
pub trait Signer {
    /// The public half of the key.
    fn public_key(&self) -> PublicKey;

    /// Signs `message`.
    fn sign<'a>(&'a self, message: &'a [u8]) -> LocalFuture<'a, Result<[u8; 64]>>;

    /// Whether `text` holds the private key, as a JWK or a PEM file writes it.
    fn is_revealed_by(&self, _text: &str) -> bool {
        false
    }
}

/// A private key. It is wiped when dropped, and prints redacted.
#[derive(Clone)]
pub struct Key(SigningKey);

impl Key {
    /// A new key.
    pub fn generate(host: &impl Host) -> Self {
        let mut seed = Zeroizing::new([0; 32]);
        host.fill_random(seed.as_mut());
        Self::from_seed(&seed)
    }

    /// The key with this seed.
    pub fn from_seed(seed: &[u8; 32]) -> Self {
        Self(SigningKey::from_bytes(seed))
    }

    /// Reads a key file, whether it is a JWK or PKCS#8 PEM.
    pub fn import(text: &str) -> Result<Self> {
        if text.contains("BEGIN ") {
            return pem::read(text).map(Self);
        }
        if text.contains('\0') {
            return Err(error!(
                InvalidInput,
                "The key file is binary or UTF-16. Save it as a JWK or as PEM, in UTF-8."
            ));
        }
        if text.trim_start().starts_with("ssh-") {
            return Err(pem::public_key_given());
        }
        // A JWK may come with a byte order mark, a comment or a code fence around it.
        let object =
            text.find('{').and_then(|start| text.get(start..=text.rfind('}')?)).ok_or_else(|| {
                error!(
                    InvalidInput,
                    "There is no key here: the text is empty or cut short, or is neither PEM nor a JWK."
                )
            })?;
        let mut jwk: Value = serde_json::from_str(object)
            .map_err(|cause| error!(InvalidInput, "The JWK is not valid JSON: {cause}.").caused_by(cause))?;
        let key = Self::from_jwk(&jwk);
        if let Some(Value::String(seed)) = jwk.get_mut("d") {
            seed.zeroize();
        }
        key
    }

    /// Reads a private JWK.
    pub fn from_jwk(jwk: &Value) -> Result<Self> {
        check_key_type(jwk)?;
        let seed = Zeroizing::new(jwk_bytes(jwk, "d").ok_or_else(pem::public_key_given)??);
        let key = Self::from_seed(&seed);
        if jwk_bytes(jwk, "x").transpose()?.is_some_and(|public| public != key.0.verifying_key().to_bytes()) {
            return Err(error!(
                InvalidInput,
                "The JWK's public part (x) does not belong to its private part (d)."
            ));
        }
        Ok(key)
    }

    /// The private JWK, as JSON text.
    pub fn to_jwk(&self) -> Zeroizing<String> {
        let public = URL_SAFE_NO_PAD.encode(self.0.verifying_key());
        Zeroizing::new(
            [r#"{"kty":"OKP","crv":"Ed25519","x":""#, &public, r#"","d":""#, &self.seed_text(), r#""}"#]
                .concat(),
        )
    }

    /// The key as PKCS#8 PEM, as `openssl genpkey` writes it.
    pub fn to_pem(&self) -> Zeroizing<String> {
        Zeroizing::new(
            ["-----BEGIN PRIVATE KEY-----\n", &pem::body(&self.0), "\n-----END PRIVATE KEY-----\n"].concat(),
        )
    }

    fn seed_text(&self) -> Zeroizing<String> {
        Zeroizing::new(URL_SAFE_NO_PAD.encode(self.0.as_bytes()))
    }
}

impl Signer for Key {
    fn public_key(&self) -> PublicKey {
        PublicKey(self.0.verifying_key())
    }

    fn sign<'a>(&'a self, message: &'a [u8]) -> LocalFuture<'a, Result<[u8; 64]>> {
        Box::pin(async move { Ok(self.0.sign(message).to_bytes()) })
    }

    fn is_revealed_by(&self, text: &str) -> bool {
        text.contains(self.seed_text().as_str()) || text.contains(pem::body(&self.0).as_str())
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Key([redacted])")
    }
}

/// A public key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PublicKey(VerifyingKey);

impl PublicKey {
    /// The key with these 32 bytes.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        VerifyingKey::try_from(bytes)
            .map(Self)
            .map_err(|cause| error!(InvalidInput, "This is not an Ed25519 public key.").caused_by(cause))
    }

    /// Reads a JWK's public part.
    pub fn from_jwk(jwk: &Value) -> Result<Self> {
        check_key_type(jwk)?;
        Self::from_bytes(
            &jwk_bytes(jwk, "x").ok_or_else(|| error!(InvalidInput, "The JWK has no public part (x)."))??,
        )
    }

    /// The public JWK, which is what Endue asks for when a key is registered.
    pub fn to_jwk(&self) -> Value {
        json!({ "crv": "Ed25519", "kty": "OKP", "x": URL_SAFE_NO_PAD.encode(self.0) })
    }

    /// The key's RFC 7638 thumbprint, which makes a good key id where none was assigned.
    pub fn thumbprint(&self) -> String {
        let members = format!(r#"{{"crv":"Ed25519","kty":"OKP","x":"{}"}}"#, URL_SAFE_NO_PAD.encode(self.0));
        URL_SAFE_NO_PAD.encode(Sha256::digest(members))
    }

    /// Whether `signature` is this key's signature of `message`.
    pub fn verifies(&self, message: &[u8], signature: &[u8]) -> bool {
        Signature::from_slice(signature)
            .is_ok_and(|signature| self.0.verify_strict(message, &signature).is_ok())
    }
}

fn check_key_type(jwk: &Value) -> Result<()> {
    match (jwk.text("kty").as_deref(), jwk.text("crv").as_deref()) {
        (Some("OKP"), Some("Ed25519")) => Ok(()),
        (Some("RSA"), _) => Err(pem::wrong_kind_of_key("an RSA")),
        (Some("EC"), _) => Err(pem::wrong_kind_of_key("an elliptic-curve (EC)")),
        (Some("OKP"), Some("X25519")) => Err(pem::wrong_kind_of_key("an X25519")),
        (Some(_), _) => {
            Err(error!(InvalidInput, r#"The JWK must have exactly "kty": "OKP" and "crv": "Ed25519"."#))
        }
        (None, _) if jwk.get("keys").is_some() => {
            Err(error!(InvalidInput, "This is a set of JWKs. Give the one key."))
        }
        (None, _) => Err(error!(InvalidInput, "This is not a JWK: it has no \"kty\".")),
    }
}

fn jwk_bytes(jwk: &Value, member: &str) -> Option<Result<[u8; 32]>> {
    let bytes = URL_SAFE_NO_PAD
        .decode(jwk.get(member)?.as_str()?.trim().trim_end_matches('='))
        .ok()
        .map(Zeroizing::new);
    let bytes = bytes.and_then(|bytes| <[u8; 32]>::try_from(bytes.as_slice()).ok());
    Some(bytes.ok_or_else(|| error!(InvalidInput, "The JWK's \"{member}\" must be 32 bytes in base64url.")))
}
