//! A turn as server-sent events: one now, and one for each change until it is done.

use std::rc::Rc;

use endue_core::{Host, Millis};
use futures_lite::future::or;
use js_sys::Uint8Array;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Headers, TransformStream, WritableStreamDefaultWriter};

use super::object::GatewayState;
use super::record::Record;
use crate::web::{self, Reply};

/// Keeps proxies from closing a quiet stream, and shows us a visitor who has left.
const COMMENT_EVERY: Millis = 15_000;

pub fn stream(gateway: &Rc<GatewayState>, record: Record) -> Reply {
    let pipe = TransformStream::new()?;
    let (gateway, writer) = (Rc::clone(gateway), pipe.writable().get_writer()?);
    wasm_bindgen_futures::spawn_local(async move {
        // Either step fails only when the stream is no longer wanted, or when asking again will tell why.
        write_changes(&gateway, record, &writer).await.ok();
        JsFuture::from(writer.close()).await.ok();
    });
    let response = web::streamed(200, &Headers::new()?, Some(&pipe.readable()))?;
    web::with_headers(
        response,
        &[("content-type", "text/event-stream"), ("cache-control", "no-store, no-transform")],
    )
}

async fn write_changes(
    gateway: &Rc<GatewayState>,
    mut record: Record,
    writer: &WritableStreamDefaultWriter,
) -> Result<(), JsValue> {
    let mut text = format!("data: {}\n\n", record.view());
    loop {
        JsFuture::from(writer.write_with_chunk(&Uint8Array::from(text.as_bytes()))).await?;
        if !record.turn.is_open() {
            return Ok(());
        }
        text = match next_change(gateway, &record).await? {
            Some(changed) => {
                record = changed;
                format!("data: {}\n\n", record.view())
            }
            None => ":\n\n".into(),
        };
    }
}

/// The turn if it differs from what was shown, now or after the next change.
async fn next_change(gateway: &Rc<GatewayState>, shown: &Record) -> Result<Option<Record>, JsValue> {
    let changed = || {
        let stored = gateway.turns.reload(shown)?.ok_or("The conversation has expired.")?;
        gateway.resume(&stored)?;
        Ok((stored.turn.state != shown.turn.state).then_some(stored))
    };
    if let Some(record) = changed()? {
        return Ok(Some(record));
    }
    or(gateway.running.next_change(&shown.conversation), gateway.host.sleep(COMMENT_EVERY)).await;
    changed()
}
