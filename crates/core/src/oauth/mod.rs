//! OAuth 2.1 as MCP uses it: discovery, registration, PKCE, refresh, step-up and sign-out.
//!
//! [`OAuth`] is a [`Credential`](crate::Credential). With an `authorize` handler it signs in when
//! the server asks. Without one, send the person to [`OAuth::begin`]'s URL, and give the address
//! that they come back with to [`OAuth::finish`].

mod authorization;
mod credential;
mod discovery;
mod record;
mod registration;
mod tokens;

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

pub use discovery::is_not_offered;

use crate::host::Storage;

use crate::mcp::Handler;
use crate::time::SingleFlight;
use crate::{Host, Result, Setting, Slots, WebUrl, error};

/// How to sign in. Start from [`OAuthConfig::new`].
#[derive(Clone)]
pub struct OAuthConfig {
    /// Where tokens, the registration and sign-ins under way are kept.
    pub storage: Rc<dyn Storage>,
    /// How tokens are first obtained.
    pub grant: Grant,
    /// Where the authorization server sends the person back to.
    pub redirect_uri: Option<String>,
    /// Given the URL to show the person; answers with the address that they came back with, or
    /// with `None` if the page is about to leave.
    pub authorize: Option<Handler<String, Option<String>>>,
    /// The id of a client that was registered beforehand.
    pub client_id: Option<String>,
    /// That client's secret. It is never stored.
    pub client_secret: Option<String>,
    /// The only authorization server that may see that client. By default, the first that is used.
    pub issuer: Option<String>,
    /// The first that was used. Clones share it, so that a second server cannot lure the secret away.
    pub first_issuer: Rc<OnceCell<String>>,
    /// The https address of a client metadata document, for servers that take one as a client id.
    pub client_metadata_url: Option<String>,
    /// The name that a consent page shows.
    pub client_name: String,
    /// The scopes to ask for, in place of all that the server lists.
    pub scope: Option<String>,
}

/// How tokens are first obtained.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grant {
    /// A person consents.
    AuthorizationCode,
    /// The client's own id and secret suffice.
    ClientCredentials,
}

impl OAuthConfig {
    /// A person's sign-in with a client that registers itself.
    pub fn new(storage: Rc<dyn Storage>) -> Self {
        Self {
            storage,
            grant: Grant::AuthorizationCode,
            redirect_uri: None,
            authorize: None,
            client_id: None,
            client_secret: None,
            issuer: None,
            first_issuer: Rc::default(),
            client_metadata_url: None,
            client_name: "endue-client".into(),
            scope: None,
        }
    }
}

/// The OAuth sign-in for one MCP server. Clones share it.
#[derive(Clone)]
pub struct OAuth<H: Host>(Rc<Shared<H>>);

struct Shared<H: Host> {
    host: H,
    url: WebUrl,
    config: OAuthConfig,
    /// One sign-in at a time, which may take as long as a person does.
    signing_in: SingleFlight,
    /// One change of the stored record at a time.
    changing: Slots,
    /// How often the token has been handed out since a person last consented.
    uses_since_consent: Cell<u32>,
}

impl<H: Host> OAuth<H> {
    /// The sign-in for the MCP endpoint `url`. Nothing is sent yet.
    pub fn new(host: H, url: &str, config: OAuthConfig) -> Result<Self> {
        let url = WebUrl::of_server(&host, url)?;
        if config.grant == Grant::ClientCredentials
            && (config.client_id.is_none() || config.client_secret.is_none())
        {
            return Err(error!(
                InvalidInput,
                "The client credentials grant needs a client id and a client secret."
            )
            .concerning(Setting::ClientCredentials));
        }
        Ok(Self(Rc::new(Shared {
            host,
            url,
            config,
            signing_in: SingleFlight::default(),
            changing: Slots::new(1),
            uses_since_consent: Cell::new(u32::MAX),
        })))
    }

    /// Whether there are tokens. The server may still refuse them.
    pub async fn is_signed_in(&self) -> Result<bool> {
        Ok(self.load().await?.tokens.is_some())
    }
}
