//! Small helpers for reading requests and writing replies.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use http::header::{self, AsHeaderName};
use http::{HeaderValue, StatusCode};
use serde_json::{Value, json};

use crate::Millis;

pub type Request = http::Request<String>;
pub type Response = http::Response<String>;
pub type Form = BTreeMap<String, String>;

pub trait RequestExt {
    fn origin(&self) -> String;
    fn header(&self, name: impl AsHeaderName) -> Option<&str>;
    /// What follows `scheme` in the `Authorization` header.
    fn authorization(&self, scheme: &str) -> Option<&str>;
}

impl RequestExt for Request {
    fn origin(&self) -> String {
        let authority = self.uri().authority().map_or("", |authority| authority.as_str());
        format!("{}://{authority}", self.uri().scheme_str().unwrap_or("https"))
    }

    fn header(&self, name: impl AsHeaderName) -> Option<&str> {
        self.headers().get(name)?.to_str().ok()
    }

    fn authorization(&self, scheme: &str) -> Option<&str> {
        let (given, rest) = self.header(header::AUTHORIZATION)?.split_once(' ')?;
        given.eq_ignore_ascii_case(scheme).then_some(rest)
    }
}

pub trait ResponseExt: Sized {
    fn set(&mut self, name: &'static str, value: impl ToString);

    fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.set(name, value);
        self
    }
}

impl ResponseExt for Response {
    fn set(&mut self, name: &'static str, value: impl ToString) {
        if let Ok(value) = HeaderValue::try_from(value.to_string()) {
            self.headers_mut().insert(name, value);
        }
    }
}

/// Reading JSON whose shape has been checked, or where a missing member is as good as an empty one.
pub trait ValueExt {
    fn at(&self, key: &str) -> &Value;

    fn optional(&self, key: &str) -> Option<&str> {
        self.at(key).as_str()
    }

    fn text(&self, key: &str) -> &str {
        self.optional(key).unwrap_or_default()
    }

    fn count(&self, key: &str, default: usize) -> usize {
        self.at(key).as_f64().map_or(default, |count| count as usize)
    }

    fn list(&self, key: &str) -> &[Value] {
        self.at(key).as_array().map_or(&[], Vec::as_slice)
    }

    /// Adds the members of another object.
    fn and(self, more: Value) -> Value;
}

impl ValueExt for Value {
    fn at(&self, key: &str) -> &Value {
        self.get(key).unwrap_or(&Value::Null)
    }

    fn and(mut self, more: Value) -> Value {
        if let (Value::Object(members), Value::Object(more)) = (&mut self, more) {
            members.extend(more);
        }
        self
    }
}

pub fn empty(status: StatusCode) -> Response {
    let mut response = Response::default();
    *response.status_mut() = status;
    response
}

pub fn content(status: StatusCode, content_type: &str, body: String) -> Response {
    empty(status).map(|_| body).with("content-type", content_type)
}

pub fn json(status: StatusCode, body: &Value) -> Response {
    content(status, "application/json", body.to_string())
}

/// An HTTP error in the form of Endue's REST API.
pub fn error(status: StatusCode, code: &str, message: &str) -> Response {
    json(
        status,
        &json!({ "error": { "code": code, "message": message }, "meta": { "request_id": "req_sandbox" } }),
    )
}

pub fn form(text: &str) -> Form {
    form_urlencoded::parse(text.as_bytes()).into_owned().collect()
}

pub fn system_time(at: Millis) -> SystemTime {
    const END_OF_9999: Millis = 253_402_300_799_000;
    UNIX_EPOCH + Duration::from_millis(at.min(END_OF_9999))
}

pub fn iso(at: Millis) -> String {
    humantime::format_rfc3339_millis(system_time(at)).to_string()
}

pub fn parse_iso(text: &str) -> Option<Millis> {
    humantime::parse_rfc3339(text).ok()?.duration_since(UNIX_EPOCH).ok()?.as_millis().try_into().ok()
}

/// Whether every word of `query` occurs in `text`, in any case.
pub fn has_words(text: &str, query: &str) -> bool {
    let text = text.to_lowercase();
    query.to_lowercase().split_whitespace().all(|word| text.contains(word))
}
