//! PKCS#8 PEM, and what to say about the other things that people mistake for it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use ed25519_dalek::SigningKey;
use ed25519_dalek::pkcs8::{ALGORITHM_OID, PrivateKeyInfoRef};
use zeroize::Zeroizing;

use crate::{Error, Result, error};

const MAKE_ONE: &str = "Make an Ed25519 key with: openssl genpkey -algorithm ed25519";
/// The DER that comes before the seed in version 1, which every tool reads.
const PKCS8_PREFIX: &[u8] = b"\x30\x2e\x02\x01\x00\x30\x05\x06\x03\x2b\x65\x70\x04\x22\x04\x20";

pub(super) fn public_key_given() -> Error {
    error!(InvalidInput, "This is a public key, which cannot sign. Give the private key that belongs to it.")
}

pub(super) fn wrong_kind_of_key(kind: &str) -> Error {
    error!(InvalidInput, "This is {kind} key, and Endue takes only Ed25519. {MAKE_ONE}")
}

/// The base64 between a PEM file's two marker lines.
pub(super) fn body(key: &SigningKey) -> Zeroizing<String> {
    Zeroizing::new(STANDARD.encode(Zeroizing::new([PKCS8_PREFIX, key.as_bytes()].concat())))
}

/// Line breaks may be of any kind, missing, or written as `\n`, as in an environment variable.
pub(super) fn read(text: &str) -> Result<SigningKey> {
    let has = |label: &str| text.contains(&format!("BEGIN {label}"));
    let Some((_, rest)) = text.split_once("BEGIN PRIVATE KEY") else {
        return Err(match () {
            () if text.contains("ENCRYPTED") => {
                error!(
                    InvalidInput,
                    "This key is encrypted. Decrypt it first, with: openssl pkey -in KEY.pem"
                )
            }
            () if has("RSA PRIVATE") => wrong_kind_of_key("an RSA"),
            () if has("EC P") => wrong_kind_of_key("an elliptic-curve (EC)"),
            () if has("OPENSSH") => {
                error!(InvalidInput, "This key is in OpenSSH's format, not PKCS#8. {MAKE_ONE}")
            }
            () if text.contains("PUBLIC KEY") || has("CERTIFICATE") => public_key_given(),
            () => error!(InvalidInput, "This PEM file holds no private key. {MAKE_ONE}"),
        });
    };
    let damaged = || {
        error!(
            InvalidInput,
            "The PEM key is incomplete or damaged. Copy it again, with its BEGIN and END lines."
        )
    };
    let (body, _) = rest.split_once("END PRIVATE KEY").ok_or_else(damaged)?;
    let lines = body.split("\\n").flat_map(|line| line.split("\\r"));
    let mut base64 = Zeroizing::new(String::with_capacity(body.len()));
    base64.extend(
        lines.flat_map(str::chars).filter(|c| c.is_ascii_alphanumeric() || matches!(c, '+' | '/' | '=')),
    );
    // The decoder's error is not kept, since it quotes a character of the key.
    let der = Zeroizing::new(STANDARD.decode(base64.as_bytes()).map_err(|_| damaged())?);
    let info = PrivateKeyInfoRef::try_from(der.as_slice()).map_err(|cause| damaged().caused_by(cause))?;
    if info.algorithm.oid != ALGORITHM_OID {
        return Err(wrong_kind_of_key(match info.algorithm.oid.to_string().as_str() {
            "1.2.840.113549.1.1.1" | "1.2.840.113549.1.1.10" => "an RSA",
            "1.2.840.10045.2.1" => "an elliptic-curve (EC)",
            "1.3.101.110" => "an X25519",
            _ => "another kind of",
        }));
    }
    SigningKey::try_from(info).map_err(|cause| damaged().caused_by(cause))
}
