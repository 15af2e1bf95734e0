//! The host on which the core runs in this app.

use endue_fetch::Fetch;
use std::rc::Rc;

use super::config::AppConfig;

/// Every request goes through the relay on the app's own origin.
pub fn host() -> Fetch {
    Fetch::default().via_relay("/relay").watched(Rc::new(|_, _, outcome| {
        if outcome.is_err() {
            AppConfig::check_for_restart();
        }
    }))
}
