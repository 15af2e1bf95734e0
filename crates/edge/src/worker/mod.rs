//! The Cloudflare Worker. Each of its parts is off until it is configured, and fails alone if that is done wrongly.

mod app;
mod durable;
mod env;
mod gateway;
mod identity;

use std::rc::Rc;

use hmac::{Hmac, KeyInit, Mac};
use js_sys::Promise;
use serde_json::json;
use sha2::Sha256;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use web_sys::{Request, Url};

use crate::web::{self, Reply};
use app::App;
use env::{Env, Setting};
use gateway::Gateway;
use identity::{HostedIdentity, InboxFeed};

/// Configured, off, or configured wrongly.
type Part<T> = Setting<Option<T>>;

#[wasm_bindgen]
pub struct Worker(Rc<Parts>);

struct Parts {
    app: Part<App>,
    gateway: Part<Gateway>,
    identity: Part<HostedIdentity>,
    inbox: Part<InboxFeed>,
    chat_script: String,
}

#[wasm_bindgen]
impl Worker {
    /// `chat_script` is the source of the `<endue-chat>` element.
    #[wasm_bindgen(constructor)]
    pub fn new(env: JsValue, chat_script: String) -> Self {
        let env = Env(env);
        Self(Rc::new(Parts {
            app: App::configure(&env),
            gateway: Gateway::configure(&env),
            identity: HostedIdentity::configure(&env),
            inbox: InboxFeed::configure(&env),
            chat_script,
        }))
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<Response>")]
    pub fn fetch(&self, request: Request) -> Promise {
        let parts = Rc::clone(&self.0);
        web::answer(async move { parts.route(&request).await })
    }

    /// Rejects if the inbox could not be delivered, which Cloudflare shows as a failed cron event.
    #[wasm_bindgen(unchecked_return_type = "Promise<void>")]
    pub fn scheduled(&self) -> Promise {
        let parts = Rc::clone(&self.0);
        future_to_promise(async move {
            if let Some(inbox) = parts.inbox.as_ref().map_err(|complaint| JsError::new(complaint))? {
                inbox.deliver().await?;
            }
            Ok(JsValue::UNDEFINED)
        })
    }
}

impl Parts {
    async fn route(&self, request: &Request) -> Reply {
        let url = Url::new(&request.url())?;
        let path = url.pathname();
        if path == "/health" {
            self.health()
        } else if path == gateway::CHAT_PATH {
            with(&self.gateway, "GATEWAY_AGENTS", async |_| gateway::chat_script(&self.chat_script)).await
        } else if path.split('/').nth(1) == Some("gateway") {
            with(&self.gateway, "GATEWAY_AGENTS", async |gateway| gateway.serve(request, &path).await).await
        } else if identity::is_document(&path) {
            with(&self.identity, "IDENTITY_KEY", async |identity| identity.serve(&url).await).await
        } else {
            with(&self.app, "APP", async |app| app.serve(request, &url).await).await
        }
    }

    fn health(&self) -> Reply {
        fn state<T>(part: &Part<T>) -> Setting<&str> {
            part.as_ref().map(|part| if part.is_some() { "on" } else { "off" }).map_err(Clone::clone)
        }
        let states = [state(&self.app), state(&self.gateway), state(&self.identity), state(&self.inbox)];
        let status = if states.iter().all(Result::is_ok) { 200 } else { 500 };
        let [app, gateway, identity, inbox] =
            states.map(|state| state.map_or_else(|wrong| wrong, Into::into));
        web::json(status, &json!({ "app": app, "gateway": gateway, "identity": identity, "inbox": inbox }))
    }
}

async fn with<T>(part: &Part<T>, switch: &str, serve: impl AsyncFnOnce(&T) -> Reply) -> Reply {
    match part {
        Ok(Some(part)) => serve(part).await,
        Ok(None) => {
            web::text(404, &format!("This part of the Worker is off. Its owner turns it on with {switch}."))
        }
        Err(complaint) => web::text(500, complaint),
    }
}

fn hmac_sha256(key: &[u8], message: &str) -> Result<Vec<u8>, JsValue> {
    let mac = Hmac::<Sha256>::new_from_slice(key)
        .map_err(|_| JsError::new("The HMAC key has the wrong length."))?;
    Ok(mac.chain_update(message).finalize().into_bytes().to_vec())
}
