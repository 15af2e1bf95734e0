//! An account's way to Endue, as the core's conversation machine wants it.

use endue_core::endue::conversation::{Connector, Outage};
use endue_core::endue::{Access, Endue};
use endue_core::{Result, error};
use endue_fetch::Fetch;
use leptos::prelude::untrack;
use std::any::Any;
use std::rc::Rc;

use crate::platform::locks;
use crate::state::credentials::Credentials;

/// A browser opens six connections to a host for all its tabs, and each run holds one for up to 50 s.
const MAX_OPEN_RUNS: usize = 4;

pub struct AccountConnector {
    pub credentials: Credentials,
    pub access: Access,
    pub host: Fetch,
    pub outage: Rc<Outage>,
    /// Whether Endue may hold a request open, as it does for an agent's run.
    pub is_slow: bool,
}

impl Connector for AccountConnector {
    type Host = Fetch;

    fn host(&self) -> &Fetch {
        &self.host
    }

    async fn endue(&self) -> Result<Endue<Fetch>> {
        match untrack(|| self.credentials.can(self.access)) {
            true => self.credentials.connect(self.access).await,
            false => Err(error!(Closed, "You have signed out.")),
        }
    }

    fn sender(&self) -> Option<String> {
        untrack(|| self.credentials.sender(self.access))
    }

    async fn slot(&self) -> Box<dyn Any> {
        match self.is_slow {
            true => Box::new(locks::acquire_one_of("run-slot", MAX_OPEN_RUNS).await),
            false => Box::new(()),
        }
    }

    fn outage(&self) -> &Outage {
        &self.outage
    }
}
