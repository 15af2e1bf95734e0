//! The limits on paid runs. A question counts when it is accepted, and is given back if it surely did not run.

use endue_core::Millis;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;

use super::refusal::Refusal;
use super::turn_store::{DAY, day_prefix};
use crate::worker::durable::Store;

const MINUTE: Millis = 60_000;
/// A refused question is stored like any other, so these too must end somewhere.
const MAX_REFUNDS_PER_DAY: usize = 1_000;

pub struct Caps {
    /// For one visitor.
    pub runs_per_minute: usize,
    pub runs_per_day: usize,
    /// For all visitors together.
    pub daily_cap: usize,
}

/// Where the counts are kept.
pub trait Counts {
    fn read<T: DeserializeOwned + Default>(&self, key: &str) -> Result<T, JsValue>;
    fn write(&self, key: &str, value: &impl Serialize) -> Result<(), JsValue>;
}

impl Counts for Store {
    fn read<T: DeserializeOwned + Default>(&self, key: &str) -> Result<T, JsValue> {
        Ok(self.get(key)?.unwrap_or_default())
    }

    fn write(&self, key: &str, value: &impl Serialize) -> Result<(), JsValue> {
        self.put(key, value)
    }
}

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

/// Counts one run, or says which limit it would pass.
pub fn spend(
    store: &impl Counts,
    caps: &Caps,
    address: &str,
    now: Millis,
) -> Result<Option<Refusal>, JsValue> {
    let keys = Keys::new(address, now);
    let total = store.read::<usize>(&keys.total)?;
    let mut today: Vec<Millis> = store.read(&keys.visitor)?;
    let runs_today = today.len().saturating_sub(store.read::<usize>(&keys.visitor_refunded)?);
    let yesterday = Keys::new(address, now.saturating_sub(DAY)).visitor;
    let yesterday: Vec<Millis> = store.read(&yesterday)?;
    let last_minute: Vec<_> = yesterday.iter().chain(&today).filter(|&at| at + MINUTE > now).collect();

    let midnight = (now / DAY + 1) * DAY;
    let (code, message, until) = if total >= caps.daily_cap {
        ("daily_cap", "The assistant has answered all it can for today. Please come back tomorrow.", midnight)
    } else if runs_today >= caps.runs_per_day {
        ("daily_limit", "You have reached today's limit of questions. Please come back tomorrow.", midnight)
    } else if let Some(&&oldest) = last_minute.iter().nth_back(caps.runs_per_minute - 1) {
        ("too_fast", "That is a lot of questions at once. Please wait a minute.", oldest + MINUTE)
    } else {
        today.push(now);
        store.write(&keys.visitor, &today)?;
        store.write(&keys.total, &(total + 1))?;
        return Ok(None);
    };
    Ok(Some(Refusal { retry_after: Some((until - now).div_ceil(1000)), ..Refusal::new(429, code, message) }))
}

/// Takes a question off the counts of its day. It still counts for its minute, which paces a visitor's retries.
pub fn refund(store: &impl Counts, address: &str, asked_at: Millis) -> Result<(), JsValue> {
    let keys = Keys::new(address, asked_at);
    let refunded = store.read::<usize>(&keys.refunded)?;
    if refunded >= MAX_REFUNDS_PER_DAY {
        return Ok(());
    }
    store.write(&keys.refunded, &(refunded + 1))?;
    store.write(&keys.visitor_refunded, &(store.read::<usize>(&keys.visitor_refunded)? + 1))?;
    store.write(&keys.total, &store.read::<usize>(&keys.total)?.saturating_sub(1))
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use serde_json::{Map, Value, json};

    use super::*;

    const CAPS: Caps = Caps { runs_per_minute: 2, runs_per_day: 3, daily_cap: 5 };
    const NOON: Millis = 20_000 * DAY + DAY / 2;

    #[derive(Default)]
    struct Memory(RefCell<Map<String, Value>>);

    impl Counts for Memory {
        fn read<T: DeserializeOwned + Default>(&self, key: &str) -> Result<T, JsValue> {
            Ok(self.0.borrow().get(key).map(|value| T::deserialize(value).unwrap()).unwrap_or_default())
        }

        fn write(&self, key: &str, value: &impl Serialize) -> Result<(), JsValue> {
            self.0.borrow_mut().insert(key.into(), json!(value));
            Ok(())
        }
    }

    impl Memory {
        /// The refusal's code, and the seconds until it ends.
        fn ask(&self, address: &str, now: Millis) -> Option<(&'static str, u64)> {
            spend(self, &CAPS, address, now)
                .unwrap()
                .map(|refusal| (refusal.code, refusal.retry_after.unwrap()))
        }
    }

    #[test]
    fn the_minute_slides_and_a_refused_question_does_not_prolong_it() {
        let counts = Memory::default();
        let outcomes = [0, 20_000, 30_000, 59_999, 60_000].map(|later| counts.ask("a", NOON + later));
        assert_eq!(outcomes, [None, None, Some(("too_fast", 30)), Some(("too_fast", 1)), None]);
    }

    #[test]
    fn the_minute_runs_on_past_midnight_and_the_day_does_not() {
        let (counts, midnight) = (Memory::default(), NOON + DAY / 2);
        for before in [5 * MINUTE, 2_000, 1_000] {
            assert_eq!(counts.ask("a", midnight - before), None);
        }
        assert_eq!(counts.ask("a", midnight - 1), Some(("daily_limit", 1)));
        assert_eq!(counts.ask("a", midnight), Some(("too_fast", 58)));
        assert_eq!(counts.ask("a", midnight + MINUTE), None);
    }

    #[test]
    fn the_daily_cap_is_exact_over_all_visitors() {
        let counts = Memory::default();
        let accepted = (0..20).filter(|visitor| counts.ask(&visitor.to_string(), NOON).is_none()).count();
        assert_eq!((accepted, counts.ask("late", NOON)), (CAPS.daily_cap, Some(("daily_cap", 43_200))));
    }

    #[test]
    fn a_refund_frees_the_days_counts_and_not_the_minute() {
        let counts = Memory::default();
        for minute in 0..10 {
            let now = NOON + minute * MINUTE;
            for _ in 0..CAPS.runs_per_minute {
                assert_eq!(counts.ask("a", now), None);
                refund(&counts, "a", now).unwrap();
            }
            assert_eq!(counts.ask("a", now), Some(("too_fast", 60)));
        }
    }

    #[test]
    fn a_refund_goes_to_the_day_of_its_question() {
        let counts = Memory::default();
        assert_eq!(counts.ask("early", NOON - DAY), None);
        (0..CAPS.daily_cap).for_each(|visitor| assert_eq!(counts.ask(&visitor.to_string(), NOON), None));
        refund(&counts, "early", NOON - DAY).unwrap();
        assert_eq!(counts.ask("late", NOON), Some(("daily_cap", 43_200)));
    }

    #[test]
    fn refunds_end_at_their_own_limit() {
        let counts = Memory::default();
        let is_accepted = |visitor: &usize| counts.ask(&visitor.to_string(), NOON).is_none();
        let refunded =
            (0..2_000).take_while(is_accepted).inspect(|it| refund(&counts, &it.to_string(), NOON).unwrap());
        assert_eq!(refunded.count(), MAX_REFUNDS_PER_DAY + CAPS.daily_cap);
    }
}
