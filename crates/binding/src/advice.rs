//! The core's messages name no JavaScript option or entry, so they are added here.

use endue_core::{Error, Setting};
use endue_fetch::JsJson;

/// The fields of the `McpError` for `error`.
pub fn error_to_json(error: Error) -> JsJson {
    match error.setting {
        Some(setting) => error.advise(advice_on(setting)).to_json(),
        None => error.to_json(),
    }
}

fn advice_on(setting: Setting) -> &'static str {
    match setting {
        Setting::Timeout => "The option timeoutMs sets how long to wait.",
        Setting::ElicitationHandler => "The option is onElicit.",
        Setting::Organization => "The option is organizationId.",
        Setting::OAuthSignIn => "The sign-in is in endue-client/oauth.",
        Setting::DidSignIn => "The sign-in is in endue-client/identity.",
        Setting::ClientId => "The option is clientId.",
        Setting::ClientCredentials => "The options are clientId and clientSecret.",
        Setting::Issuer => "The options are clientId and issuer.",
        Setting::RedirectUri => "The option is redirectUri.",
    }
}
