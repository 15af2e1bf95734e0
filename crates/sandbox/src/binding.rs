//! The sandbox as JavaScript sees it: JSON text in, JSON text out.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use crate::wire::ValueExt;
use crate::{DEMO_DID, Fault, KeyRegistration, Millis, Sandbox};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Control {
    Configure(Value),
    Requests,
    Runs,
    Inject(Fault),
    Approve,
    ExpireTokens,
    Mention { text: String, did: Option<String> },
    RegisterKey(KeyRegistration),
    RegisterDocument(Value),
    RegisterClient(Value),
}

#[wasm_bindgen]
pub struct Simulation(Sandbox);

#[wasm_bindgen]
impl Simulation {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str, now: f64) -> Result<Self, JsError> {
        Ok(Self(Sandbox::new(serde_json::from_str(options)?, now as Millis)))
    }

    /// Returns `{ holdMs, response: null | { status, headers, body } }`.
    pub fn handle(
        &mut self,
        method: &str,
        url: &str,
        headers: &str,
        body: String,
        now: f64,
    ) -> Result<String, JsError> {
        let mut request = http::Request::builder().method(method).uri(url);
        for (name, value) in serde_json::from_str::<BTreeMap<String, String>>(headers)? {
            request = request.header(name, value);
        }
        let reply = self.0.handle(&request.body(body)?, now as Millis);
        let response = reply.response.map(|response| {
            let headers = response.headers().iter();
            let headers: Vec<_> = headers.map(|(name, value)| (name.as_str(), value.to_str().ok())).collect();
            json!({ "status": response.status().as_u16(), "headers": headers, "body": response.body() })
        });
        Ok(json!({ "holdMs": reply.hold_ms, "response": response }).to_string())
    }

    pub fn control(&mut self, control: &str, now: f64) -> Result<String, JsError> {
        let (sandbox, now) = (&mut self.0, now as Millis);
        let refused = |message: String| JsError::new(&message);
        match serde_json::from_str(control)? {
            Control::Requests => return Ok(serde_json::to_string(&sandbox.requests().collect::<Vec<_>>())?),
            Control::Runs => return Ok(serde_json::to_string(sandbox.runs())?),
            Control::RegisterKey(key) => {
                return Ok(json!(sandbox.register_key(key).map_err(refused)?).to_string());
            }
            Control::Configure(changes) => {
                sandbox.options = serde_json::from_value(json!(sandbox.options).and(changes))?;
            }
            Control::Inject(fault) => sandbox.inject(fault),
            Control::Approve => sandbox.approve(now),
            Control::ExpireTokens => sandbox.expire_tokens(),
            Control::Mention { text, did } => sandbox.mention(did.as_deref().unwrap_or(DEMO_DID), &text, now),
            Control::RegisterDocument(document) => sandbox.register_document(document).map_err(refused)?,
            Control::RegisterClient(metadata) => sandbox.register_client(&metadata).map_err(refused)?,
        }
        Ok(Value::Null.to_string())
    }
}
