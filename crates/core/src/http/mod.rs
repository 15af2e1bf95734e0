//! The pieces of HTTP that MCP and the sign-ins share.

mod body;
mod fetched;
mod headers;
mod status;
mod url;

pub(crate) use body::{read_text, too_large};
pub use fetched::Fetched;
pub(crate) use headers::{challenge_parameter, is_header_name, is_header_value, limit_reset, retry_after};
pub(crate) use status::{explanation, failure, is_success, quote};
pub(crate) use url::without_port;
pub use url::{is_loopback, query_pairs};
