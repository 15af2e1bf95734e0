//! Times, as milliseconds since 1970, and how they are shown.

use js_sys::Date;
use serde_json::json;
use wasm_bindgen::JsValue;

pub fn now() -> f64 {
    Date::now()
}

pub fn parse(iso: &str) -> Option<f64> {
    Some(Date::parse(iso)).filter(|time| time.is_finite())
}

pub fn iso(time: f64) -> String {
    JsValue::from(Date::new(&time.into()).to_json()).as_string().unwrap_or_default()
}

pub fn in_full(time: f64) -> String {
    Date::new(&time.into()).to_locale_string("en", &JsValue::UNDEFINED).into()
}

pub fn of_day(time: f64) -> String {
    Date::new(&time.into()).to_locale_time_string("en-GB").into()
}

/// "5 min ago" for the past week, and the date otherwise.
pub fn in_short(time: f64) -> String {
    match ((now() - time) / 60_000.0) as i64 {
        // A server's clock may be a little ahead of this one.
        -15..=0 => "just now".into(),
        minutes @ 1..60 => format!("{minutes} min ago"),
        minutes @ 60..1440 => format!("{} h ago", minutes / 60),
        minutes @ 1440..10_080 => format!("{} d ago", minutes / 1440),
        _ => {
            let style = super::to_json(&json!({ "dateStyle": "medium" })).0;
            Date::new(&time.into()).to_locale_date_string("en", &style).into()
        }
    }
}

pub fn duration(milliseconds: f64) -> String {
    match (milliseconds / 1000.0) as u64 {
        seconds @ 0..60 => format!("{seconds} s"),
        seconds @ 60..3600 => format!("{} min {} s", seconds / 60, seconds % 60),
        seconds => format!("{} h {} min", seconds / 3600, seconds % 3600 / 60),
    }
}
