//! Pages that are offline. A browser reports a request that never left just as it does a lost reply.

use endue_core::host::{Request, Response};
use endue_core::time::within;
use endue_core::{Code, Error, Millis, Result, error};

use crate::host::is_write;
use crate::{Fetch, FetchResponse, JsJson, io};

const PING_TIMEOUT: Millis = 5_000;

impl Fetch {
    pub(crate) async fn send_unless_offline(&self, request: &Request<JsJson>) -> Result<FetchResponse> {
        // The browser's flag is only a hint: localhost answers with the Wi-Fi off.
        if is_write(request) && io::is_offline() {
            let not_sent = || error!(Network, "This device is offline, so the request was not sent.");
            within(self, PING_TIMEOUT, self.ping_before(request), not_sent).await.map_err(|_| not_sent())?;
        }
        self.send_once(request).await.map_err(mention_offline)
    }

    async fn ping_before(&self, write: &Request<JsJson>) -> Result<()> {
        if let Some(relay) = self.relay() {
            self.ask_relay(&relay, "relay-ping", "1").await?.release();
        } else if let Some(ping) = self.ping_like(write) {
            self.attempt(&ping, false).await?.release();
        }
        Ok(())
    }
}

pub(crate) fn mention_offline(error: Error) -> Error {
    if error.code == Code::Network && io::is_offline() {
        error.advise("This device is offline.")
    } else {
        error
    }
}
