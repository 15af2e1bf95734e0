//! An Endue account's OAuth sign-in.

use endue_core::{Auth, Credential, CredentialKind, LocalFuture, Refusal};
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::rc::Rc;

use super::Account;
use crate::platform::Json;
use crate::platform::reactive::effect;
use crate::platform::requests::Problem;
use crate::platform::storage::Watched;
use crate::state::failure::Failure;
use crate::state::oauth::SignIn;

/// The sandbox's token, which needs no consent and never expires.
struct ReadyToken(String);

impl Credential<Json> for ReadyToken {
    fn kind(&self) -> CredentialKind {
        CredentialKind::OAuth
    }

    fn token(&self) -> LocalFuture<'_, endue_core::Result<Option<String>>> {
        Box::pin(async { Ok(Some(self.0.clone())) })
    }

    fn on_unauthorized(&self, _: Refusal) -> LocalFuture<'_, endue_core::Result<bool>> {
        Box::pin(async { Ok(false) })
    }
}

fn sign_in(account: Account) -> Result<SignIn, Failure> {
    let metadata_url = account.profile.read_value().client_metadata_url.clone();
    SignIn::new(&account.id(), &account.url(), account.traffic, &|config| {
        config.client_metadata_url.clone_from(&metadata_url)
    })
}

/// Takes up stored tokens, after completing the sign-in that the page may be coming back from.
pub fn restore(account: Account) {
    let ready = account
        .profile
        .read_value()
        .sandbox
        .as_ref()
        .map(|sandbox| ReadyToken(sandbox.oauth.access_token.clone()));
    if let Some(ready) = ready {
        account.credentials.oauth.set(Some(Auth::Credential(Rc::new(ready))));
        return account.oauth_restored.set(true);
    }
    let restoring = async move {
        let sign_in = sign_in(account)?;
        let finished = sign_in.finish().await;
        account.credentials.oauth.set(sign_in.credential().await);
        finished
    };
    spawn_local(async move {
        account.oauth_failure.set(restoring.await.err().map(|failure| failure.message));
        account.oauth_restored.set(true);
    });
    follow_other_tabs(account);
}

fn follow_other_tabs(account: Account) {
    let stored = Watched::<Option<String>>::new(format!("oauth/{}/", account.id()));
    effect(move || {
        stored.records.track();
        let Some(sign_in) = sign_in(account).ok().filter(|_| account.oauth_restored.get()) else { return };
        spawn_local(async move {
            let credential = sign_in.credential().await;
            if credential.is_some() != untrack(|| account.credentials.oauth.has_credential()) {
                account.credentials.oauth.set(credential);
            }
        });
    });
}

impl Account {
    /// Leaves for the consent screen.
    pub async fn begin_oauth(self) -> Result<(), Problem> {
        self.oauth_failure.set(None);
        Ok(sign_in(self)?.begin().await?)
    }

    pub async fn sign_out_of_oauth(self) -> Result<(), Problem> {
        let revoked = sign_in(self)?.sign_out().await;
        self.credentials.oauth.set(None);
        Ok(revoked?)
    }
}
