//! The place for one credential, and the connection to Endue that is made with it.

use endue_core::endue::Endue;
use endue_core::{Auth, Config, Error, LocalFuture};
use endue_fetch::Fetch;
use futures::future::{FutureExt, OptionFuture, Shared};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::host::host;
use super::traffic::Traffic;
use crate::platform::{Json, short_hash};

type Connecting = Shared<LocalFuture<'static, Result<Endue<Fetch>, Error>>>;

#[derive(Clone, Copy)]
pub struct CredentialSlot {
    url: StoredValue<String>,
    pub traffic: Traffic,
    /// Whose the credential is, unless it is an API key.
    pub holder: RwSignal<String>,
    auth: RwSignal<Option<Auth<Json>>, LocalStorage>,
    connecting: StoredValue<Option<Connecting>, LocalStorage>,
}

impl CredentialSlot {
    pub fn new(url: &str, traffic: Traffic) -> Self {
        Self {
            url: StoredValue::new(url.into()),
            traffic,
            holder: RwSignal::default(),
            auth: RwSignal::new_local(None),
            connecting: StoredValue::new_local(None),
        }
    }

    fn connect(self, auth: Auth<Json>) -> Connecting {
        let config =
            Config { auth, on_trace: Some(self.traffic.listener()), ..Config::new(&self.url.read_value()) };
        Endue::connect(host(), config).boxed_local().shared()
    }

    pub fn has_credential(self) -> bool {
        self.auth.read().is_some()
    }

    /// The API key in use, if that is what the credential is.
    pub fn api_key(self) -> Option<String> {
        match &*self.auth.read_untracked() {
            Some(Auth::ApiKey(key)) => Some(key.expose().into()),
            _ => None,
        }
    }

    /// Tells this credential from another, and gives away nothing about it.
    pub fn sender(self) -> Option<String> {
        self.has_credential().then(|| short_hash(&self.api_key().unwrap_or_else(|| self.holder.get())))
    }

    pub fn set(self, auth: Option<Auth<Json>>) {
        self.replace(auth, None);
    }

    /// Closing the earlier connection stops every call and wait that uses its credential.
    fn replace(self, auth: Option<Auth<Json>>, connecting: Option<Connecting>) {
        let earlier = std::mem::replace(&mut *self.connecting.write_value(), connecting);
        self.auth.set(auth);
        spawn_local(async move {
            if let Some(Ok(earlier)) = OptionFuture::from(earlier).await {
                earlier.client().close().await;
            }
        });
    }

    /// Takes a credential only once Endue has accepted it.
    pub async fn try_credential(self, auth: Auth<Json>) -> Result<(), Error> {
        let connecting = self.connect(auth.clone());
        connecting.clone().await?;
        self.replace(Some(auth), Some(connecting));
        Ok(())
    }

    /// The connection, which all callers share. One that failed is made again.
    pub fn client(self) -> Option<Connecting> {
        let auth = self.auth.get_untracked()?;
        let mut connecting = self.connecting.write_value();
        connecting.take_if(|connecting| connecting.peek().is_some_and(Result::is_err));
        Some(connecting.get_or_insert_with(|| self.connect(auth)).clone())
    }
}
