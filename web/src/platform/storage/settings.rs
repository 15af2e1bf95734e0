//! Small texts that must be read or written at once, in Web Storage.

use leptos::prelude::window;
use web_sys::Storage;

use super::{Failure, report_unsaved};

/// The number is the version of the keys and formats under it.
const PREFIX: &str = "endue-client/1/";

/// How long a text is kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    /// Through reloads, until the tab closes.
    InTab,
    OnDevice,
}

impl Keep {
    pub fn if_remembered(remember: bool) -> Self {
        if remember { Self::OnDevice } else { Self::InTab }
    }

    pub fn get(self, key: &str) -> Option<String> {
        self.area().ok()?.get_item(&format!("{PREFIX}{key}")).ok()?
    }

    pub fn set(self, key: &str, value: &str) {
        let stored = self.area().and_then(|area| Ok(area.set_item(&format!("{PREFIX}{key}"), value)?));
        stored.unwrap_or_else(report_unsaved);
    }

    pub fn remove(self, key: &str) {
        let _ = self.area().map(|area| area.remove_item(&format!("{PREFIX}{key}")));
    }

    fn area(self) -> Result<Storage, Failure> {
        let area = match self {
            Self::InTab => window().session_storage(),
            Self::OnDevice => window().local_storage(),
        };
        area?.ok_or_else(|| Failure::Other("it is turned off".into()))
    }
}

/// This tab's own text, or else the device's.
pub fn get(key: &str) -> Option<String> {
    Keep::InTab.get(key).or_else(|| Keep::OnDevice.get(key))
}

/// Keeps a text for this tab whatever other tabs do, and as the start for new tabs.
pub fn set(key: &str, value: &str) {
    Keep::InTab.set(key, value);
    Keep::OnDevice.set(key, value);
}

pub fn keys() -> Vec<String> {
    let stored = [Keep::InTab, Keep::OnDevice].into_iter().filter_map(|keep| keep.area().ok());
    let keys = stored.flat_map(|area| (0..).map_while(move |index| area.key(index).ok()?));
    keys.filter_map(|key| key.strip_prefix(PREFIX).map(str::to_owned)).collect()
}

pub fn remove_where(is_unwanted: &dyn Fn(&str) -> bool) {
    keys().iter().filter(|key| is_unwanted(key)).for_each(|key| remove(key));
}

pub fn remove(key: &str) {
    Keep::InTab.remove(key);
    Keep::OnDevice.remove(key);
}
