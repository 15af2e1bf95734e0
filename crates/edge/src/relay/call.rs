//! One request on its way through the relay.

use js_sys::Uint8Array;
use wasm_bindgen::JsValue;
use web_sys::{AbortSignal, Headers, Request, RequestInit, RequestRedirect, Response, Url};

use super::{Failure, headers};
use crate::body::{Body, MEGABYTE, ReadError};
use crate::web::{self, Reply};

const MAX_REQUEST: usize = 8 * MEGABYTE;
const MAX_REPLY: usize = 32 * MEGABYTE;
const MAX_REDIRECTS: usize = 5;
const MAX_WRITE_ID: usize = 128;

/// Node's codes for a connection that was never made. So are all that mention a certificate.
const NEVER_REACHED: [&str; 6] = [
    "ECONNREFUSED",
    "ENOTFOUND",
    "EAI_AGAIN",
    "UND_ERR_CONNECT_TIMEOUT",
    "ERR_SSL_WRONG_VERSION_NUMBER",
    "UNABLE_TO_VERIFY_LEAF_SIGNATURE",
];

pub struct Call {
    pub target: Url,
    pub write_id: Option<String>,
    method: String,
    headers: Headers,
    /// Held whole, since a redirect needs it again.
    body: Option<Uint8Array>,
    signal: AbortSignal,
}

impl Call {
    pub fn target_of(request: &Request) -> Result<Url, Failure> {
        let target = web::header(request, "relay-url").and_then(|target| Url::new(&target).ok());
        let is_plain = |url: &Url| {
            matches!(url.protocol().as_str(), "http:" | "https:")
                && url.username().is_empty()
                && url.password().is_empty()
        };
        let advice = "Give the server's http or https URL, with no user name, in the Relay-Url header.";
        target.filter(is_plain).ok_or(Failure::refused(400, advice))
    }

    pub fn write_id_of(request: &Request) -> Result<Option<String>, Failure> {
        match web::header(request, "relay-write-id") {
            Some(id) if id.is_empty() || id.len() > MAX_WRITE_ID => Err(Failure::refused(
                400,
                format!("Relay-Write-Id must have 1 to {MAX_WRITE_ID} characters."),
            )),
            id => Ok(id),
        }
    }

    pub async fn read(request: &Request) -> Result<Self, Failure> {
        let (target, write_id) = (Self::target_of(request)?, Self::write_id_of(request)?);
        let body = Body::from(request).read(MAX_REQUEST).await.map_err(|error| match error {
            ReadError::TooLarge => Failure::refused(
                413,
                format!("The relay takes requests of up to {} MB.", MAX_REQUEST / MEGABYTE),
            ),
            ReadError::Broken => Failure::refused(400, "The request was cut short. Send it again."),
        })?;
        let headers = headers::for_upstream(request.headers());
        Ok(Self {
            target,
            write_id,
            method: request.method(),
            headers: headers.map_err(|_| Failure::refused(400, "A header is malformed."))?,
            body,
            signal: request.signal(),
        })
    }

    /// Sends the request and passes the reply on as it arrives.
    pub async fn stream(&self) -> Reply {
        match self.send().await {
            Ok(upstream) => pass_on(&upstream),
            Err(failure) => failure.into(),
        }
    }

    pub(super) async fn send(&self) -> Result<Response, Failure> {
        let mut url = self.target.clone();
        for _ in 0..=MAX_REDIRECTS {
            let request = self.request_to(&url);
            let request =
                request.map_err(|_| Failure::refused(400, "This method or body cannot be forwarded."))?;
            let response = web::fetch(&request).await.map_err(|error| self.explain(&error))?;
            if !matches!(response.status(), 301..=303 | 307 | 308) {
                return Ok(response);
            }
            Body::from(&response).discard();
            url = self.follow(&url, &response)?;
        }
        Err(Failure::refused(502, "The server redirects without end. Check its URL."))
    }

    fn request_to(&self, url: &Url) -> Result<Request, JsValue> {
        let init = RequestInit::new();
        init.set_method(&self.method);
        init.set_headers(&self.headers);
        init.set_redirect(RequestRedirect::Manual);
        if let Some(body) = &self.body {
            init.set_body(body);
        }
        // A write outlives the page's connection, so that the browser's resend can collect the reply.
        if self.write_id.is_none() {
            init.set_signal(Some(&self.signal));
        }
        Request::new_with_str_and_init(&url.href(), &init)
    }

    fn follow(&self, from: &Url, redirect: &Response) -> Result<Url, Failure> {
        let location = redirect.headers().get("location").ok().flatten();
        let next = location.and_then(|location| Url::new_with_base(&location, &from.href()).ok());
        let keeps_request = matches!(redirect.status(), 307 | 308);
        let may_write = self.body.is_some() || self.write_id.is_some();
        let place =
            next.as_ref().map_or("nowhere".into(), |url| format!("{}{}", url.origin(), url.pathname()));
        let what_happened = format!("The server redirects to {place}, and the relay does not follow that.");
        match next {
            Some(next) if keeps_request && next.origin() == from.origin() => Ok(next),
            // These two can mean "done, now look here".
            _ if matches!(redirect.status(), 302 | 303) && may_write => Err(Failure::lost(&what_happened)),
            _ => Err(Failure::refused(
                502,
                format!("{what_happened} If you trust that address, use it directly."),
            )),
        }
    }

    fn explain(&self, error: &JsValue) -> Failure {
        let origin = self.target.origin();
        let cause =
            |name| web::property(&web::property(error, "cause"), name).as_string().unwrap_or_default();
        let code = cause("code");
        if NEVER_REACHED.contains(&code.as_str()) || code.contains("CERT") || cause("syscall") == "connect" {
            Failure::refused(
                502,
                format!("{origin} could not be reached ({code}). Check the URL and the network."),
            )
        } else {
            Failure::lost(&format!("The connection to {origin} ended before its reply."))
        }
    }
}

pub(super) fn pass_on(upstream: &Response) -> Reply {
    let body = Body::from(upstream).capped(MAX_REPLY)?;
    web::streamed(upstream.status(), &headers::for_page(upstream.headers())?, body.as_ref())
}
