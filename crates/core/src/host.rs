//! What the core needs from the place where it runs.

use std::pin::Pin;
use std::time::UNIX_EPOCH;

use crate::time::iso_time;
use crate::{Error, Json, Result, WebUrl};

/// A duration, or a time since the Unix epoch, in milliseconds.
pub type Millis = u64;

/// A boxed future that need not be `Send`.
pub type LocalFuture<'a, T> = Pin<Box<dyn Future<Output = T> + 'a>>;

/// HTTP, time and randomness. Clones are cheap and refer to the same host.
pub trait Host: Clone + 'static {
    /// The document type in which requests and replies are held.
    type Json: Json;
    /// A response whose body is still to be read.
    type Response: Response<Bytes = <Self::Json as Json>::Bytes>;

    /// Sends a request once, following no redirect. Dropping the future aborts it.
    ///
    /// A failure is marked [`may_have_run`](crate::Error::may_have_run) unless the host knows that
    /// the request never left.
    async fn send(&self, request: &Request<Self::Json>) -> Result<Self::Response>;

    /// Asks a relay what came of the request that left under `write_id`, and waits if that is still
    /// under way. It never sends that request. An error means that the relay could not be asked.
    async fn collect(&self, _write_id: &str) -> Result<Collected<Self::Response>> {
        Ok(Collected::Nothing)
    }

    /// Tells a relay, in the background, that it need not hold the reply to `write_id` any longer.
    fn release(&self, _write_id: &str) {}

    /// The wall clock.
    fn now(&self) -> Millis;

    /// Waits. Dropping the future clears its timer.
    async fn sleep(&self, duration: Millis);

    /// Fills `bytes` from a cryptographically secure source.
    fn fill_random(&self, bytes: &mut [u8]);

    /// Runs `task` in the background.
    fn spawn(&self, task: LocalFuture<'static, ()>);

    /// `url` made absolute and normalised by the WHATWG rules, or `None` if it is invalid.
    fn resolve_url(&self, url: &str, base: Option<&str>) -> Option<String>;

    /// The time in an HTTP date or an ISO 8601 one. A host that can read dates saves their code.
    fn parse_time(&self, text: &str) -> Option<Millis> {
        let time =
            httpdate::parse_http_date(text).ok().or_else(|| humantime::parse_rfc3339_weak(text).ok())?;
        Some(time.duration_since(UNIX_EPOCH).ok()?.as_millis() as Millis)
    }

    /// A time in ISO 8601, in whole seconds and UTC.
    fn format_time(&self, time: Millis) -> String {
        iso_time(time)
    }

    /// Whether a browser's CORS rules stand between this host and `url`.
    fn is_cross_origin(&self, _url: &WebUrl) -> bool {
        false
    }
}

/// An HTTP request.
pub struct Request<J> {
    /// `GET`, `POST` or `DELETE`.
    pub method: &'static str,
    /// Where it goes.
    pub url: WebUrl,
    /// An object of lowercase names and their values.
    pub headers: J,
    /// The body, as a string.
    pub body: Option<J>,
    /// Whether it would do harm if this request reached the server twice.
    pub is_write: bool,
    /// The id under which a relay is to hold the reply for [`Host::collect`]. It is a secret.
    pub write_id: Option<String>,
}

/// What a relay holds for a write id.
pub enum Collected<R> {
    /// There is no relay, or it holds nothing. The request may have run all the same.
    Nothing,
    /// The server's response.
    Reply(R),
    /// The error that [`Host::send`] gave, or would have given.
    Failure(Error),
}

/// An HTTP response. Dropping it closes the connection, unless the body was read to its end.
pub trait Response: Sized + 'static {
    /// The host's byte buffer.
    type Bytes;

    /// The status, or 0 for a redirect that a browser hides.
    fn status(&self) -> u16;

    /// A header, by its lowercase name.
    fn header(&self, name: &'static str) -> Option<String>;

    /// The next piece of the body, or `None` at its end.
    async fn chunk(&mut self) -> Result<Option<Self::Bytes>>;

    /// Lets go of a body that should be about to end, so that its connection can be used again.
    fn release(self) {}
}

/// Text values that outlive the process or the page.
pub trait Storage {
    /// The value under `key`.
    fn get<'a>(&'a self, key: &'a str) -> LocalFuture<'a, Result<Option<String>>>;

    /// Stores a value, or removes it if there is none.
    fn set<'a>(&'a self, key: &'a str, value: Option<&'a str>) -> LocalFuture<'a, Result<()>>;

    /// Keeps out every other tab or process that shares this storage, until the guard is dropped.
    fn lock<'a>(&'a self, _key: &'a str) -> LocalFuture<'a, Result<Box<dyn std::any::Any>>> {
        Box::pin(async { Ok(Box::new(()) as Box<dyn std::any::Any>) })
    }
}

/// 128 random bits in hexadecimal, for idempotency keys and the like.
pub fn random_id(host: &impl Host) -> String {
    let mut bytes = [0; 16];
    host.fill_random(&mut bytes);
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}
