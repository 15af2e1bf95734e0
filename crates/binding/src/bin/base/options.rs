//! JavaScript's options, as the core takes them.

use std::rc::Rc;

use endue_binding::{UNDEFINED, handler, listener};
use endue_core::endue::{Status, WaitOptions};

use endue_core::json::Kind;
use endue_core::mcp::{ApprovalRequest, Elicitation, ElicitationAnswer, Journal, Trace};
use endue_core::time::Rate;
use endue_core::{CallOptions, Code, Config, Json, LocalFuture, Protocol, Result, Revision, WebUrl, error};
use endue_fetch::{Callback, Fetch, JsJson};

use crate::credential::auth_of;

pub fn host(options: &JsJson) -> Result<Fetch> {
    let host = Fetch::routed(options.clone());
    match options.text("relay") {
        Some(relay) if WebUrl::parse(&host, &relay).is_none() => Err(error!(
            InvalidInput,
            "relay must be an http or https URL, or in a page a path such as /relay."
        )),
        _ => Ok(host),
    }
}

pub fn config(options: &JsJson, default_url: &str) -> Result<Config<JsJson>> {
    for (slip, meant) in [("apiKey", "auth: { apiKey }"), ("timeout", "timeoutMs")] {
        if options.field(slip).is_some() {
            return Err(error!(InvalidInput, "There is no option {slip}. Write {meant}."));
        }
    }
    let url = options.text("url");
    let defaults = Config::<JsJson>::new(url.as_deref().unwrap_or(default_url));
    let headers = options.field("headers").unwrap_or_else(Json::object);
    let header = |name: JsJson| {
        Some((name.to_text()?, headers.entry(&name).filter(|v| v.kind() != Kind::Null)?.to_plain_text()))
    };
    Ok(Config {
        auth: auth_of(options.field("auth"), &defaults.url)?,
        headers: headers.keys().items().filter_map(header).collect(),
        protocol: options.field("protocol").map(|name| protocol(&name.to_plain_text())).transpose()?,
        timeout_ms: positive(options, "timeoutMs")?,
        max_reply_bytes: positive(options, "maxReplyBytes")?.map_or(defaults.max_reply_bytes, clamp),
        rate_limit: positive(options, "requestsPerMinute")?.map(|count| Rate::per_minute(clamp(count))),
        check_output: options.flag("checkOutput").unwrap_or(defaults.check_output),
        resume: options.field("resume"),
        on_trace: listener(options, "onTrace")
            .map(|on_trace| Rc::new(move |trace: Trace<JsJson>| on_trace(trace.to_json())) as _),
        on_notification: listener(options, "onNotification"),
        on_elicit: handler(
            options,
            "onElicit",
            |question: Elicitation<JsJson>| question.params,
            elicitation_answer,
        ),
        approve: handler(options, "approve", ApprovalRequest::into_json, |answer| {
            Ok(answer.to_bool() == Some(true))
        }),
        ..defaults
    })
}

fn elicitation_answer(answer: JsJson) -> Result<ElicitationAnswer<JsJson>> {
    ElicitationAnswer::from_json(&answer)
        .ok_or_else(|| error!(InvalidInput, "onElicit must return an action: accept, decline or cancel."))
}

pub fn call_options(options: &JsJson) -> Result<CallOptions<JsJson>> {
    let timeout_ms = positive(options, "timeoutMs")?;
    let journal = Callback::of(options, "onSending").map(|callback| Rc::new(OnSending(callback)) as _);
    Ok(CallOptions {
        timeout_ms,
        on_progress: listener(options, "onProgress"),
        journal,
        ..CallOptions::default()
    })
}

struct OnSending(Callback);

impl Journal for OnSending {
    fn sending(&self) -> LocalFuture<'_, Result<Option<String>>> {
        Box::pin(async { self.0.ask(&UNDEFINED, &UNDEFINED, Code::InvalidInput).await.map(|_| None) })
    }
}

pub fn wait_options(options: &JsJson, call: &CallOptions<JsJson>) -> WaitOptions<JsJson> {
    let on_status = listener(options, "onStatus").map(|on_status| {
        Rc::new(move |status: Status<JsJson>| {
            if let Status::Reported(result) = status {
                // A copy, so that the listener cannot change what the wait goes by.
                on_status(result.members());
            }
        }) as _
    });
    WaitOptions { timeout_ms: call.timeout_ms, on_status, slots: None, journal: call.journal.clone() }
}

pub fn positive(options: &JsJson, name: &'static str) -> Result<Option<u64>> {
    const FOREVER: f64 = 1e13;
    let read = |value: JsJson| {
        let number =
            value.to_f64().filter(|number| *number > 0.0).map(|number| number.min(FOREVER).ceil() as u64);
        number.ok_or_else(|| error!(InvalidInput, "{name} must be a number above 0."))
    };
    options.field(name).map(read).transpose()
}

fn clamp(count: u64) -> usize {
    count.min(i32::MAX as u64) as usize
}

fn protocol(name: &str) -> Result<Protocol> {
    let chosen = Revision::parse(name).map(Protocol::Revision).or((name == "auto").then_some(Protocol::Auto));
    chosen.ok_or_else(|| {
        error!(InvalidInput, "protocol must be auto, 2025-03-26, 2025-06-18, 2025-11-25 or 2026-07-28.")
    })
}
