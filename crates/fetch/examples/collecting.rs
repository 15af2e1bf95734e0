//! Sends a write under a stored id, collects it and releases it. The package has no call for these, so
//! `tests/edge/collecting.test.mjs` reaches them through this module.

#![cfg_attr(target_arch = "wasm32", no_main)]

use endue_core::host::{Collected, Request, Response};
use endue_core::{Effect, Error, Host, Json, WebUrl};
use endue_fetch::{Callback, Fetch, FetchResponse, JsJson};
use wasm_bindgen::prelude::*;

/// Sends `{ relay, id, url }`, and tells its `done` what came of that.
#[wasm_bindgen]
pub fn send(order: JsValue) {
    report(order, async |host, id, url| {
        let Some(url) = WebUrl::parse(&host, &url) else { return "no URL".into() };
        let headers = Json::object();
        let request =
            Request { method: "POST", url, headers, body: None, is_write: false, write_id: Some(id) };
        match host.send(&request).await {
            Ok(response) => describe_reply(response).await,
            Err(error) => describe_error("failure", error, Effect::Write),
        }
    });
}

/// Collects `{ relay, id }`, and tells its `done` what the relay held.
#[wasm_bindgen]
pub fn collect(order: JsValue) {
    report(order, async |host, id, _| match host.collect(&id).await {
        Ok(Collected::Nothing) => "nothing".into(),
        Ok(Collected::Reply(response)) => describe_reply(response).await,
        Ok(Collected::Failure(error)) => describe_error("failure", error, Effect::Write),
        Err(error) => describe_error("not asked", error, Effect::Read),
    });
}

/// Lets the relay forget the reply to `id`.
#[wasm_bindgen]
pub fn release(relay: &str, id: &str) {
    Fetch::default().via_relay(relay).release(id);
}

fn report(order: JsValue, work: impl AsyncFnOnce(Fetch, String, String) -> String + 'static) {
    let order = JsJson(order);
    let [relay, id, url] = ["relay", "id", "url"].map(|name| order.text(name).unwrap_or_default());
    Fetch::default().spawn(Box::pin(async move {
        let outcome = work(Fetch::default().via_relay(&relay), id, url).await;
        Callback::of(&order, "done").map(|done| done.notify(&Json::string(&outcome)));
    }));
}

async fn describe_reply(mut response: FetchResponse) -> String {
    let start = response.chunk().await.ok().flatten();
    format!("{} {}", response.status(), JsJson::from_utf8(start.as_slice()).to_plain_text())
}

fn describe_error(kind: &str, error: Error, effect: Effect) -> String {
    let error = error.decide_outcome(effect);
    format!("{kind}, {}", if error.outcome_unknown { "may have run" } else { "did not run" })
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {}
