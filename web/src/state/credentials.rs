//! The three credentials that an Endue connection can hold at once, and the choice among them.

use endue_core::endue::{Access, Endue};
use endue_core::{Code, Error};
use endue_fetch::Fetch;
use leptos::prelude::*;

use super::credential_slot::CredentialSlot;
use super::traffic::Traffic;

#[derive(Clone, Copy)]
pub struct Credentials {
    pub key: CredentialSlot,
    pub oauth: CredentialSlot,
    pub did: CredentialSlot,
}

impl Credentials {
    pub fn new(url: &str, traffic: Traffic) -> Self {
        let [key, oauth, did] = [(); 3].map(|()| CredentialSlot::new(url, traffic));
        Self { key, oauth, did }
    }

    pub fn can(self, access: Access) -> bool {
        self.slot(access).has_credential()
    }

    pub fn sender(self, access: Access) -> Option<String> {
        self.slot(access).sender()
    }

    /// Has the current effect run again whenever one of the credentials is set or removed.
    pub fn track(self) {
        self.slots().iter().for_each(|slot| _ = slot.has_credential());
    }

    /// Stops all that this tab is doing with the credentials.
    pub fn close(self) {
        self.slots().iter().for_each(|slot| slot.set(None));
    }

    fn slots(self) -> [CredentialSlot; 3] {
        [self.key, self.oauth, self.did]
    }

    fn slot(self, access: Access) -> CredentialSlot {
        match access {
            Access::Key(_) if self.key.has_credential() => self.key,
            Access::Key(_) | Access::OAuth => self.oauth,
            Access::Did => self.did,
        }
    }

    pub async fn connect(self, access: Access) -> Result<Endue<Fetch>, Error> {
        let missing =
            || Error::new(Code::Unauthorized, "You are not signed in for this. Sign in under Account.");
        untrack(|| self.slot(access)).client().ok_or_else(missing)?.await
    }
}
