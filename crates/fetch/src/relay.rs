//! Reaching servers that refuse pages on other origins, through a relay on the page's own.

use std::rc::Rc;

use endue_core::host::{Request, Response, random_id};
use endue_core::{Code, Error, Host, Json, Millis, Result};

use crate::host::init_of;
use crate::{Fetch, FetchResponse, JsJson};

impl Fetch {
    /// This host, sending every request through the relay at `relay`, such as `/relay`.
    pub fn via_relay(mut self, relay: &str) -> Self {
        let relay: Rc<str> = relay.into();
        self.detour = Some(Rc::new(move |host, request| Box::pin(send(host, relay.clone(), request))));
        self
    }

    /// This relayed host, telling `watcher` of each request once it has its response or has failed.
    pub fn watched(mut self, watcher: Rc<Watcher>) -> Self {
        let unwatched = self.clone();
        self.detour = Some(Rc::new(move |_, request| {
            let (host, watcher) = (unwatched.clone(), watcher.clone());
            Box::pin(async move {
                let sent_at = host.now();
                let outcome = host.send(request).await;
                watcher(request, sent_at, &outcome);
                outcome
            })
        }));
        self
    }
}

/// Given a request, when it left, and what came of it.
type Watcher = dyn Fn(&Request<JsJson>, Millis, &Result<FetchResponse>);

async fn send(host: &Fetch, relay: Rc<str>, request: &Request<JsJson>) -> Result<FetchResponse> {
    // Chromium resends a POST by itself when a reused connection drops. The id lets the relay tell.
    let write_id = request.is_write.then(|| JsJson::string(&random_id(host)));
    let headers =
        request.headers.members().with_text("relay-url", &request.url).with_some("relay-write-id", write_id);
    let init = init_of(request).with("headers", headers).with_text("cache", "no-store");
    let mut response = host.fetch(&relay, init).await?;
    let Some(verdict) = response.header("relay-error") else { return Ok(response) };

    let explanation = JsJson::from_utf8(response.chunk().await?.as_slice()).to_plain_text();
    let mut error = Error::new(
        if response.status() >= 500 { Code::Network } else { Code::InvalidInput },
        explanation.trim(),
    );
    error.outcome_unknown = verdict != "refused";
    Err(error)
}
