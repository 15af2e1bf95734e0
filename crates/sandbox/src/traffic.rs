//! The log of requests, for tests to inspect.

use std::collections::{BTreeMap, VecDeque};

use serde::Serialize;
use serde_json::Value;

use crate::Millis;
use crate::wire::{Request, ValueExt};

const KEPT: usize = 5_000;

/// One of the three simulated servers.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Service {
    Endue,
    Exayard,
    Oauth,
}

/// A request that the sandbox received, and the status it gave.
#[derive(Clone, Debug, Serialize)]
pub struct Exchange {
    pub at: Millis,
    pub service: Service,
    pub method: String,
    pub url: String,
    pub path: String,
    pub headers: BTreeMap<String, String>,
    /// The JSON-RPC method.
    pub rpc: Option<String>,
    pub tool: Option<String>,
    pub arguments: Value,
    /// `None` for a dropped connection.
    pub status: Option<u16>,
}

impl Exchange {
    pub(crate) fn new(service: Service, request: &Request, message: &Value, at: Millis) -> Self {
        let rpc = message.optional("method");
        let params = message.at("params");
        let headers = request.headers().iter();
        Self {
            at,
            service,
            method: request.method().to_string(),
            url: request.uri().to_string(),
            path: request.uri().path().to_owned(),
            headers: headers
                .map(|(name, value)| (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into()))
                .collect(),
            rpc: rpc.map(Into::into),
            tool: params.optional("name").filter(|_| rpc == Some("tools/call")).map(Into::into),
            arguments: params.at("arguments").clone(),
            status: None,
        }
    }
}

#[derive(Default)]
pub struct Traffic(VecDeque<Exchange>);

impl Traffic {
    pub fn record(&mut self, exchange: Exchange) {
        if self.0.len() == KEPT {
            self.0.pop_front();
        }
        self.0.push_back(exchange);
    }

    pub fn iter(&self) -> impl Iterator<Item = &Exchange> {
        self.0.iter()
    }
}
