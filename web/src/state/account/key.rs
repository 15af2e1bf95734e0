//! The API key. It outlives the tab only if the person asks for that.

use endue_core::{ApiKey, Auth, KeyHeader};
use leptos::ev;
use leptos::prelude::*;

use super::Account;
use crate::platform::new_id;
use crate::platform::storage::settings::{self, Keep};

fn setting(account: Account) -> String {
    format!("key/{}", account.id())
}

/// Changes on the device each time the key is removed. A tab keeps, beside its own key, what this was when
/// the key was entered. So even a tab that slept through the removal finds out.
fn removal(account: Account) -> String {
    format!("key-removal/{}", account.id())
}

impl Account {
    pub fn api_key(self) -> Option<String> {
        if Keep::InTab.get(&removal(self)) != Keep::OnDevice.get(&removal(self)) {
            Keep::InTab.remove(&setting(self));
        }
        let ready = self.profile.read_value().sandbox.as_ref().map(|sandbox| sandbox.api_key.clone());
        ready.or_else(|| settings::get(&setting(self)))
    }

    pub fn is_key_remembered(self) -> bool {
        Keep::OnDevice.get(&setting(self)).is_some()
    }

    /// Tries a key, and keeps it if it works.
    pub async fn set_key(self, pasted: &str, keep: Keep) -> endue_core::Result<()> {
        let (key, earlier) = (ApiKey::new(pasted, KeyHeader::Bearer)?, self.credentials.key.api_key());
        self.credentials.key.try_credential(Auth::ApiKey(key.clone())).await?;
        if earlier.is_some_and(|earlier| earlier != key.expose()) {
            forget_in_every_tab(self);
        }
        settings::remove(&setting(self));
        Keep::OnDevice.get(&removal(self)).inspect(|seen| Keep::InTab.set(&removal(self), seen));
        keep.set(&setting(self), key.expose());
        Ok(())
    }

    pub fn remove_key(self) {
        forget_in_every_tab(self);
        self.credentials.key.set(None);
    }
}

/// Uses the stored key, now and whenever another tab changes it.
pub fn follow(account: Account) {
    let take_up = move || {
        let key = account.api_key();
        if key != account.credentials.key.api_key() {
            account.credentials.key.set(key.and_then(|key| Auth::api_key(&key).ok()));
        }
    };
    take_up();
    window_event_listener(ev::storage, move |_| take_up());
}

fn forget_in_every_tab(account: Account) {
    settings::remove(&setting(account));
    Keep::OnDevice.set(&removal(account), &new_id());
}
