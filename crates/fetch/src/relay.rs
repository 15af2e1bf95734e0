//! Reaching servers through a relay on the page's own origin. `docs/relay.md` is its contract.

use endue_core::host::{Collected, Request, Response, random_id};
use endue_core::{Code, Error, Host, Json, Reach, Result, error};

use crate::offline::mention_offline;
use crate::{Fetch, FetchResponse, JsJson};

impl Fetch {
    pub(crate) fn init_for_relay(&self, request: &Request<JsJson>) -> JsJson {
        let mut headers = request.headers.members().with_text("relay-url", request.url.expose());
        if request.method != "POST" {
            headers = headers.with_text("relay-method", request.method);
        }
        if let Some(stored) = &request.write_id {
            headers = headers.with_text("relay-write-id", stored).with_text("relay-hold", "1");
        } else if request.is_write {
            // Nobody can come back for this reply. The id only lets the relay tell a browser's resend.
            headers = headers.with_text("relay-write-id", &random_id(self));
        }
        post(headers)
    }

    /// A request for the relay itself. It names no server, so no relay can forward it.
    async fn ask_relay(&self, relay: &str, header: &'static str, value: &str) -> Result<FetchResponse> {
        self.fetch(relay, post(JsJson::object().with_text(header, value)), false).await
    }

    /// Succeeds if the relay itself answers.
    pub(crate) async fn ping_relay(&self, relay: &str) -> Result<FetchResponse> {
        response_or_relay_error(self.ask_relay(relay, "relay-ping", "1").await?).await?
    }

    pub(crate) async fn collect_from_relay(&self, write_id: &str) -> Result<Collected<FetchResponse>> {
        let Some(relay) = self.relay() else { return Ok(Collected::Nothing) };

        let response = self.ask_relay(&relay, "relay-collect", write_id).await.map_err(mention_offline)?;
        match response.header("relay-held").as_deref() {
            Some("outcome") => {
                Ok(response_or_relay_error(response).await?.map_or_else(Collected::Failure, Collected::Reply))
            }
            Some("nothing") => {
                response.release();
                Ok(Collected::Nothing)
            }
            _ => Err(error!(
                Network,
                "The relay could not be asked for the reply (HTTP {}).",
                response.status()
            )),
        }
    }

    pub(crate) fn release_at_relay(&self, write_id: &str) {
        let Some(relay) = self.relay() else { return };
        let (host, write_id) = (self.clone(), write_id.to_owned());
        self.spawn(Box::pin(async move {
            // If this fails, the reply expires within the hour.
            let _ = host.ask_relay(&relay, "relay-release", &write_id).await.map(Response::release);
        }));
    }
}

/// Everything is a POST, so that a server has only that to route.
fn post(headers: JsJson) -> JsJson {
    JsJson::object().with_text("method", "POST").with("headers", headers)
}

/// The server's response, or the relay's own error in its place. The outer error means that its text broke off.
pub(crate) async fn response_or_relay_error(mut response: FetchResponse) -> Result<Result<FetchResponse>> {
    let Some(kind) = response.header("relay-error") else { return Ok(Ok(response)) };
    let explanation = JsJson::from_utf8(response.chunk().await?.as_slice()).to_plain_text();
    let code = if response.status() >= 500 { Code::Network } else { Code::InvalidInput };
    let reach = if kind == "refused" { Reach::Refused } else { Reach::MayHaveRun };
    Ok(Err(Error::new(code, explanation.trim()).with_reach(reach)))
}
