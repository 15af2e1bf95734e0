//! Forwarding each write once, and giving its reply to whoever has its id.
//!
//! When a reused connection drops, a browser sends the POST again by itself, inside one `fetch`. And a page
//! that was closed before its reply comes back for it.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use endue_core::{Host, Millis};
use endue_fetch::Fetch;
use futures_lite::future;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Request, Response, console};

use crate::body::{Body, MEGABYTE, ReadError};
use crate::call::pass_on;
use crate::replies::MAX_RECORDED;
use crate::web::{self, Reply};
use crate::{
    Call, Failure, HELD_BYTES, MemoryReplies, Purpose, Recorded, ReplyStore, WriteId, headers, pong,
};

const MINUTE_MS: Millis = 60_000;
const SWEEP_EVERY_MS: Millis = 10_000;
/// How long a reply is kept for the browser's own resend, and how much all such replies may take.
const BRIEF_MS: Millis = 2 * MINUTE_MS;
const BRIEF_BYTES: usize = 16 * MEGABYTE;
/// How long an id is remembered, and a held reply with it.
pub const ID_KEPT_MS: Millis = 60 * MINUTE_MS;
/// workerd forbids one request to wait on another's promise, so a waiter looks again this often.
const LOOK_EVERY_MS: Millis = 50;

#[derive(Clone, Copy)]
struct Write {
    began_at: Millis,
    is_under_way: bool,
    is_released: bool,
}

pub struct Writes<Held = MemoryReplies> {
    by_id: RefCell<HashMap<String, Write>>,
    swept_at: Cell<Millis>,
    brief: MemoryReplies,
    held: Held,
}

impl Default for Writes {
    fn default() -> Self {
        Self::holding_in(MemoryReplies::within(HELD_BYTES))
    }
}

impl<Held: ReplyStore> Writes<Held> {
    pub fn holding_in(held: Held) -> Self {
        let brief = MemoryReplies::within(BRIEF_BYTES);
        Self { by_id: RefCell::default(), swept_at: Cell::new(0), brief, held }
    }

    /// Does what `request` asks. Its page and its target must already have been allowed.
    pub async fn serve(self: &Rc<Self>, request: &Request, purpose: Purpose) -> Reply {
        self.serve_recording(request, purpose, || Ok(true)).await
    }

    /// Like `serve`, for ids that outlive this process. `record` notes that a write is about to leave,
    /// and says whether it is the first to do so.
    pub async fn serve_recording(
        self: &Rc<Self>,
        request: &Request,
        purpose: Purpose,
        record: impl FnOnce() -> Result<bool, JsValue>,
    ) -> Reply {
        let (target, write_id) = match purpose {
            Purpose::Ping => return pong(),
            Purpose::Collect(id) => return self.collect(&id).await,
            Purpose::Release(id) => return self.release(&id).await,
            Purpose::Forward(target, write_id) => (target, write_id),
        };
        let call = Call::read(request, target, write_id.is_some()).await;
        // Nothing is awaited between looking an id up and noting it.
        match (call, write_id) {
            (_, Some(write)) if self.find(&write.id).is_some() => self.repeat(&write.id).await,
            (Err(failure), _) => failure.into(),
            (Ok(call), None) => call.stream().await,
            (Ok(call), Some(write)) if record()? => self.forward(call, write).await,
            (Ok(_), Some(write)) => self.repeat(&write.id).await,
        }
    }

    async fn forward(self: &Rc<Self>, call: Call, write: WriteId) -> Reply {
        let begun = Write { began_at: web::now(), is_under_way: true, is_released: false };
        self.by_id.borrow_mut().insert(write.id.clone(), begun);
        let upstream = match call.send().await {
            Ok(upstream) => upstream,
            Err(failure) => {
                let verdict = record_failure(failure).await;
                self.finish(&write, verdict.as_ref()).await;
                return verdict.ok_or(JsValue::from("The relay's verdict could not be read."))?.reply();
            }
        };
        let recorded = match (is_event_stream(&upstream), write.is_held) {
            (true, true) => return self.stream_and_record(call, write, &upstream),
            (true, false) => None,
            (false, _) => record_if_small(&upstream).await,
        };
        self.finish(&write, recorded.as_ref()).await;
        recorded.map_or_else(|| pass_on(&upstream), |recorded| recorded.reply())
    }

    /// The page gets events as they come, and a copy is read to its end even if the page leaves.
    fn stream_and_record(self: &Rc<Self>, call: Call, write: WriteId, upstream: &Response) -> Reply {
        let (writes, copy) = (Rc::clone(self), Response::clone(upstream)?);
        spawn_local(async move {
            let given_up = async {
                writes.wait_while(&write.id, |write| !write.is_released).await;
                call.abort();
                None
            };
            let recorded = future::or(record(&copy, Body::from(&copy)), given_up).await;
            writes.finish(&write, recorded.as_ref()).await;
        });
        pass_on(upstream)
    }

    /// Keeps a write's reply, if it has one that can be kept, and lets the waiters go.
    async fn finish(&self, WriteId { id, is_held }: &WriteId, reply: Option<&Recorded>) {
        let wanted = || self.find(id).filter(|write| !write.is_released);
        let keep = async {
            let Some((reply, write)) = reply.zip(wanted()) else { return Ok(()) };
            if !is_held {
                return self.brief.put(id, reply, web::now() + BRIEF_MS).await;
            }
            self.held.put(id, reply, write.began_at + ID_KEPT_MS).await?;
            // A release may have overtaken it.
            if wanted().is_none() { self.held.remove(id).await } else { Ok(()) }
        };
        // A page that is still there gets its reply all the same.
        keep.await.unwrap_or_else(|thrown| console::error_1(&thrown));
        self.change(id, |write| write.is_under_way = false);
    }

    async fn repeat(&self, id: &str) -> Reply {
        self.wait_while(id, |write| write.is_under_way).await;
        let recorded = match self.brief.get(id).await? {
            None => self.held.get(id).await?,
            brief => brief,
        };
        let gone = "This write was already forwarded, and its reply cannot be given again.";
        recorded.map_or_else(|| Failure::lost(gone).into(), |recorded| recorded.reply())
    }

    /// `Relay-Held` marks the answer, so that a failure of this request cannot pass for the write's.
    async fn collect(&self, id: &str) -> Reply {
        self.wait_while(id, |write| write.is_under_way && !write.is_released).await;
        match self.held.get(id).await? {
            Some(recorded) => web::with_headers(recorded.reply()?, &[("relay-held", "outcome")]),
            None => web::with_headers(pong()?, &[("relay-held", "nothing")]),
        }
    }

    async fn release(&self, id: &str) -> Reply {
        self.change(id, |write| write.is_released = true);
        self.held.remove(id).await?;
        pong()
    }

    async fn wait_while(&self, id: &str, holds: impl Fn(Write) -> bool) {
        while self.find(id).is_some_and(&holds) {
            Fetch::default().sleep(LOOK_EVERY_MS).await;
        }
    }

    fn change(&self, id: &str, change: impl FnOnce(&mut Write)) {
        self.by_id.borrow_mut().get_mut(id).map(change);
    }

    fn find(&self, id: &str) -> Option<Write> {
        let now = web::now();
        if now.abs_diff(self.swept_at.get()) >= SWEEP_EVERY_MS {
            self.swept_at.set(now);
            self.by_id.borrow_mut().retain(|_, write| now < write.began_at + ID_KEPT_MS);
            self.brief.forget_expired();
        }
        self.by_id.borrow().get(id).copied()
    }
}

fn is_event_stream(upstream: &Response) -> bool {
    let content_type = upstream.headers().get("content-type").ok().flatten().unwrap_or_default();
    content_type.to_ascii_lowercase().starts_with("text/event-stream")
}

/// `None` for a large reply, which can then still stream from its start.
async fn record_if_small(upstream: &Response) -> Option<Recorded> {
    let body = match Body::from(upstream).fits(MAX_RECORDED) {
        Some(false) => return None,
        Some(true) => Body::from(upstream),
        None => Body::from(&Response::clone(upstream).ok()?),
    };
    record(upstream, body).await
}

async fn record(upstream: &Response, body: Body) -> Option<Recorded> {
    match Recorded::read(upstream.status(), headers::for_page(upstream.headers()).ok()?, body).await {
        Ok(recorded) => Some(recorded),
        Err(ReadError::TooLarge) => None,
        Err(ReadError::Broken) => record_failure(Failure::lost("The server's reply was cut short.")).await,
    }
}

async fn record_failure(failure: Failure) -> Option<Recorded> {
    let verdict = Reply::from(failure).ok()?;
    Recorded::read(verdict.status(), verdict.headers(), Body::from(&verdict)).await.ok()
}
