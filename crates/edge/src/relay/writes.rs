//! Forwarding each write once.
//!
//! When a reused connection drops, Chromium sends the POST again by itself, inside one `fetch`.

use std::cell::RefCell;
use std::collections::HashMap;

use js_sys::{Date, Promise};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::Response;

use super::call::{MAX_REPLY, pass_on};
use super::{Call, Failure, headers};
use crate::web::{self, ReadError, Reply};

const MINUTE_MS: f64 = 60_000.0;
const REPLY_KEPT_MS: f64 = 2.0 * MINUTE_MS;
pub const ID_KEPT_MS: f64 = 60.0 * MINUTE_MS;

struct Write {
    began_at: f64,
    reply: Option<Promise>,
}

#[derive(Default)]
pub struct Writes(RefCell<HashMap<String, Write>>);

impl Writes {
    /// Forwards a call, unless its write id was seen before.
    pub async fn forward(&self, call: Call) -> Reply {
        let Some(id) = call.write_id.clone() else { return call.stream().await };
        let now = Date::now();
        self.forget_old(now);

        let earlier = self.0.borrow().get(&id).map(|write| write.reply.clone());
        let (reply, is_first) = match earlier {
            Some(Some(reply)) => (reply, false),
            Some(None) => return already_forwarded(),
            None => {
                let reply = future_to_promise(async move { Ok(send_and_keep(&call).await?.into()) });
                self.0.borrow_mut().insert(id, Write { began_at: now, reply: Some(reply.clone()) });
                (reply, true)
            }
        };
        let reply: Response = JsFuture::from(reply).await?.unchecked_into();
        match (is_event_stream(&reply), is_first) {
            (false, _) => Response::clone(&reply),
            (true, true) => Ok(reply),
            (true, false) => already_forwarded(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.borrow().is_empty()
    }

    fn forget_old(&self, now: f64) {
        self.0.borrow_mut().retain(|_, write| {
            write.reply.take_if(|_| now - write.began_at > REPLY_KEPT_MS);
            now - write.began_at < ID_KEPT_MS
        });
    }
}

pub fn already_forwarded() -> Reply {
    Failure::lost("This write was already forwarded, and its reply cannot be given again.").into()
}

fn is_event_stream(response: &Response) -> bool {
    let content_type = response.headers().get("content-type").ok().flatten();
    content_type.is_some_and(|kind| kind.to_ascii_lowercase().starts_with("text/event-stream"))
}

/// Reads the reply whole, so that it can be given twice. An event stream has to flow, and is given once.
async fn send_and_keep(call: &Call) -> Reply {
    let upstream = match call.send().await {
        Ok(upstream) if is_event_stream(&upstream) => return pass_on(&upstream),
        Ok(upstream) => upstream,
        Err(failure) => return failure.into(),
    };
    match web::read(upstream.body(), MAX_REPLY).await {
        Ok(mut body) => {
            let init = web::response_init(upstream.status(), &headers::for_page(upstream.headers())?);
            Response::new_with_opt_u8_array_and_init(
                Some(body.as_mut_slice()).filter(|body| !body.is_empty()),
                &init,
            )
        }
        Err(ReadError::TooLarge) => Failure::lost("The reply is larger than the relay allows.").into(),
        Err(ReadError::Broken) => Failure::lost("The server's reply was cut short.").into(),
    }
}
