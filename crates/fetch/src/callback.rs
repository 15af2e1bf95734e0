use endue_core::{Code, Error, Json, Result};
use wasm_bindgen::JsValue;

use crate::failure::Thrown;
use crate::pending::Pending;
use crate::{JsJson, io};

/// A function of the caller's. It is called without a receiver, and cannot throw into Rust.
#[derive(Clone)]
pub struct Callback {
    function: JsValue,
    name: &'static str,
}

impl Callback {
    /// The member `name` of `owner`, if it has one.
    pub fn of(owner: &JsJson, name: &'static str) -> Option<Self> {
        owner.field(name).map(|function| Self { function: function.0, name })
    }

    /// Calls it and does not wait. If it throws, that goes to the console.
    pub fn notify(&self, value: &JsJson) -> JsJson {
        JsJson(io::notify(&self.function, &value.0))
    }

    /// Calls it and waits. An `McpError` that it throws is kept; anything else gets `code`.
    pub async fn ask(&self, a: &JsJson, b: &JsJson, code: Code) -> Result<JsJson> {
        Pending::new(|key| io::ask(key, &self.function, &a.0, &b.0)).await.map(JsJson).map_err(|thrown| {
            let thrown = JsJson(thrown);
            Error::from_json(&thrown).unwrap_or_else(|| {
                let cause = Thrown(io::describe(&thrown.0));
                Error::formatted(code, format_args!("{} failed: {cause}", self.name)).caused_by(cause)
            })
        })
    }
}
