//! The limits on paid runs. A question counts when it is accepted, and is given back if it surely did not run.

use endue_core::Millis;
use wasm_bindgen::JsValue;

use super::record::Record;
use super::refusal::Refusal;
use super::settings::Settings;
use super::turn_store::{DAY, day_prefix};
use crate::worker::durable::Store;

const MINUTE: Millis = 60_000;
/// A refused question is stored like any other, so these too must end somewhere.
const MAX_REFUNDS_PER_DAY: usize = 1_000;

/// The keys of the counts that a question belongs to.
struct Keys {
    /// The day's runs, less those given back.
    total: String,
    refunded: String,
    /// When the visitor asked.
    visitor: String,
    visitor_refunded: String,
}

impl Keys {
    fn new(address: &str, time: Millis) -> Self {
        let day = day_prefix(time);
        Self {
            total: format!("{day}total"),
            refunded: format!("{day}refunded"),
            visitor: format!("{day}visitor/{address}"),
            visitor_refunded: format!("{day}refunded/{address}"),
        }
    }
}

fn count(store: &Store, key: &str) -> Result<usize, JsValue> {
    Ok(store.get(key)?.unwrap_or_default())
}

/// Counts one run, or says which limit it would pass.
pub fn spend(
    store: &Store,
    settings: &Settings,
    address: &str,
    now: Millis,
) -> Result<Option<Refusal>, JsValue> {
    let keys = Keys::new(address, now);
    let total = count(store, &keys.total)?;
    let mut today: Vec<Millis> = store.get(&keys.visitor)?.unwrap_or_default();
    let runs_today = today.len().saturating_sub(count(store, &keys.visitor_refunded)?);
    let yesterday = Keys::new(address, now.saturating_sub(DAY)).visitor;
    let yesterday: Vec<Millis> = store.get(&yesterday)?.unwrap_or_default();
    let last_minute: Vec<_> = yesterday.iter().chain(&today).filter(|&at| at + MINUTE > now).collect();

    let midnight = (now / DAY + 1) * DAY;
    let (code, message, until) = if total >= settings.daily_cap {
        ("daily_cap", "The assistant has answered all it can for today. Please come back tomorrow.", midnight)
    } else if runs_today >= settings.runs_per_day {
        ("daily_limit", "You have reached today's limit of questions. Please come back tomorrow.", midnight)
    } else if let Some(&&oldest) = last_minute.iter().nth_back(settings.runs_per_minute - 1) {
        ("too_fast", "That is a lot of questions at once. Please wait a minute.", oldest + MINUTE)
    } else {
        today.push(now);
        store.put(&keys.visitor, &today)?;
        store.put(&keys.total, &(total + 1))?;
        return Ok(None);
    };
    Ok(Some(Refusal { retry_after: Some((until - now).div_ceil(1000)), ..Refusal::new(429, code, message) }))
}

/// Takes a question off the counts of its day. It still counts for its minute, which paces a visitor's retries.
pub fn refund(store: &Store, record: &Record) -> Result<(), JsValue> {
    let keys = Keys::new(&record.asker.address, record.turn.asked_at);
    let refunded = count(store, &keys.refunded)?;
    if refunded >= MAX_REFUNDS_PER_DAY {
        return Ok(());
    }
    store.put(&keys.refunded, &(refunded + 1))?;
    store.put(&keys.visitor_refunded, &(count(store, &keys.visitor_refunded)? + 1))?;
    store.put(&keys.total, &count(store, &keys.total)?.saturating_sub(1))
}
