//! Held replies on their way to and from the table. Each is encrypted with a key that only its write id gives.

use base64::prelude::{BASE64_STANDARD, Engine};
use endue_core::{Host, Millis};
use endue_fetch::Fetch;
use endue_relay::{Recorded, ReplyStore};
use js_sys::{Array, Object, Reflect, Uint8Array};
use sha2::{Digest, Sha256};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Request, RequestInit};

use super::reply_table;
use crate::worker::durable::Namespace;

const CIPHER: &str = "AES-GCM";
const NONCE_BYTES: usize = 12;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_namespace = ["crypto", "subtle"], js_name = importKey)]
    async fn import_key(
        format: &str,
        key: Uint8Array,
        cipher: &str,
        extractable: bool,
        usages: Array,
    ) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_namespace = ["crypto", "subtle"])]
    async fn encrypt(parameters: &Object, key: &JsValue, data: Uint8Array) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_namespace = ["crypto", "subtle"])]
    async fn decrypt(parameters: &Object, key: &JsValue, data: Uint8Array) -> Result<JsValue, JsValue>;
}

/// The name of the object for a held write. Cloudflare stores names, so it must not give the id away.
pub fn object_name(id: &str) -> String {
    format!("held\n{}", public_name(id))
}

fn public_name(id: &str) -> String {
    derive("name", id).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn derive(purpose: &str, id: &str) -> [u8; 32] {
    Sha256::digest(format!("endue-client held reply {purpose}\n{id}")).into()
}

pub struct SealedReplies(pub Namespace);

impl SealedReplies {
    async fn ask_table(
        &self,
        method: &str,
        id: &str,
        held: Option<(String, Millis)>,
    ) -> Result<String, JsValue> {
        let init = RequestInit::new();
        init.set_method(method);
        if let Some((sealed, _)) = &held {
            init.set_body(&sealed.into());
        }
        let url = format!("https://table{}{}", reply_table::PATH, public_name(id));
        let request = Request::new_with_str_and_init(&url, &init)?;
        if let Some((_, until)) = held {
            request.headers().set(reply_table::UNTIL_HEADER, &until.to_string())?;
        }
        let response = self.0.object(reply_table::OBJECT).fetch(&request).await?;
        let text = JsFuture::from(response.text()?).await?.as_string().filter(|_| response.ok());
        text.ok_or_else(|| JsError::new("The table of held replies failed.").into())
    }
}

impl ReplyStore for SealedReplies {
    async fn put(&self, id: &str, reply: &Recorded, until: Millis) -> Result<(), JsValue> {
        self.ask_table("PUT", id, Some((seal(id, reply).await?, until))).await.map(drop)
    }

    async fn get(&self, id: &str) -> Result<Option<Recorded>, JsValue> {
        let sealed = self.ask_table("GET", id, None).await?;
        if sealed.is_empty() { Ok(None) } else { open(id, &sealed).await.map(Some) }
    }

    async fn remove(&self, id: &str) -> Result<(), JsValue> {
        self.ask_table("DELETE", id, None).await.map(drop)
    }
}

/// In base64: a nonce, then encrypted a line of JSON with the status and the headers, and the body.
async fn seal(id: &str, reply: &Recorded) -> Result<String, JsValue> {
    let mut plain = serde_json::to_vec(&(reply.status, &reply.headers)).map_err(JsError::from)?;
    plain.push(b'\n');
    plain.extend(reply.body.as_ref().map(Uint8Array::to_vec).unwrap_or_default());
    let mut nonce = [0; NONCE_BYTES];
    Fetch::default().fill_random(&mut nonce);
    let encrypted =
        encrypt(&parameters(&nonce)?, &key(id, "encrypt").await?, plain.as_slice().into()).await?;
    Ok(BASE64_STANDARD.encode([nonce.to_vec(), Uint8Array::new(&encrypted).to_vec()].concat()))
}

async fn open(id: &str, sealed: &str) -> Result<Recorded, JsValue> {
    let damaged = || JsError::new("A held reply is damaged.");
    let bytes = BASE64_STANDARD.decode(sealed).map_err(|_| damaged())?;
    let (nonce, encrypted) = bytes.split_at_checked(NONCE_BYTES).ok_or_else(damaged)?;
    let plain = decrypt(&parameters(nonce)?, &key(id, "decrypt").await?, encrypted.into()).await?;
    let plain = Uint8Array::new(&plain).to_vec();
    let mut parts = plain.splitn(2, |byte| *byte == b'\n');
    let (status, headers) =
        serde_json::from_slice(parts.next().unwrap_or_default()).map_err(|_| damaged())?;
    Ok(Recorded { status, headers, body: parts.next().filter(|body| !body.is_empty()).map(Into::into) })
}

async fn key(id: &str, usage: &str) -> Result<JsValue, JsValue> {
    import_key("raw", derive("key", id).as_slice().into(), CIPHER, false, Array::of1(&usage.into())).await
}

fn parameters(nonce: &[u8]) -> Result<Object, JsValue> {
    let parameters = Object::new();
    Reflect::set(&parameters, &"name".into(), &CIPHER.into())?;
    Reflect::set(&parameters, &"iv".into(), &Uint8Array::from(nonce))?;
    Ok(parameters)
}
