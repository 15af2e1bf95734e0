//! Every held reply, sealed, in the storage of one Durable Object. Being in one place makes their budget a total.

use endue_core::Millis;
use endue_relay::{HELD_BYTES, charge, evictions};
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::Request;

use crate::web::{self, Reply};
use crate::worker::durable::Store;

/// No header can hold a line break, so no write id names this object.
pub const OBJECT: &str = "held\nreplies";
pub const PATH: &str = "/replies/";
pub const UNTIL_HEADER: &str = "held-until";

/// Listing keys reads their values, so the small entries are apart from the replies.
const ENTRIES: &str = "entry/";
const REPLIES: &str = "reply/";

#[derive(Deserialize, Serialize)]
struct Held {
    until: Millis,
    sealed: String,
}

/// All that an entry says is in its key, which sorts by expiry.
struct Entry {
    until: Millis,
    charge: usize,
    name: String,
}

impl Entry {
    fn of(name: &str, held: &Held) -> Self {
        Self { until: held.until, charge: charge(held.sealed.len()), name: name.into() }
    }

    fn key(&self) -> String {
        format!("{ENTRIES}{:015}/{}/{}", self.until, self.charge, self.name)
    }

    fn parse(key: &str) -> Option<Self> {
        let mut parts = key.strip_prefix(ENTRIES)?.split('/');
        let (until, charge) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        Some(Self { until, charge, name: parts.next()?.into() })
    }
}

pub struct ReplyTable(pub Store);

impl ReplyTable {
    /// Puts, gets or deletes the reply called `name`. An empty body means that there is none.
    pub async fn serve(&self, request: &Request, name: &str) -> Reply {
        let key = format!("{REPLIES}{name}");
        let sealed = JsFuture::from(request.text()?).await?.as_string().unwrap_or_default();
        let held = self.0.get::<Held>(&key)?;
        if request.method() == "GET" {
            return web::text(
                200,
                held.as_ref().filter(|held| web::now() < held.until).map_or("", |held| &held.sealed),
            );
        }
        if let Some(held) = held {
            self.delete(&Entry::of(name, &held))?;
        }
        if let Some(until) = web::header(request, UNTIL_HEADER).and_then(|until| until.parse().ok()) {
            let held = Held { until, sealed };
            self.0.put(&Entry::of(name, &held).key(), &())?;
            self.0.put(&key, &held)?;
            self.tidy()?;
        }
        web::text(200, "")
    }

    /// Deletes what has expired or is over the budget, and says whether that leaves nothing.
    pub fn tidy(&self) -> Result<bool, JsValue> {
        let entries: Vec<_> =
            self.0.keys_under(ENTRIES)?.iter().filter_map(|key| Entry::parse(key)).collect();
        let charges = || entries.iter().map(|entry| entry.charge);
        let now = web::now();
        let expired = entries.partition_point(|entry| entry.until <= now);
        let unwanted = evictions(charges(), charges().sum(), HELD_BYTES).max(expired);
        entries.iter().take(unwanted).try_for_each(|entry| self.delete(entry))?;
        Ok(entries.get(unwanted).inspect(|next| self.0.wake_at(next.until)).is_none())
    }

    fn delete(&self, entry: &Entry) -> Result<(), JsValue> {
        self.0.delete(&entry.key())?;
        self.0.delete(&format!("{REPLIES}{}", entry.name))
    }
}
