//! The built app, with its security and caching headers.

use web_sys::{Request, Url};

use crate::web::{self, Fetcher, Reply};

/// The page's own `<meta>` adds where it may load from and connect to, so that this also holds under Trunk.
const POLICY: &str =
    "script-src 'self' 'wasm-unsafe-eval'; object-src 'none'; base-uri 'none'; frame-ancestors 'none'";

/// The frame that previews untrusted HTML has a policy of its own, and only the app may embed it.
const PREVIEW_PATH: &str = "/frame.html";
const PREVIEW_POLICY: &str = "frame-ancestors 'self'";

pub async fn serve(assets: &Fetcher, request: &Request, url: &Url) -> Reply {
    if !matches!(request.method().as_str(), "GET" | "HEAD") {
        return web::with_headers(
            web::text(405, "The app's files can only be read.")?,
            &[("allow", "GET, HEAD")],
        );
    }
    let mut path = url.pathname();
    let is_page =
        !path.contains('.') && web::header(request, "accept").is_some_and(|a| a.contains("text/html"));
    if path == "/" || is_page {
        path = "/index.html".into();
    }
    let init = web_sys::RequestInit::new();
    init.set_method(&request.method());
    init.set_headers(&request.headers());
    let file =
        assets.fetch(&Request::new_with_str_and_init(&format!("{}{path}", url.origin()), &init)?).await?;

    let is_final = file.status() < 400 && has_content_hash(&path);
    web::with_headers(
        web::editable(&file)?,
        &[
            ("content-security-policy", if path == PREVIEW_PATH { PREVIEW_POLICY } else { POLICY }),
            ("cache-control", if is_final { "public, max-age=31536000, immutable" } else { "no-cache" }),
            ("x-content-type-options", "nosniff"),
            ("referrer-policy", "no-referrer"),
        ],
    )
}

/// Trunk puts a 64-bit hash in the name of each file that it builds, without leading zeros.
fn has_content_hash(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    let is_hash = |word: &str| (12..=16).contains(&word.len()) && word.bytes().all(|c| c.is_ascii_hexdigit());
    name.split(['-', '_', '.']).any(is_hash)
}
