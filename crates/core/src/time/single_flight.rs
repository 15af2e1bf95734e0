use std::cell::{Cell, RefCell};

use super::Slots;
use crate::{Error, Host, Millis, Result};

/// Lets calls that all need the same thing, such as a new token, try for it one after another.
///
/// Each looks first whether the one before it succeeded. If that one failed, those who were
/// already waiting share its error and do not try at all.
pub(crate) struct SingleFlight {
    slots: Slots,
    failures: Cell<u64>,
    last_failure: RefCell<Option<Error>>,
}

impl Default for SingleFlight {
    fn default() -> Self {
        Self { slots: Slots::new(1), failures: Cell::new(0), last_failure: RefCell::default() }
    }
}

impl SingleFlight {
    pub async fn run<T>(
        &self,
        host: &impl Host,
        lease: Millis,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let failures_before = self.failures.get();
        let _slot = self.slots.acquire(host, lease, &|| ()).await;
        if let Some(error) =
            self.last_failure.borrow().clone().filter(|_| self.failures.get() != failures_before)
        {
            return Err(error);
        }
        work.await.inspect_err(|error| {
            self.failures.set(self.failures.get() + 1);
            self.last_failure.replace(Some(error.clone()));
        })
    }
}
