//! What the OAuth tests share: a storage, a person who visits the consent page, and a client.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use endue_core::host::Storage;
use endue_core::oauth::{OAuth, OAuthConfig};
use endue_core::{Auth, CallOptions, Client, Config, LocalFuture, Protocol, Result, Revision};
use endue_sandbox::Options;
use serde_json::json;

use crate::world::{EXAYARD_URL, World};

pub const REDIRECT_URI: &str = "http://localhost:3000/callback";

pub type Fields = BTreeMap<String, String>;

/// A sandbox whose consent page says yes at once.
pub fn consenting() -> Options {
    Options { skip_consent: true, ..Options::default() }
}

pub fn query_of(url: &str) -> Fields {
    fields_of(url.split_once('?').unwrap().1)
}

fn fields_of(form: &str) -> Fields {
    form_urlencoded::parse(form.as_bytes()).into_owned().collect()
}

#[derive(Default)]
pub struct Memory(pub RefCell<BTreeMap<String, String>>);

impl Storage for Memory {
    fn get<'a>(&'a self, key: &'a str) -> LocalFuture<'a, Result<Option<String>>> {
        Box::pin(async move { Ok(self.0.borrow().get(key).cloned()) })
    }

    fn set<'a>(&'a self, key: &'a str, value: Option<&'a str>) -> LocalFuture<'a, Result<()>> {
        match value {
            Some(value) => self.0.borrow_mut().insert(key.into(), value.into()),
            None => self.0.borrow_mut().remove(key),
        };
        Box::pin(async { Ok(()) })
    }
}

/// One person's device.
#[derive(Clone)]
pub struct Person {
    world: World,
    pub storage: Rc<Memory>,
    /// The query of each consent page that they were sent to.
    pub consents: Rc<RefCell<Vec<Fields>>>,
}

impl Person {
    pub fn new(world: &World) -> Self {
        Self { world: world.clone(), storage: Rc::default(), consents: Rc::default() }
    }

    /// Opens a consent page, and returns the address that it sends the browser back to.
    pub fn visit(&self, url: &str) -> String {
        self.consents.borrow_mut().push(query_of(url));
        let request = http::Request::get(url).body(String::new()).unwrap();
        let reply = self.world.0.sandbox.borrow_mut().handle(&request, self.world.0.time.get());
        reply.response.unwrap().headers()["location"].to_str().unwrap().into()
    }

    /// For a program that calls `begin` and `finish` itself.
    pub fn manual_config(&self) -> OAuthConfig {
        OAuthConfig { redirect_uri: Some(REDIRECT_URI.into()), ..OAuthConfig::new(self.storage.clone()) }
    }

    /// For a program that sends this person to the consent page whenever the server asks.
    pub fn config(&self) -> OAuthConfig {
        let person = self.clone();
        let authorize = move |url: String| {
            let callback = person.visit(&url);
            Box::pin(async { Ok(Some(callback)) }) as _
        };
        OAuthConfig { authorize: Some(Rc::new(authorize)), ..self.manual_config() }
    }

    pub fn oauth(&self, config: OAuthConfig) -> OAuth<World> {
        OAuth::new(self.world.clone(), EXAYARD_URL, config).unwrap()
    }

    pub async fn connect(&self, oauth: &OAuth<World>) -> Result<Client<World>> {
        let config = Config {
            auth: Auth::Credential(Rc::new(oauth.clone())),
            protocol: Some(Protocol::Revision(Revision::V2025_06_18)),
            ..Config::new(EXAYARD_URL)
        };
        let client = Client::connect(self.world.clone(), config).await?;
        // The handshake's last message leaves in the background. It is not what these tests count.
        endue_core::Host::sleep(&self.world, 1_000).await;
        Ok(client)
    }

    pub async fn signed_in(&self) -> (OAuth<World>, Client<World>) {
        let oauth = self.oauth(self.config());
        let client = self.connect(&oauth).await.unwrap();
        (oauth, client)
    }

    pub fn consent_count(&self) -> usize {
        self.consents.borrow().len()
    }

    /// All that the storage holds, as one text.
    pub fn stored(&self) -> String {
        self.storage.0.borrow().values().cloned().collect()
    }
}

pub async fn read(client: &Client<World>) -> Result<()> {
    client.call("list_projects", json!({}), &CallOptions::default()).await.map(drop)
}

pub async fn write(client: &Client<World>) -> Result<()> {
    client.call("create_project", json!({ "name": "Depot" }), &CallOptions::default()).await.map(drop)
}

pub fn token_requests(world: &World) -> Vec<Fields> {
    world.0.network.token_requests.borrow().iter().map(|form| fields_of(form)).collect()
}

/// The `grant_type` of each request to the token endpoint.
pub fn grants(world: &World) -> Vec<String> {
    token_requests(world).iter().map(|form| form["grant_type"].clone()).collect()
}
