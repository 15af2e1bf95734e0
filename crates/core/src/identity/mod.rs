//! An outside agent's identity: an Ed25519 key under a DID, with which it signs in to Endue and
//! signs its agent card.

pub mod card;
mod did;
mod document;
mod jcs;
mod key;
mod pem;
mod sign_in;

use std::cell::OnceCell;
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
pub use did::Did;
pub use jcs::canonicalize;
pub use key::{Key, PublicKey, Signer};
pub use sign_in::DidSignIn;

use crate::auth::is_token;
use crate::{Result, error};

/// A key, with the DID and key id under which it is published. Clones share the key.
#[derive(Clone)]
pub struct Identity {
    signer: Rc<dyn Signer>,
    did: Did,
    fragment: String,
    /// The one host that it signs in to.
    home: Rc<OnceCell<String>>,
}

impl Identity {
    /// `key_id` is the fragment, with or without its `#`, or the whole DID URL.
    pub fn new(signer: Rc<dyn Signer>, did: &str, key_id: &str) -> Result<Self> {
        let did = Did::parse(did)?;
        let (owner, fragment) = key_id.trim().split_once('#').unwrap_or(("", key_id.trim()));
        if !owner.is_empty() && owner != did.as_str() {
            return Err(error!(InvalidInput, "The key id belongs to another DID than {}.", did.as_str()));
        }
        if !is_token(fragment) || fragment.contains(['"', '\\', '#']) || fragment.starts_with("did:") {
            return Err(error!(
                InvalidInput,
                "The key id must be a fragment such as kid_…, or the DID followed by # and one."
            ));
        }
        Ok(Self { signer, did, fragment: fragment.into(), home: Rc::default() })
    }

    /// The DID.
    pub fn did(&self) -> &Did {
        &self.did
    }

    /// The key's whole id: the DID, `#` and the fragment.
    pub fn key_id(&self) -> String {
        format!("{}#{}", self.did.as_str(), self.fragment)
    }

    /// The public half of the key.
    pub fn public_key(&self) -> PublicKey {
        self.signer.public_key()
    }

    /// The signature of `message`, in base64url.
    pub async fn sign(&self, message: &[u8]) -> Result<String> {
        Ok(URL_SAFE_NO_PAD.encode(self.signer.sign(message).await?))
    }
}

impl std::fmt::Debug for Identity {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Identity({})", self.key_id())
    }
}
