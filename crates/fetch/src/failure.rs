//! What a rejected `fetch` says about its request.

use std::fmt;

use endue_core::{Error, Json, Reach, WebUrl, error};
use wasm_bindgen::JsValue;

use crate::{Fetch, JsJson, io, runtime_resends};

/// How Node, Bun and Deno describe a connection that was never made. Browsers and workerd do not say.
/// It matches the text of `describe` in `js/io.js`, which adds `(syscall CODE)` or `(CODE)`.
const NEVER_CONNECTED: &str = concat!(
    r"ECONNREFUSED|ENOTFOUND|EAI_AGAIN|CONNECT_TIMEOUT|ConnectionRefused|\(connect E|client error \(Connect\)|",
    r"WRONG_VERSION_NUMBER|UNABLE_TO_VERIFY_LEAF_SIGNATURE|\(\w*CERT\w*\)"
);

/// What JavaScript threw, in words. The value itself cannot leave its thread, as an error must be able to.
pub(crate) struct Thrown(pub String);

impl fmt::Display for Thrown {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl fmt::Debug for Thrown {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Thrown {}

/// The error for what `fetch` threw on its way to `url`. It says that the request may have run,
/// unless that surely never left.
pub fn connection_failure(thrown: &JsValue, url: &str, was_streamed: bool) -> Error {
    // Only a relay is addressed by its path alone.
    let server = WebUrl::parse(&Fetch::default(), url).filter(|_| !url.starts_with('/'));
    let server = server.as_ref().map_or("the relay", WebUrl::origin);
    // The URL may hold a key, and some runtimes quote all of it.
    let reason = JsJson::string(&io::describe(thrown)).replace(url, server);
    let cause = Thrown(reason.to_plain_text());
    let error = error!(Network, "The connection to {server} failed: {cause}.").caused_by(cause);
    // The connection that could not be made may have been for the runtime's own second try.
    let may_be_resend = !was_streamed && runtime_resends();
    let never_left = !may_be_resend && reason.matches(NEVER_CONNECTED) == Some(true);
    error.with_reach(if never_left { Reach::NotSent } else { Reach::MayHaveRun })
}
