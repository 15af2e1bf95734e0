//! One request on its way through the relay.

use js_sys::{Reflect, Uint8Array};
use wasm_bindgen::JsValue;
use web_sys::{AbortController, AbortSignal, Headers, Request, RequestInit, RequestRedirect, Response, Url};

use crate::body::{Body, MEGABYTE, ReadError};
use crate::web::{self, Reply};
use crate::{Failure, headers};

const MAX_REQUEST: usize = 8 * MEGABYTE;
const MAX_REPLY: usize = 32 * MEGABYTE;
const MAX_REDIRECTS: usize = 5;
const LENGTH_REQUIRED: u16 = 411;

pub struct Call {
    target: Url,
    method: String,
    headers: Headers,
    /// Held whole, since a redirect needs it again.
    body: Option<Uint8Array>,
    lifetime: Lifetime,
}

enum Lifetime {
    /// A read is abandoned when the page's connection drops.
    Read(AbortSignal),
    /// A write goes on, so that its reply can still be had.
    Write(AbortController),
}

impl Call {
    pub async fn read(request: &Request, target: Url, is_write: bool) -> Result<Self, Failure> {
        let body = Body::from(request).read(MAX_REQUEST).await.map_err(|error| match error {
            ReadError::TooLarge => Failure::refused(
                413,
                format!("The relay takes requests of up to {} MB.", MAX_REQUEST / MEGABYTE),
            ),
            ReadError::Broken => Failure::refused(400, "The request was cut short. Send it again."),
        })?;
        let malformed = |_| Failure::refused(400, "A header is malformed.");
        Ok(Self {
            target,
            method: web::header(request, "relay-method").unwrap_or_else(|| request.method()),
            headers: headers::for_upstream(request.headers()).map_err(malformed)?,
            body,
            lifetime: match is_write {
                true => Lifetime::Write(AbortController::new().map_err(malformed)?),
                false => Lifetime::Read(request.signal()),
            },
        })
    }

    /// Hangs up on a write.
    pub(crate) fn abort(&self) {
        if let Lifetime::Write(controller) = &self.lifetime {
            controller.abort();
        }
    }

    fn is_write(&self) -> bool {
        matches!(self.lifetime, Lifetime::Write(_))
    }

    /// Sends the request and passes the reply on as it arrives.
    pub async fn stream(&self) -> Reply {
        match self.send().await {
            Ok(upstream) => pass_on(&upstream),
            Err(failure) => failure.into(),
        }
    }

    pub(crate) async fn send(&self) -> Result<Response, Failure> {
        let mut url = self.target.clone();
        for _ in 0..=MAX_REDIRECTS {
            let response = self.send_to(&url).await?;
            if !matches!(response.status(), 301..=303 | 307 | 308) {
                return Ok(response);
            }
            Body::from(&response).discard();
            url = self.follow(&url, &response)?;
        }
        Err(Failure::refused(502, "The server redirects without end. Check its URL."))
    }

    /// Deno sends a request again when its connection drops, unless the body is a stream.
    async fn send_to(&self, url: &Url) -> Result<Response, Failure> {
        let attempt = async |as_stream| {
            let request = self.request_to(url, as_stream);
            let request =
                request.map_err(|_| Failure::refused(400, "This method or body cannot be forwarded."))?;
            web::fetch(&request).await.map_err(|error| self.explain(&error, as_stream))
        };
        let as_stream = self.is_write() && self.body.is_some() && endue_fetch::runtime_resends();
        let response = attempt(as_stream).await?;
        if as_stream && response.status() == LENGTH_REQUIRED {
            Body::from(&response).discard();
            return attempt(false).await;
        }
        Ok(response)
    }

    fn request_to(&self, url: &Url, as_stream: bool) -> Result<Request, JsValue> {
        let init = RequestInit::new();
        init.set_method(&self.method);
        init.set_headers(&self.headers);
        init.set_redirect(RequestRedirect::Manual);
        if let Some(body) = &self.body {
            init.set_body(&if as_stream { endue_fetch::stream_of(body) } else { body.into() });
            Reflect::set(&init, &"duplex".into(), &"half".into())?;
        }
        init.set_signal(Some(&match &self.lifetime {
            Lifetime::Read(signal) => signal.clone(),
            Lifetime::Write(controller) => controller.signal(),
        }));
        Request::new_with_str_and_init(&url.href(), &init)
    }

    fn follow(&self, from: &Url, redirect: &Response) -> Result<Url, Failure> {
        let location = redirect.headers().get("location").ok().flatten();
        let next = location.and_then(|location| Url::new_with_base(&location, &from.href()).ok());
        let keeps_request = matches!(redirect.status(), 307 | 308);
        let may_write = self.body.is_some() || self.is_write();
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

    fn explain(&self, error: &JsValue, as_stream: bool) -> Failure {
        let origin = self.target.origin();
        let failure = endue_fetch::connection_failure(error, &self.target.href(), as_stream);
        if failure.reach == endue_core::Reach::NotSent {
            let advice = format!("{origin} could not be reached. Check the URL and the network.");
            Failure::refused(502, format!("{advice} {}", failure.message))
        } else {
            Failure::lost(&format!("The connection to {origin} ended before its reply."))
        }
    }
}

pub(crate) fn pass_on(upstream: &Response) -> Reply {
    let body = Body::from(upstream).capped(MAX_REPLY)?;
    web::streamed(upstream.status(), &headers::for_page(upstream.headers())?, body.as_ref())
}
