//! OAuth sign-in. The page leaves for Endue's consent screen, and comes back to the app's root.

use endue_core::host::Storage;
use endue_core::oauth::{OAuth, OAuthConfig};
use endue_core::{Auth, Credential, CredentialKind, LocalFuture, Refusal};
use endue_fetch::Fetch;
use leptos::prelude::*;
use leptos::task::spawn_local;
use std::any::Any;
use std::rc::Rc;

use super::{Account, Json, host};
use crate::browser::route::{self, Route};
use crate::browser::{describe, locks};
use crate::storage::settings::Keep;
use crate::ui::{self, Problem, Tone, Write};

/// The core's OAuth state for one connection, shared by all tabs.
struct Vault(String);

impl Vault {
    fn key(&self, key: &str) -> String {
        format!("oauth/{}/{key}", self.0)
    }
}

impl Storage for Vault {
    fn get<'a>(&'a self, key: &'a str) -> LocalFuture<'a, endue_core::Result<Option<String>>> {
        Box::pin(async { Ok(Keep::OnDevice.get(&self.key(key))) })
    }

    fn set<'a>(&'a self, key: &'a str, value: Option<&'a str>) -> LocalFuture<'a, endue_core::Result<()>> {
        match value {
            Some(value) => Keep::OnDevice.set(&self.key(key), value),
            None => Keep::OnDevice.remove(&self.key(key)),
        }
        Box::pin(async { Ok(()) })
    }

    fn lock<'a>(&'a self, key: &'a str) -> LocalFuture<'a, endue_core::Result<Box<dyn Any>>> {
        Box::pin(async { Ok(Box::new(locks::acquire(&self.key(key)).await) as Box<dyn Any>) })
    }
}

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

fn oauth(account: Account) -> endue_core::Result<OAuth<Fetch>> {
    let config = OAuthConfig {
        redirect_uri: window().location().origin().ok().map(|origin| format!("{origin}/")),
        client_metadata_url: account.place.read_value().client_metadata_url.clone(),
        ..OAuthConfig::new(Rc::new(Vault(account.id())))
    };
    OAuth::new(host(), &account.url(), config)
}

/// The setting that says where in the app a sign-in began.
fn way_back(account: Account) -> String {
    format!("sign-in-from/{}", account.id())
}

/// Takes up stored tokens, after completing the sign-in that the page may be coming back from.
pub fn restore(account: Account) {
    let ready = account
        .place
        .read_value()
        .sandbox
        .as_ref()
        .map(|sandbox| ReadyToken(sandbox.oauth.access_token.clone()));
    if let Some(ready) = ready {
        account.oauth.set(Some(Auth::Credential(Rc::new(ready))));
        return account.oauth_restored.set(true);
    }
    let restoring = async move {
        let oauth = oauth(account)?;
        let finished = finish(account, &oauth).await;
        if oauth.is_signed_in().await? {
            account.oauth.set(Some(Auth::Credential(Rc::new(oauth))));
        }
        finished
    };
    spawn_local(async move {
        account.oauth_failure.set(restoring.await.err().map(|error| error.message.clone()));
        account.oauth_restored.set(true);
    });
}

async fn finish(account: Account, oauth: &OAuth<Fetch>) -> endue_core::Result<()> {
    let location = window().location();
    let is_callback = location.search().is_ok_and(|query| !query.is_empty());
    let Some(from) = Keep::InTab.get(&way_back(account)).filter(|_| is_callback) else { return Ok(()) };
    let finished = oauth.finish(&location.href().unwrap_or_default()).await;
    Keep::InTab.remove(&way_back(account));
    // This also takes the code out of the address.
    Route::parse(&from).replace();
    finished.map(drop)
}

pub fn sign_in_button(account: Account) -> AnyView {
    let write = Write::default();
    let begin = move || {
        account.oauth_failure.set(None);
        Keep::InTab.set(&way_back(account), &route::current().href());
        write.run(async move {
            let consent_page = oauth(account)?.begin().await?;
            window().location().assign(&consent_page).map_err(|thrown| Problem::from(describe(&thrown)))
        });
    };
    view! {
        <form class="stack" on:submit=ui::on_submit(begin)>
            <div>{write.submit_button("Sign in with Endue")}</div>
            {write.failure()}
            {move || account.oauth_failure.get().map(|failure| ui::notice(Tone::Danger, failure, ()))}
        </form>
    }
    .into_any()
}

pub fn sign_out_button(account: Account) -> AnyView {
    let write = Write::default();
    let sign_out = move || {
        write.run(async move {
            let signed_out = oauth(account)?.sign_out().await;
            account.oauth.set(None);
            Ok(signed_out.map(drop)?)
        });
    };
    view! { <div>{ui::button("close", "Sign out of OAuth", sign_out)}</div> }.into_any()
}
