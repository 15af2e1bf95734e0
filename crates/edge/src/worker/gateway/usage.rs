//! The limits on paid runs. A question counts when it is accepted, whatever becomes of it.

use endue_core::Millis;
use wasm_bindgen::JsValue;

use super::Refusal;
use super::ledger::{DAY, day_prefix};
use super::settings::Settings;
use crate::worker::durable::Store;

const MINUTE: Millis = 60_000;

/// Counts one run for this address, or says which limit it would pass.
pub fn spend(
    store: &Store,
    settings: &Settings,
    address: &str,
    now: Millis,
) -> Result<Option<Refusal>, JsValue> {
    let total_key = format!("{}total", day_prefix(now));
    let visitor_key = |time| format!("{}visitor/{address}", day_prefix(time));
    let total: usize = store.get(&total_key)?.unwrap_or_default();
    let mut today: Vec<Millis> = store.get(&visitor_key(now))?.unwrap_or_default();
    let yesterday: Vec<Millis> = store.get(&visitor_key(now.saturating_sub(DAY)))?.unwrap_or_default();
    let last_minute: Vec<_> = yesterday.iter().chain(&today).filter(|&at| at + MINUTE > now).collect();

    let midnight = (now / DAY + 1) * DAY;
    let (code, message, until) = if total >= settings.daily_cap {
        ("daily_cap", "The assistant has answered all it can for today. Please come back tomorrow.", midnight)
    } else if today.len() >= settings.runs_per_day {
        ("daily_limit", "You have reached today's limit of questions. Please come back tomorrow.", midnight)
    } else if let Some(&&oldest) = last_minute.iter().nth_back(settings.runs_per_minute - 1) {
        ("too_fast", "That is a lot of questions at once. Please wait a minute.", oldest + MINUTE)
    } else {
        today.push(now);
        store.put(&visitor_key(now), &today)?;
        store.put(&total_key, &(total + 1))?;
        return Ok(None);
    };
    Ok(Some(Refusal { retry_after: Some((until - now).div_ceil(1000)), ..Refusal::new(429, code, message) }))
}
