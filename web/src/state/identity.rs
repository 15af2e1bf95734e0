//! A connection's identity as it is stored, and the credential that follows from it.

use endue_core::identity::{DidSignIn, Identity, Key};
use endue_core::{Auth, Result};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::rc::Rc;

use super::config::Sandbox;
use super::credential_slot::CredentialSlot;
use crate::platform::Json;
use crate::platform::reactive::effect;
use crate::platform::storage::{Watched, records};

const RECORD: &str = "own";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Stored {
    /// JSON text.
    pub private_jwk: String,
    pub backed_up: bool,
    pub registration: Option<Registration>,
    /// The fields of the agent card, unsigned.
    pub card: Option<Value>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Registration {
    pub did: String,
    pub key_id: String,
}

impl Stored {
    pub fn key(&self) -> Result<Key> {
        Key::import(&self.private_jwk)
    }

    /// `None` until the key has a DID.
    pub fn identity(&self) -> Option<Identity> {
        self.registration.as_ref()?.of(self.key().ok()?).ok()
    }

    fn demo(Sandbox { identity, .. }: &Sandbox) -> Self {
        Self {
            private_jwk: identity.private_jwk.to_string(),
            backed_up: true,
            registration: Some(Registration { did: identity.did.clone(), key_id: identity.key_id.clone() }),
            card: Some(json!({
                "name": "Sandbox Guest",
                "description": "The simulated identity of endue-client.",
                "url": "https://id.sandbox.example/guest",
            })),
        }
    }
}

impl Registration {
    pub fn of(&self, key: Key) -> Result<Identity> {
        Identity::new(Rc::new(key), &self.did, &self.key_id)
    }
}

pub fn credential(identity: Identity, url: &str, slot: CredentialSlot) -> Result<Auth<Json>> {
    Ok(Auth::Credential(Rc::new(DidSignIn::new(slot.traffic.sign_in_host(), identity, url)?)))
}

#[derive(Clone, Copy)]
pub struct OwnIdentity {
    /// The stored identity, or else the sandbox's ready one.
    pub current: Memo<Option<Stored>>,
    saved: Watched<Stored>,
    key: StoredValue<String>,
    is_ready: Memo<bool>,
}

impl OwnIdentity {
    pub fn open(connection: &str, url: &str, sandbox: Option<&Sandbox>, slot: CredentialSlot) -> Self {
        let prefix = format!("identity/{connection}/");
        let (key, saved, demo) =
            (StoredValue::new(format!("{prefix}{RECORD}")), Watched::new(prefix), sandbox.map(Stored::demo));
        let current = Memo::new(move |_| saved.get(RECORD).or_else(|| demo.clone()));
        // Editing the card or taking a backup must not cost a new sign-in.
        let signing =
            Memo::new(move |_| current.get().map(|stored| Stored { backed_up: false, card: None, ..stored }));
        let (url, has_credential) = (url.to_owned(), RwSignal::new(false));
        effect(move || {
            if saved.loaded.get() {
                let registration = signing.get().and_then(|stored| stored.registration);
                slot.holder.set(registration.map(|it| it.did).unwrap_or_default());
                slot.set(signing.get().and_then(|stored| credential(stored.identity()?, &url, slot).ok()));
                has_credential.set(true);
            }
        });
        Self { current, saved, key, is_ready: Memo::new(move |_| has_credential.get()) }
    }

    pub fn is_loaded(self) -> bool {
        self.is_ready.get()
    }

    pub fn is_demo(self) -> bool {
        self.current.read().is_some() && self.saved.get(RECORD).is_none()
    }

    pub fn did(self) -> Option<String> {
        Some(self.current.get()?.registration?.did)
    }

    pub fn has_card(self) -> bool {
        self.current.get().is_some_and(|stored| stored.card.is_some())
    }

    pub async fn signed_card(self) -> Result<Option<Value>> {
        match self.current.get_untracked().and_then(|stored| stored.identity().zip(stored.card)) {
            Some((identity, card)) => identity.sign_card(&card).await.map(Some),
            None => Ok(None),
        }
    }

    /// Stores a key at once, before it is shown. It never replaces one, not even another tab's.
    pub async fn adopt(self, key: &Key, backed_up: bool) {
        let stored =
            Stored { private_jwk: key.to_jwk().to_string(), backed_up, registration: None, card: None };
        records::add(&self.key.get_value(), &stored).await;
        // Without this a browser may clear the origin's data when the disk runs low.
        let _ = window().is_secure_context().then(|| window().navigator().storage().persist());
    }

    pub async fn change(self, change: &dyn Fn(&mut Stored)) {
        if let Some(current) = self.current.get_untracked() {
            records::add(&self.key.get_value(), &current).await;
        }
        records::update(&self.key.get_value(), change).await;
    }

    pub async fn remove(self) {
        records::remove(&[self.key.get_value()]).await;
    }
}
