//! A harmless request that takes the same way as a write.

use endue_core::Json;
use endue_core::host::{Request, random_id};

use crate::{Fetch, JsJson};

impl Fetch {
    /// An MCP `ping` with the address and credential of `write`, if that is an MCP request. Any
    /// answer will do, so it serves for revisions that have no `ping` too.
    pub(crate) fn ping_before(&self, write: &Request<JsJson>) -> Option<Request<JsJson>> {
        write.headers.field("mcp-protocol-version")?;
        let method = write.headers.field("mcp-method").map(|_| JsJson::string("ping"));
        let body = JsJson::object()
            .with_text("jsonrpc", "2.0")
            .with_text("method", "ping")
            .with_text("id", &random_id(self));
        Some(Request {
            method: "POST",
            url: write.url.clone(),
            headers: write.headers.members().with_some("mcp-method", method),
            body: body.stringify(),
            is_write: false,
            write_id: None,
        })
    }
}
