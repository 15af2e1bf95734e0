//! Which headers cross the relay. All others do, since MCP servers ask for custom ones.

use wasm_bindgen::JsValue;
use web_sys::Headers;

// A name that ends with a hyphen stands for every header that begins with it.

/// Headers that describe one connection, or are addressed to the relay.
const HOP: &str =
    "connection keep-alive te trailer transfer-encoding upgrade proxy- content-length relay- cf-";

/// What a browser or a proxy says about the person and the page.
const NOT_SENT: &str = "host origin referer cookie expect accept-encoding priority sec- forwarded via x-forwarded- \
                        x-real-ip true-client-ip cdn-loop";

/// What would act on our origin as if we had said it. The body arrives decoded.
const NOT_RETURNED: &str = "content-encoding set-cookie set-cookie2 clear-site-data strict-transport-security \
                            alt-svc refresh link nel report-to reporting-endpoints service-worker-allowed \
                            access-control- content-security- cross-origin- timing-allow-origin";

/// Keeps a reply from running as a page or a script, whatever its type.
const INERT: [(&str, &str); 5] = [
    ("content-security-policy", "sandbox; default-src 'none'"),
    ("content-disposition", "attachment"),
    ("x-content-type-options", "nosniff"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub fn for_upstream(from_page: Headers) -> Result<Headers, JsValue> {
    without(from_page, NOT_SENT)
}

pub fn for_page(from_upstream: Headers) -> Result<Headers, JsValue> {
    let headers = without(from_upstream, NOT_RETURNED)?;
    INERT.iter().try_for_each(|(name, value)| headers.set(name, value))?;
    Ok(headers)
}

fn without(headers: Headers, dropped: &str) -> Result<Headers, JsValue> {
    let kept = Headers::new()?;
    for (name, value) in gloo_net::http::Headers::from_raw(headers).entries() {
        let covers = |entry: &str| name == entry || (entry.ends_with('-') && name.starts_with(entry));
        if !HOP.split(' ').chain(dropped.split(' ')).any(covers) {
            kept.append(&name, &value)?;
        }
    }
    Ok(kept)
}
