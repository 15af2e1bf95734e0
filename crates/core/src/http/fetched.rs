//! One request and its whole reply.

use super::status::status_error;
use super::{is_success, read_text};
use crate::host::{Request, Response};
use crate::time::{format_duration, within};
use crate::{Host, Json, Millis, Result, WebUrl, error};

const MAX_DOCUMENT_BYTES: usize = 1024 * 1024;
const DOCUMENT_TIMEOUT: Millis = 30_000;

/// A short exchange outside MCP: a sign-in step or a well-known document.
pub struct Fetched<H: Host> {
    /// The response, for its status and headers.
    pub response: H::Response,
    /// Its body, as a string.
    pub body: H::Json,
}

impl<H: Host> Fetched<H> {
    /// Sends a request and reads up to 1 MiB of its reply, within 30 s.
    pub async fn send(host: &H, request: &Request<H::Json>) -> Result<Self> {
        let exchange = async {
            let mut response = host.send(request).await?;
            let body = read_text::<H>(&mut response, MAX_DOCUMENT_BYTES).await?;
            Ok(Self { response, body })
        };
        let on_timeout = || {
            error!(
                Timeout,
                "{} did not answer within {}.",
                request.url.origin(),
                format_duration(DOCUMENT_TIMEOUT)
            )
        };

        within(host, DOCUMENT_TIMEOUT, exchange, on_timeout).await
    }

    /// The JSON object at `url`.
    pub async fn get(host: &H, url: &WebUrl) -> Result<H::Json> {
        let headers = H::Json::object().with_text("accept", "application/json");
        let request =
            Request { method: "GET", url: url.clone(), headers, body: None, is_write: false, write_id: None };
        Self::send(host, &request).await?.document()
    }

    pub(crate) async fn post(host: &H, url: &WebUrl, headers: H::Json, body: Option<&str>) -> Result<Self> {
        let headers = headers.with_text("accept", "application/json, text/event-stream");
        let request = Request {
            method: "POST",
            url: url.clone(),
            headers,
            body: body.map(Json::string),
            is_write: true,
            write_id: None,
        };
        Self::send(host, &request).await
    }

    /// Fails with what the status means, unless it is a success.
    pub(crate) fn check_status(&self) -> Result<()> {
        let status = self.response.status();
        if is_success(status) { Ok(()) } else { Err(status_error(status, &self.body)) }
    }

    /// The JSON object that a successful exchange brought.
    pub fn document(&self) -> Result<H::Json> {
        self.check_status()?;
        let document = self.body.parse().filter(|document| document.kind() == crate::json::Kind::Object);
        document.ok_or_else(|| error!(InvalidResponse, "The reply is not a JSON object."))
    }
}
