//! The owner's webhook. Deliveries are signed as the Standard Webhooks specification has it.

use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use endue_core::host::{Request, Response};
use endue_core::time::within;
use endue_core::{Host, Json, Millis, WebUrl, error};
use endue_fetch::{Fetch, JsJson};
use sha2::{Digest, Sha256};
use wasm_bindgen::{JsError, JsValue};

use crate::worker::env::Env;
use crate::worker::{Part, hmac_sha256};

const NAMES: &[&str] = &["INBOX_WEBHOOK_URL", "INBOX_WEBHOOK_SECRET"];
const MIN_SECRET_BYTES: usize = 24;
const TIMEOUT: Millis = 20_000;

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
        let body = JsJson::object().with_text("type", "inbox.item").with_text("did", did).with("data", item);
        let body = body.to_json_text();
        let signature =
            BASE64_STANDARD.encode(hmac_sha256(&self.secret, &format!("{id}.{timestamp}.{body}"))?);

        let headers = JsJson::object()
            .with_text("content-type", "application/json")
            .with_text("webhook-id", &id)
            .with_text("webhook-timestamp", &timestamp)
            .with_text("webhook-signature", &format!("v1,{signature}"));
        let request = Request {
            method: "POST",
            url: self.url.clone(),
            headers,
            body: Some(Json::string(&body)),
            is_write: false,
            write_id: None,
        };
        let too_late = || error!(Timeout, "INBOX_WEBHOOK_URL did not answer within {} s.", TIMEOUT / 1000);
        match within(host, TIMEOUT, host.send(&request), too_late).await.map_err(JsError::from)?.status() {
            200..300 => Ok(()),
            status => Err(JsError::new(&format!("INBOX_WEBHOOK_URL answered HTTP {status}.")).into()),
        }
    }
}
