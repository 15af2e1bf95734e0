//! Failures that a test asks for.

use http::StatusCode;
use serde::Deserialize;
use serde_json::Value;

use crate::wire::{self, ResponseExt};
use crate::{Exchange, Millis, Reply, mcp};

/// Which requests to spoil, and how. A fault with no `tool`, `rpc` or `path` matches every request.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Fault {
    pub tool: Option<String>,
    /// A JSON-RPC method.
    pub rpc: Option<String>,
    pub path: Option<String>,
    /// How many requests to spoil; one if `None`.
    pub times: Option<u32>,

    /// Answer with this HTTP status.
    pub status: Option<u16>,
    /// Seconds, sent as `Retry-After` beside `status`.
    pub retry_after: Option<u64>,
    /// Drop the connection.
    pub drop: bool,
    /// Answer with this as the tool's result.
    pub result: Option<Value>,
    /// Answer with an `isError` result that has this text.
    pub tool_error: Option<String>,
    /// Carry the request out before spoiling its reply.
    pub after_run: bool,
    pub delay_ms: Millis,
}

impl Fault {
    fn matches(&self, exchange: &Exchange) -> bool {
        (self.tool.is_none() || self.tool == exchange.tool)
            && (self.rpc.is_none() || self.rpc == exchange.rpc)
            && self.path.as_ref().is_none_or(|path| *path == exchange.path)
    }

    pub(crate) fn apply(self, message: &Value, run: impl FnOnce() -> Reply) -> Reply {
        let answer = |result| Some(wire::json(StatusCode::OK, &mcp::success(message, result)));
        let response = if self.drop {
            None
        } else if let Some(status) = self.status {
            Some(self.http_error(status))
        } else if let Some(data) = &self.result {
            answer(mcp::ToolOutput::from(data.clone()).into_result(false))
        } else if let Some(text) = &self.tool_error {
            answer(mcp::tool_error(text))
        } else {
            let reply = run();
            return Reply { hold_ms: reply.hold_ms + self.delay_ms, ..reply };
        };
        if self.after_run {
            run();
        }
        Reply { hold_ms: self.delay_ms, response }
    }

    fn http_error(&self, status: u16) -> wire::Response {
        let status = StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let response = wire::error(status, "injected", status.canonical_reason().unwrap_or("Injected fault"));
        match self.retry_after {
            Some(seconds) => response.with("retry-after", seconds),
            None => response,
        }
    }
}

#[derive(Default)]
pub struct Faults(Vec<Fault>);

impl Faults {
    pub fn add(&mut self, fault: Fault) {
        if fault.times != Some(0) {
            self.0.push(fault);
        }
    }

    /// Uses up one application of the oldest fault that matches.
    pub fn take(&mut self, exchange: &Exchange) -> Option<Fault> {
        let index = self.0.iter().position(|fault| fault.matches(exchange))?;
        let fault = self.0.get_mut(index)?;
        match &mut fault.times {
            Some(times @ 2..) => {
                *times -= 1;
                Some(fault.clone())
            }
            _ => Some(self.0.remove(index)),
        }
    }
}
