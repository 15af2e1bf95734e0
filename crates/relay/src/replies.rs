//! Replies that are kept to be given again.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;

use endue_core::Millis;
use js_sys::Uint8Array;
use wasm_bindgen::JsValue;
use web_sys::{Headers, Response};

use crate::body::{Body, MEGABYTE, ReadError};
use crate::web::{self, Reply};

/// The most that all replies held for collection may take together.
pub const HELD_BYTES: usize = 32 * MEGABYTE;
/// What even an empty reply counts for, which bounds their number too.
const LEAST_CHARGE: usize = 8 * 1024;
pub(crate) const MAX_RECORDED: usize = MEGABYTE;

/// A reply as plain data, since workerd lets no request use another's `Response`.
#[derive(Clone)]
pub struct Recorded {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub body: Option<Uint8Array>,
}

impl Recorded {
    pub(crate) async fn read(status: u16, headers: Headers, body: Body) -> Result<Self, ReadError> {
        let headers = gloo_net::http::Headers::from_raw(headers).entries().collect();
        Ok(Self { status, headers, body: body.read(MAX_RECORDED).await? })
    }

    pub(crate) fn reply(&self) -> Reply {
        let headers = Headers::new()?;
        self.headers.iter().try_for_each(|(name, value)| headers.append(name, value))?;
        let init = web::response_init(self.status, &headers);
        Response::new_with_opt_js_u8_array_and_init(self.body.as_ref(), &init)
    }

    fn size(&self) -> usize {
        let headers: usize = self.headers.iter().map(|(name, value)| name.len() + value.len()).sum();
        headers + self.body.as_ref().map_or(0, |body| body.length() as usize)
    }
}

/// Where replies wait under their write ids, within a budget of bytes.
#[expect(async_fn_in_trait, reason = "nothing here is sent between threads")]
pub trait ReplyStore: 'static {
    /// Keeps `reply` until the time `until`, or until newer ones need its room.
    async fn put(&self, id: &str, reply: &Recorded, until: Millis) -> Result<(), JsValue>;
    async fn get(&self, id: &str) -> Result<Option<Recorded>, JsValue>;
    async fn remove(&self, id: &str) -> Result<(), JsValue>;
}

/// How much of a budget a reply of `size` bytes takes.
pub fn charge(size: usize) -> usize {
    size.max(LEAST_CHARGE)
}

/// How many replies must go, oldest first, for `total` to fall to `budget`.
pub fn evictions(charges: impl Iterator<Item = usize>, total: usize, budget: usize) -> usize {
    let mut excess = total.saturating_sub(budget);
    let is_needed = |charge: &usize| {
        let is_over = excess > 0;
        excess = excess.saturating_sub(*charge);
        is_over
    };
    charges.take_while(is_needed).count()
}

pub struct MemoryReplies {
    budget: usize,
    total: Cell<usize>,
    oldest_first: RefCell<VecDeque<Entry>>,
}

struct Entry {
    id: String,
    reply: Recorded,
    until: Millis,
    charge: usize,
}

impl MemoryReplies {
    pub fn within(budget: usize) -> Self {
        Self { budget, total: Cell::new(0), oldest_first: RefCell::default() }
    }

    pub(crate) fn forget_expired(&self) {
        let now = web::now();
        self.forget(|entry| entry.until <= now);
    }

    fn forget(&self, is_unwanted: impl Fn(&Entry) -> bool) {
        let mut entries = self.oldest_first.borrow_mut();
        entries.retain(|entry| !is_unwanted(entry));
        self.total.set(entries.iter().map(|entry| entry.charge).sum());
    }
}

impl ReplyStore for MemoryReplies {
    async fn put(&self, id: &str, reply: &Recorded, until: Millis) -> Result<(), JsValue> {
        let mut entries = self.oldest_first.borrow_mut();
        let charge = charge(reply.size());
        entries.push_back(Entry { id: id.into(), reply: reply.clone(), until, charge });
        let total = self.total.get() + charge;
        let count = evictions(entries.iter().map(|entry| entry.charge), total, self.budget);
        self.total.set(total - entries.drain(..count).map(|entry| entry.charge).sum::<usize>());
        Ok(())
    }

    async fn get(&self, id: &str) -> Result<Option<Recorded>, JsValue> {
        self.forget_expired();
        Ok(self.oldest_first.borrow().iter().find(|entry| entry.id == id).map(|entry| entry.reply.clone()))
    }

    async fn remove(&self, id: &str) -> Result<(), JsValue> {
        self.forget(|entry| entry.id == id);
        Ok(())
    }
}
