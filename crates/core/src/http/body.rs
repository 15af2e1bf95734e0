//! Reading a body, up to a limit.

use crate::host::Response;
use crate::json::Bytes;
use crate::{Error, Host, Json, Result, error};

pub(crate) fn too_large(limit: usize) -> Error {
    error!(TooLarge, "The reply is larger than the limit of {limit} bytes. Ask for less at a time.")
        .may_have_run()
}

/// The whole body, as a string on the host's side.
pub(crate) async fn read_text<H: Host>(response: &mut H::Response, limit: usize) -> Result<H::Json> {
    let mut parts = Vec::new();
    let mut size = 0;
    while let Some(chunk) = response.chunk().await? {
        // Each chunk is an object on the host, however little it holds.
        size += chunk.size().max(64);
        if size > limit {
            return Err(too_large(limit));
        }
        parts.push(chunk);
    }
    Ok(H::Json::from_utf8(&parts))
}
