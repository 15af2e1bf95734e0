//! Forwarding each write once.
//!
//! When a reused connection drops, Chromium sends the POST again by itself, inside one `fetch`.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use js_sys::{Date, Promise};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::Response;

use super::call::pass_on;
use super::{Call, Failure, headers};
use crate::body::{Body, MEGABYTE, ReadError};
use crate::web::{self, Reply};

const MINUTE_MS: f64 = 60_000.0;
const SWEEP_EVERY_MS: f64 = 10_000.0;
const REPLY_KEPT_MS: f64 = 2.0 * MINUTE_MS;
pub const ID_KEPT_MS: f64 = 60.0 * MINUTE_MS;
const MAX_KEPT_REPLY: usize = MEGABYTE;

#[derive(Clone)]
struct Write {
    began_at: f64,
    reply: Option<Promise>,
    /// Whether the reply streams, and so can be given only once.
    streams: Rc<Cell<bool>>,
}

#[derive(Default)]
pub struct Writes {
    by_id: RefCell<HashMap<String, Write>>,
    swept_at: Cell<f64>,
}

impl Writes {
    /// Forwards a call, unless its write id was seen before.
    pub async fn forward(&self, call: Call) -> Reply {
        let Some(id) = call.write_id.clone() else { return call.stream().await };
        self.forget_old();
        let earlier = self.by_id.borrow().get(&id).cloned();
        let is_first = earlier.is_none();
        let write = earlier.unwrap_or_else(|| Write::begin(call));
        self.by_id.borrow_mut().insert(id, write.clone());

        let Some(reply) = write.reply else { return already_forwarded() };
        let reply: Response = JsFuture::from(reply).await?.unchecked_into();
        match (write.streams.get(), is_first) {
            (false, _) => Response::clone(&reply),
            (true, true) => Ok(reply),
            (true, false) => already_forwarded(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.by_id.borrow().is_empty()
    }

    fn forget_old(&self) {
        let now = Date::now();
        if now - self.swept_at.get() < SWEEP_EVERY_MS {
            return;
        }
        self.swept_at.set(now);
        self.by_id.borrow_mut().retain(|_, write| {
            write.reply.take_if(|_| now - write.began_at > REPLY_KEPT_MS);
            now - write.began_at < ID_KEPT_MS
        });
    }
}

impl Write {
    fn begin(call: Call) -> Self {
        let streams = Rc::new(Cell::new(false));
        let shared = Rc::clone(&streams);
        let reply = future_to_promise(async move {
            let reply = match call.send().await {
                Ok(upstream) => keep(&upstream).await.unwrap_or_else(|| {
                    shared.set(true);
                    pass_on(&upstream)
                }),
                Err(failure) => failure.into(),
            };
            Ok(reply?.into())
        });
        Self { began_at: Date::now(), reply: Some(reply), streams }
    }
}

pub fn already_forwarded() -> Reply {
    Failure::lost("This write was already forwarded, and its reply cannot be given again.").into()
}

/// The reply read whole, so that it can be given twice. `None` for an event stream or a large reply.
async fn keep(upstream: &Response) -> Option<Reply> {
    let content_type = upstream.headers().get("content-type").ok().flatten().unwrap_or_default();
    let body = match Body::from(upstream).fits(MAX_KEPT_REPLY) {
        _ if content_type.to_ascii_lowercase().starts_with("text/event-stream") => return None,
        Some(false) => return None,
        Some(true) => Body::from(upstream),
        // If the copy turns out too large, the original can still stream from its start.
        None => Body::from(&Response::clone(upstream).ok()?),
    };
    match body.read(MAX_KEPT_REPLY).await {
        Ok(body) => Some(headers::for_page(upstream.headers()).and_then(|headers| {
            let init = web::response_init(upstream.status(), &headers);
            Response::new_with_opt_js_u8_array_and_init(body.as_ref(), &init)
        })),
        Err(ReadError::TooLarge) => None,
        Err(ReadError::Broken) => Some(Failure::lost("The server's reply was cut short.").into()),
    }
}
