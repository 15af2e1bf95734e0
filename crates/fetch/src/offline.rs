//! Pages that are offline. A browser reports a request that never left just as it does a lost reply.

use endue_core::host::Request;
use endue_core::{Code, Error, Result, error};

use crate::host::is_write;
use crate::{Fetch, FetchResponse, JsJson, io};

impl Fetch {
    pub(crate) async fn send_unless_offline(&self, request: &Request<JsJson>) -> Result<FetchResponse> {
        // The browser's flag is only a hint: localhost answers with the Wi-Fi off.
        if is_write(request)
            && io::is_offline()
            && let Some(ping) = self.relay_ping().or_else(|| self.ping_before(request))
            && self.attempt(&ping, false).await.is_err()
        {
            return Err(error!(Network, "This device is offline, so the request was not sent."));
        }
        self.send_once(request).await.map_err(mention_offline)
    }
}

pub(crate) fn mention_offline(error: Error) -> Error {
    if error.code == Code::Network && io::is_offline() {
        error.advise("This device is offline.")
    } else {
        error
    }
}
