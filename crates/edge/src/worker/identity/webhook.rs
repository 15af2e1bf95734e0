//! The owner's webhook. Deliveries are signed as the Standard Webhooks specification has it.

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use endue_core::{Host, Json, WebUrl};
use endue_fetch::{Fetch, JsJson};
use gloo_net::http::Request;
use serde::Serialize;
use sha2::{Digest, Sha256};
use wasm_bindgen::{JsError, JsValue};
use web_sys::{AbortSignal, RequestRedirect, Response};

use crate::body::Body;
use crate::worker::env::Env;
use crate::worker::{Part, hmac_sha256};

const NAMES: &[&str] = &["INBOX_WEBHOOK_URL", "INBOX_WEBHOOK_SECRET"];
const MIN_SECRET_BYTES: usize = 24;
const TIMEOUT_MS: u32 = 20_000;

#[derive(Serialize)]
#[serde(tag = "type", rename = "inbox.item")]
struct Delivery<'a> {
    did: &'a str,
    /// The item is passed on as it came, with the order of its keys and every digit.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    data: JsValue,
}

pub struct Webhook {
    url: WebUrl,
    secret: Vec<u8>,
}

impl Webhook {
    pub fn configure(env: &Env) -> Part<Self> {
        if !env.mentions("INBOX_", NAMES)? {
            return Ok(None);
        }
        let url = env
            .url("INBOX_WEBHOOK_URL")?
            .ok_or("INBOX_WEBHOOK_URL is missing. It is where inbox items go.")?;
        let advice = "Make one with: openssl rand -base64 32";
        let secret = env.required("INBOX_WEBHOOK_SECRET", advice)?;
        let secret = BASE64_STANDARD.decode(secret.trim_start_matches("whsec_")).ok();
        let secret = secret.filter(|bytes| bytes.len() >= MIN_SECRET_BYTES);
        let wrong =
            || format!("INBOX_WEBHOOK_SECRET must be {MIN_SECRET_BYTES} or more bytes in base64. {advice}");
        Ok(Some(Self { url, secret: secret.ok_or_else(wrong)? }))
    }

    /// Succeeds only if the webhook answers with a 2xx status.
    pub async fn deliver(&self, host: &Fetch, did: &str, item: JsJson) -> Result<(), JsValue> {
        // The same for every attempt at an item, so that the receiver can drop a repeat.
        let identifying = item.field("id").unwrap_or_else(|| item.clone()).to_plain_text();
        let id =
            format!("msg_{}", BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(format!("{did} {identifying}"))));
        let timestamp = (host.now() / 1000).to_string();
        let body = JsJson(serde_wasm_bindgen::to_value(&Delivery { did, data: item.0 })?).to_json_text();
        let signature =
            BASE64_STANDARD.encode(hmac_sha256(&self.secret, &format!("{id}.{timestamp}.{body}"))?);

        let deadline = AbortSignal::timeout_with_u32(TIMEOUT_MS);
        let request = Request::post(self.url.expose())
            .header("content-type", "application/json")
            .header("webhook-id", &id)
            .header("webhook-timestamp", &timestamp)
            .header("webhook-signature", &format!("v1,{signature}"))
            .redirect(RequestRedirect::Manual)
            .abort_signal(Some(&deadline))
            .body(body);
        // The runtime's own message may quote the address, whose query can hold a secret.
        let response =
            request.map_err(JsError::from)?.send().await.map_err(|_| match deadline.aborted() {
                true => {
                    JsError::new(&format!("INBOX_WEBHOOK_URL did not answer within {} s.", TIMEOUT_MS / 1000))
                }
                false => JsError::new("The connection to INBOX_WEBHOOK_URL failed."),
            })?;
        let response = Response::from(response);
        Body::from(&response).discard();
        match response.status() {
            200..300 => Ok(()),
            status => Err(JsError::new(&format!("INBOX_WEBHOOK_URL answered HTTP {status}.")).into()),
        }
    }
}
