//! `endue-client/oauth`.

#![cfg_attr(target_arch = "wasm32", no_main)]

use std::rc::Rc;

use endue_binding::{Data, Task, UNDEFINED, handler, run, thrown};
use endue_core::oauth::{Grant, OAuth, OAuthConfig};
use endue_core::{Json, error};
use endue_fetch::{Fetch, JsJson, JsStorage};
use wasm_bindgen::prelude::*;

/// What one `oauth()` brings to every server.
#[wasm_bindgen]
pub struct OAuthClient(OAuthConfig);

#[wasm_bindgen]
impl OAuthClient {
    #[wasm_bindgen(constructor)]
    pub fn new(options: JsValue, storage: &JsValue) -> Result<OAuthClient, JsValue> {
        let options = JsJson(options);
        let defaults = OAuthConfig::new(Rc::new(JsStorage::new(storage)));
        let grant = match options.text("grant").as_deref() {
            None | Some("authorization_code") => Ok(Grant::AuthorizationCode),
            Some("client_credentials") => Ok(Grant::ClientCredentials),
            Some(_) => Err(error!(InvalidInput, "grant must be authorization_code or client_credentials.")),
        };
        let config = OAuthConfig {
            grant: thrown(grant)?,
            redirect_uri: options.text("redirectUri"),
            authorize: handler(
                &options,
                "authorize",
                |url: String| Json::string(&url),
                |back| Ok(back.to_text()),
            ),
            client_id: options.text("clientId"),
            client_secret: options.text("clientSecret"),
            issuer: options.text("issuer"),
            client_metadata_url: options.text("clientMetadataUrl"),
            client_name: options.text("clientName").unwrap_or(defaults.client_name.clone()),
            scope: options.text("scope"),
            ..defaults
        };
        Ok(Self(config))
    }

    #[wasm_bindgen(js_name = signInTo)]
    pub fn sign_in_to(&self, url: &str, route: JsValue) -> Result<SignIn, JsValue> {
        thrown(OAuth::new(Fetch::routed(JsJson(route)), url, self.0.clone()))
            .map(|oauth| SignIn(Rc::new(oauth)))
    }
}

/// The sign-in for one server.
#[wasm_bindgen]
pub struct SignIn(Rc<OAuth<Fetch>>);

#[wasm_bindgen]
impl SignIn {
    pub fn token(&self, task: Task) {
        endue_binding::token(task, self.0.clone());
    }

    #[wasm_bindgen(js_name = onUnauthorized)]
    pub fn on_unauthorized(&self, task: Task, refusal: Data) {
        endue_binding::on_unauthorized(task, self.0.clone(), refusal);
    }

    pub fn begin(&self, task: Task) {
        let oauth = self.0.clone();
        run(task, Box::pin(async move { Ok(Json::string(&oauth.begin().await?)) }));
    }

    pub fn finish(&self, task: Task, callback_url: String) {
        let oauth = self.0.clone();
        run(task, Box::pin(async move { oauth.finish(&callback_url).await.map(Json::boolean) }));
    }

    #[wasm_bindgen(js_name = isSignedIn)]
    pub fn is_signed_in(&self, task: Task) {
        let oauth = self.0.clone();
        run(task, Box::pin(async move { oauth.is_signed_in().await.map(Json::boolean) }));
    }

    #[wasm_bindgen(js_name = signOut)]
    pub fn sign_out(&self, task: Task) {
        let oauth = self.0.clone();
        run(task, Box::pin(async move { oauth.sign_out().await.map(|()| UNDEFINED) }));
    }
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {}
