//! OAuth for any connection. The page leaves for the consent screen, and comes back to the app's root.

use endue_core::host::Storage;
use endue_core::oauth::{OAuth, OAuthConfig};
use endue_core::{Auth, LocalFuture, Result};
use endue_fetch::Fetch;
use leptos::prelude::*;
use std::any::Any;
use std::rc::Rc;

use super::failure::{Failure, Step};
use super::traffic::Traffic;
use crate::platform::Json;
use crate::platform::route::{self, Route};
use crate::platform::storage::records;
use crate::platform::storage::settings::Keep;
use crate::platform::{describe, locks};

/// The connection that is signing in, and where in the app the person was.
const UNDER_WAY: &str = "signing-in";

/// The core's OAuth state for one connection, shared by all tabs. It is in the database, since
/// Web Storage can lag behind a lock, and a tab would then reuse a spent refresh token.
struct TokenStorage(String);

impl TokenStorage {
    fn key(&self, key: &str) -> String {
        format!("oauth/{}/{key}", self.0)
    }
}

impl Storage for TokenStorage {
    fn get<'a>(&'a self, key: &'a str) -> LocalFuture<'a, Result<Option<String>>> {
        Box::pin(async { Ok(records::get::<Option<String>>(&self.key(key)).await.flatten()) })
    }

    fn set<'a>(&'a self, key: &'a str, value: Option<&'a str>) -> LocalFuture<'a, Result<()>> {
        Box::pin(async move {
            records::put(&self.key(key), &value).await;
            Ok(())
        })
    }

    fn lock<'a>(&'a self, key: &'a str) -> LocalFuture<'a, Result<Box<dyn Any>>> {
        Box::pin(async { Ok(Box::new(locks::acquire(&self.key(key)).await) as Box<dyn Any>) })
    }
}

/// If the page has just come back from a consent screen, keeps the answer for its connection, takes it
/// out of the address, and returns to where the person was.
pub fn take_callback() {
    let location = window().location();
    let is_callback = location.search().is_ok_and(|query| !query.is_empty());
    let Some(under_way) = Keep::InTab.get(UNDER_WAY).filter(|_| is_callback) else { return };
    let (connection, from) = under_way.split_once(' ').unwrap_or_default();
    Keep::InTab.set(&format!("callback/{connection}"), &location.href().unwrap_or_default());
    Keep::InTab.remove(UNDER_WAY);
    Route::parse(from).replace();
}

pub struct SignIn {
    connection: String,
    oauth: OAuth<Fetch>,
}

impl SignIn {
    pub fn new(
        connection: &str,
        url: &str,
        traffic: Traffic,
        configure: &dyn Fn(&mut OAuthConfig),
    ) -> std::result::Result<Self, Failure> {
        let mut config = OAuthConfig::new(Rc::new(TokenStorage(connection.into())));
        config.redirect_uri = window().location().origin().ok().map(|origin| format!("{origin}/"));
        configure(&mut config);
        Ok(Self {
            connection: connection.into(),
            oauth: OAuth::new(traffic.sign_in_host(), url, config).map_err(Failure::to_open)?,
        })
    }

    /// Leaves for the consent screen.
    pub async fn begin(&self) -> std::result::Result<(), Failure> {
        let consent_page = match self.oauth.begin().await {
            Ok(page) => page,
            Err(error) => {
                let is_found =
                    !endue_core::oauth::is_not_offered(&error) && self.oauth.endpoints().await.is_ok();
                return Err(if is_found { Step::Registration } else { Step::Discovery }.failed(error));
            }
        };
        Keep::InTab.set(UNDER_WAY, &format!("{} {}", self.connection, untrack(route::current).href()));
        window().location().assign(&consent_page).map_err(|thrown| Step::Consent.because(&describe(&thrown)))
    }

    /// Completes the sign-in that the page came back from, if there is one.
    pub async fn finish(&self) -> std::result::Result<(), Failure> {
        let setting = format!("callback/{}", self.connection);
        let Some(callback) = Keep::InTab.get(&setting) else { return Ok(()) };
        let finished = self.oauth.finish(&callback).await;
        Keep::InTab.remove(&setting);
        finished.map(drop).map_err(|error| {
            if callback.contains("error=") { Step::Consent } else { Step::Token }.failed(error)
        })
    }

    /// The credential, if there are tokens.
    pub async fn credential(&self) -> Option<Auth<Json>> {
        self.oauth.is_signed_in().await.ok()?.then(|| Auth::Credential(Rc::new(self.oauth.clone())))
    }

    pub async fn sign_out(&self) -> Result<()> {
        self.oauth.sign_out().await
    }
}
