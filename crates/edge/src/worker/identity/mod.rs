//! An external agent's identity, published from a key that is held as a secret.

mod inbox;
mod webhook;

use std::rc::Rc;

use endue_core::identity::{Did, Identity, Key, card};
use serde_json::{Map, Value, json};
use wasm_bindgen::JsError;
use web_sys::Url;

use super::Part;
use super::env::{Env, Setting};
use crate::web::{self, Reply};
pub use inbox::InboxFeed;

const NAMES: &[&str] = &["IDENTITY_KEY", "IDENTITY_DID", "IDENTITY_KEY_ID", "IDENTITY_CARD"];
const CARD_PATH: &str = "/.well-known/agent-card.json";

pub struct HostedIdentity {
    identity: Identity,
    card: Value,
}

pub fn is_document(path: &str) -> bool {
    path == CARD_PATH || path.ends_with("/did.json")
}

impl HostedIdentity {
    pub fn configure(env: &Env) -> Part<Self> {
        if !env.mentions("IDENTITY_", NAMES)? {
            return Ok(None);
        }
        let key = env.required("IDENTITY_KEY", "Set it with: wrangler secret put IDENTITY_KEY < key.pem")?;
        let key = Key::import(&key).map_err(wrong("IDENTITY_KEY"))?;
        let did = env.required(
            "IDENTITY_DID",
            "It is did:web: and this Worker's host name, or what Endue assigned.",
        )?;
        let did = Did::parse(&did).map_err(wrong("IDENTITY_DID"))?;
        let key_id = env.text("IDENTITY_KEY_ID").unwrap_or_else(|| "key-1".into());
        let identity =
            Identity::new(Rc::new(key), did.as_str(), &key_id).map_err(wrong("IDENTITY_KEY_ID"))?;
        Ok(Some(Self { identity, card: read_card(env, &did)? }))
    }

    pub async fn serve(&self, url: &Url) -> Reply {
        let did = self.identity.did();
        match url.pathname().as_str() {
            CARD_PATH => {
                web::public_document(&self.identity.sign_card(&self.card).await.map_err(JsError::from)?)
            }
            path if did.published_at().expose_path() == path => {
                web::public_document(&self.identity.document())
            }
            _ => web::text(404, &format!("This identity's DID document belongs at {}.", did.document_url())),
        }
    }
}

fn wrong(name: &str) -> impl Fn(endue_core::Error) -> String {
    move |error| format!("{name} is wrong. {error}")
}

fn read_card(env: &Env, did: &Did) -> Setting<Value> {
    let given = env.text("IDENTITY_CARD").map_or(Ok(Map::new()), |text| serde_json::from_str(&text));
    let mut fields =
        given.map_err(|_| "IDENTITY_CARD must be a JSON object, such as {\"name\": \"Garden helper\"}.")?;
    let home = did.published_at().origin();
    let defaults = [
        ("name", home.trim_start_matches("https://")),
        ("description", "An external agent on Endue."),
        ("url", home),
    ];
    for (name, default) in defaults {
        fields.entry(name).or_insert(json!(default));
    }
    card::build(&fields.into()).map_err(wrong("IDENTITY_CARD"))
}
