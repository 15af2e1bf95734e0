//! Signed A2A 0.3 agent cards.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::Value;

use super::canonical::canonical;
use super::{Identities, decode};
use crate::wire::ValueExt;

const REQUIRED: &str =
    "protocolVersion name description url version capabilities defaultInputModes defaultOutputModes skills";

/// A card is good if it is complete and one of its detached signatures is by a key of `did`.
pub fn verify_card(identities: &Identities, did: &str, card: &Value) -> Result<(), String> {
    if let Some(missing) = REQUIRED.split(' ').find(|member| card.at(member).is_null()) {
        return Err(format!("{missing} is missing."));
    }
    let mut unsigned = card.clone();
    unsigned.as_object_mut().and_then(|members| members.remove("signatures"));
    let payload = BASE64_URL_SAFE_NO_PAD.encode(canonical(&unsigned));

    let verify = |entry: &Value| {
        let protected = entry.text("protected");
        let header = decode(protected).and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
        let header = header.filter(|header| header.text("alg") == "EdDSA").ok_or("The alg must be EdDSA.")?;
        let signed = format!("{protected}.{payload}");
        identities.verify(did, header.text("kid"), signed.as_bytes(), entry.text("signature"))
    };
    let verdict = card.list("signatures").iter().map(verify).reduce(Result::or);
    Ok(verdict.unwrap_or(Err("There is no signature."))?)
}
