//! What the package's wasm modules share: how a result, an error or an abort crosses to JavaScript.
//! The other end is `js/client/runner.ts`.

mod advice;

use std::future::poll_fn;
use std::pin::pin;
use std::rc::Rc;
use std::task::Poll;

use endue_core::mcp::{Handler, Listener};
use endue_core::{Code, Credential, Host, Json, LocalFuture, Refusal, Result};
use endue_fetch::{Callback, Fetch, JsJson};
use wasm_bindgen::prelude::*;

use advice::error_to_json;

#[wasm_bindgen]
extern "C" {
    /// What an operation reports its outcome to.
    #[wasm_bindgen(typescript_type = "import('../../../js/client/runner.ts').Task")]
    pub type Task;

    /// What should be a string. A caller in plain JavaScript may pass anything, so it is checked later.
    #[wasm_bindgen(typescript_type = "string")]
    pub type Text;

    /// An input or a set of options.
    #[wasm_bindgen(typescript_type = "unknown")]
    pub type Data;
}

impl From<Data> for JsJson {
    fn from(data: Data) -> Self {
        Self(data.into())
    }
}

/// Has `listener` told if this module traps.
#[wasm_bindgen(js_name = onCrash)]
pub fn on_crash(listener: JsValue) {
    endue_fetch::on_crash(listener);
}

pub const UNDEFINED: JsJson = JsJson(JsValue::UNDEFINED);

/// Runs `work` for a JavaScript task, which is told the outcome unless it is aborted first.
pub fn run(task: Task, work: LocalFuture<'static, Result<JsJson>>) {
    let task = JsJson(task.into());
    Fetch::default().spawn(Box::pin(async move {
        let mut work = work;
        let until_aborted = Callback::of(&task, "untilAborted");
        let mut aborted =
            pin!(async { until_aborted.as_ref()?.ask(&UNDEFINED, &UNDEFINED, Code::Internal).await.ok() });
        let mut can_abort = until_aborted.is_some();
        let outcome = poll_fn(|context| {
            // The flag is set at once. The promise, which wakes this task, settles a moment later.
            if can_abort && task.flag("aborted") == Some(true) {
                return Poll::Ready(None);
            }
            can_abort = can_abort && aborted.as_mut().poll(context).is_pending();
            work.as_mut().poll(context).map(Some)
        });
        let (name, value) = match outcome.await {
            Some(Ok(value)) => ("resolve", value),
            Some(Err(error)) => ("fail", error_to_json(error)),
            None => return,
        };
        // Timers and connections are gone before the caller hears of the end.
        drop(work);
        Callback::of(&task, name).map(|callback| callback.notify(&value));
    }));
}

/// The result of a call that does not wait. Its error is thrown as plain fields.
pub fn thrown<T>(result: Result<T>) -> std::result::Result<T, JsValue> {
    result.map_err(|error| error_to_json(error).0)
}

pub fn listener(options: &JsJson, name: &'static str) -> Option<Listener<JsJson>> {
    let callback = Callback::of(options, name)?;
    Some(Rc::new(move |value| drop(callback.notify(&value))))
}

/// The caller's function `name`, with `read` making sense of its answer.
pub fn handler<Question: 'static, Answer: 'static>(
    options: &JsJson,
    name: &'static str,
    write: fn(Question) -> JsJson,
    read: fn(JsJson) -> Result<Answer>,
) -> Option<Handler<Question, Answer>> {
    let callback = Callback::of(options, name)?;
    Some(Rc::new(move |question| {
        let callback = callback.clone();
        Box::pin(async move {
            callback.ask(&write(question), &UNDEFINED, Code::InvalidInput).await.and_then(read)
        })
    }))
}

pub fn refusal_to_json(refusal: &Refusal) -> JsJson {
    JsJson::object()
        .with("status", Json::number(refusal.status.into()))
        .with_some("challenge", refusal.challenge.as_deref().map(Json::string))
        .with_some("token", refusal.token.as_deref().map(Json::string))
        .with("earlierRefusals", Json::number(refusal.earlier_refusals.into()))
}

fn refusal_from_json(json: &JsJson) -> Refusal {
    Refusal {
        status: json.float("status").unwrap_or(401.0) as u16,
        challenge: json.text("challenge"),
        token: json.text("token"),
        earlier_refusals: json.float("earlierRefusals").unwrap_or(0.0) as u32,
    }
}

/// With [`on_unauthorized`], how a credential in one module serves a client in another.
pub fn token(task: Task, credential: Rc<dyn Credential<JsJson>>) {
    run(
        task,
        Box::pin(async move { Ok(credential.token().await?.as_deref().map_or(UNDEFINED, Json::string)) }),
    );
}

pub fn on_unauthorized(task: Task, credential: Rc<dyn Credential<JsJson>>, refusal: Data) {
    let refusal = refusal_from_json(&refusal.into());
    run(task, Box::pin(async move { credential.on_unauthorized(refusal).await.map(Json::boolean) }));
}

/// Smaller than the default allocator.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
