//! Pages that are offline. A browser reports a request that never left just as it does a lost reply.

use endue_core::host::Request;
use endue_core::{Code, Error, Result, error};

use crate::host::is_write;
use crate::{Fetch, FetchResponse, JsJson, io};

impl Fetch {
    pub(crate) async fn send_unless_offline(&self, request: &Request<JsJson>) -> Result<FetchResponse> {
        // The browser's flag is only a hint: localhost answers with the Wi-Fi off.
        if is_write(request) && io::is_offline() && self.is_out_of_reach(request).await {
            return Err(error!(Network, "This device is offline, so the request was not sent."));
        }
        self.send_once(request).await.map_err(mention_offline)
    }

    /// Whether a ping that takes the same way as `write` fails.
    async fn is_out_of_reach(&self, write: &Request<JsJson>) -> bool {
        match (self.relay(), self.ping_before(write)) {
            (Some(relay), _) => self.ping_relay(&relay).await.is_err(),
            (None, Some(ping)) => self.attempt(&ping, false).await.is_err(),
            (None, None) => false,
        }
    }
}

pub(crate) fn mention_offline(error: Error) -> Error {
    if error.code == Code::Network && io::is_offline() {
        error.advise("This device is offline.")
    } else {
        error
    }
}
