//! Why a visitor is turned away, in words for the visitor.

use serde_json::json;

use crate::web::{self, Reply};

pub struct Refusal {
    pub status: u16,
    pub code: &'static str,
    pub message: String,
    pub retry_after: Option<u64>,
}

impl Refusal {
    pub fn new(status: u16, code: &'static str, message: impl Into<String>) -> Self {
        Self { status, code, message: message.into(), retry_after: None }
    }
}

impl From<Refusal> for Reply {
    fn from(Refusal { status, code, message, retry_after }: Refusal) -> Self {
        let response = web::json(status, &json!({ "error": { "code": code, "message": message } }))?;
        match retry_after {
            Some(seconds) => web::with_headers(response, &[("retry-after", &seconds.to_string())]),
            None => Ok(response),
        }
    }
}
