//! Keeping writes back while Endue is out of reach.
//!
//! Some runtimes report a refused connection in the same words as a dropped one, so each write that
//! is tried in an outage ends in doubt. After one failure, a harmless read has to succeed first.

use std::cell::{Cell, RefCell};

use super::{Connector, Conversation, PAUSE_IN_OUTAGE, Store};
use crate::endue::Endue;
use crate::mcp::Listener;
use crate::time::SingleFlight;
use crate::{CallOptions, Effect, Error, Host, Json, Millis, Result, error};

const QUICK_READ_TIMEOUT: Millis = 20_000;

/// The options for a read that Endue answers at once when it is well.
pub(super) fn quick_read<J>() -> CallOptions<J> {
    CallOptions { timeout_ms: Some(QUICK_READ_TIMEOUT), ..CallOptions::default() }
}

/// Whether Endue is taken to be out of reach.
#[derive(Default)]
pub struct Outage {
    is_on: Cell<bool>,
    /// When a probe last failed, and how.
    last_failure: RefCell<Option<(Millis, Error)>>,
    probing: SingleFlight,
    on_change: Option<Listener<bool>>,
}

impl Outage {
    /// One that outlasts the process: `is_on` is what `on_change` was last told.
    pub fn remembered(is_on: bool, on_change: Listener<bool>) -> Self {
        Self { is_on: Cell::new(is_on), on_change: Some(on_change), ..Self::default() }
    }

    pub(super) fn note(&self, error: &Error) {
        if error.is_outage() {
            self.set(true);
        }
    }

    /// Fails, as a request that did not leave, if there is an outage.
    pub(super) fn check(&self) -> Result<()> {
        if self.is_on.get() { Err(error!(Network, "Endue cannot be reached.")) } else { Ok(()) }
    }

    fn set(&self, is_on: bool) {
        if self.is_on.replace(is_on) != is_on {
            self.last_failure.take();
            self.on_change.iter().for_each(|on_change| on_change(is_on));
        }
    }

    /// Ends the outage if Endue answers. A failure less than `shared_for` old stands for this probe too.
    async fn probe<H: Host>(&self, endue: &Endue<H>, shared_for: Millis) -> Result<()> {
        let host = endue.client().host();
        let is_recent = |at: &Millis| (*at..at + shared_for).contains(&host.now());
        if let Some((_, error)) = self.last_failure.borrow().as_ref().filter(|(at, _)| is_recent(at)) {
            return Err(error.clone());
        }
        let probe = async {
            if !self.is_on.get() {
                return Ok(());
            }
            match endue.client().request("tools/list", Json::object(), Effect::Read, &quick_read()).await {
                // Any word from Endue itself, a refusal too, shows that it is there.
                Err(error) if error.is_outage() || (error.status, error.rpc_code) == (None, None) => {
                    self.last_failure.replace(Some((host.now(), error.clone())));
                    Err(error)
                }
                _ => {
                    self.set(false);
                    Ok(())
                }
            }
        };
        self.probing.run(host, 4 * QUICK_READ_TIMEOUT, probe).await
    }
}

impl<S: Store, C: Connector> Conversation<S, C> {
    pub(super) async fn connect(&self) -> Result<Endue<C::Host>> {
        self.0.connector.endue().await.inspect_err(|error| self.0.connector.outage().note(error))
    }

    /// The connection, once there is no outage.
    pub(super) async fn reach(&self) -> Result<Endue<C::Host>> {
        let (endue, outage) = (self.connect().await?, self.0.connector.outage());
        if outage.is_on.get() {
            outage.probe(&endue, self.0.policy.hold_for.min(PAUSE_IN_OUTAGE)).await?;
        }
        Ok(endue)
    }
}
