//! `endue-client/oauth`.

#![cfg_attr(target_arch = "wasm32", no_main)]

use std::rc::Rc;

use endue_binding::{UNDEFINED, handler, run, serve_credential, thrown};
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
        thrown(OAuth::new(Fetch::routed(JsJson(route)), url, self.0.clone())).map(SignIn)
    }
}

/// The sign-in for one server.
#[wasm_bindgen]
pub struct SignIn(OAuth<Fetch>);

#[wasm_bindgen]
impl SignIn {
    /// Carries out an operation for `task`.
    pub fn run(&self, task: JsValue, operation: String, argument: JsValue) {
        let (oauth, argument) = (self.0.clone(), JsJson(argument));
        let work = async move {
            Ok(match operation.as_str() {
                "begin" => Json::string(&oauth.begin().await?),
                "finish" => Json::boolean(oauth.finish(&argument.to_plain_text()).await?),
                "isSignedIn" => Json::boolean(oauth.is_signed_in().await?),
                "signOut" => oauth.sign_out().await.map(|()| UNDEFINED)?,
                _ => serve_credential(&oauth, &operation, &argument).await?,
            })
        };
        run(task, Box::pin(work));
    }
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {}
