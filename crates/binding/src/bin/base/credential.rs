//! The `auth` option. A credential from another entry arrives as an object of functions.

use std::rc::Rc;

use endue_binding::{UNDEFINED, refusal_to_json};
use endue_core::{
    ApiKey, Auth, Code, Credential, CredentialKind, Json, KeyHeader, LocalFuture, Refusal, Result, error,
};
use endue_fetch::{Callback, JsJson};

pub fn auth_of(auth: Option<JsJson>, url: &str) -> Result<Auth<JsJson>> {
    let Some(auth) = auth else { return Ok(Auth::None) };
    if let Some(token) = Callback::of(&auth, "token") {
        return Ok(Auth::Credential(Rc::new(Foreign { token, url: Json::string(url), object: auth })));
    }
    let key = auth.text("apiKey").ok_or_else(|| {
        error!(
            InvalidInput,
            "auth must be {{ apiKey }} with a string in it, an Identity, or what oauth() returns."
        )
    })?;
    let header = match auth.text("header").unwrap_or_default().to_ascii_lowercase().as_str() {
        "" | "authorization" => KeyHeader::Bearer,
        "x-api-key" => KeyHeader::XApiKey,
        _ => return Err(error!(InvalidInput, "auth.header must be authorization or x-api-key.")),
    };
    ApiKey::new(&key, header).map(Auth::ApiKey)
}

struct Foreign {
    object: JsJson,
    token: Callback,
    url: JsJson,
}

impl Credential<JsJson> for Foreign {
    fn kind(&self) -> CredentialKind {
        match self.object.text("kind").as_deref() {
            Some("oauth") => CredentialKind::OAuth,
            Some("did") => CredentialKind::Did,
            _ => CredentialKind::Custom,
        }
    }

    fn token(&self) -> LocalFuture<'_, Result<Option<String>>> {
        Box::pin(async { Ok(self.token.ask(&self.url, &UNDEFINED, Code::Unauthorized).await?.to_text()) })
    }

    fn on_unauthorized(&self, refusal: Refusal) -> LocalFuture<'_, Result<bool>> {
        Box::pin(async move {
            let Some(react) = Callback::of(&self.object, "onUnauthorized") else { return Ok(false) };
            Ok(react.ask(&self.url, &refusal_to_json(&refusal), Code::Unauthorized).await?.to_bool()
                != Some(false))
        })
    }

    fn is_revealed_by(&self, text: &JsJson) -> bool {
        Callback::of(&self.object, "isRevealedBy")
            .is_some_and(|check| check.notify(text).to_bool() == Some(true))
    }
}
