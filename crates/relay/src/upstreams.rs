//! Which origins a public relay may reach.

use std::cell::RefCell;
use std::rc::Rc;

use endue_core::oauth::{OAuth, OAuthConfig};
use endue_core::{Host, Millis, WebUrl};
use endue_fetch::{Fetch, JsStorage};
use js_sys::Object;

/// How long a look-up holds. An origin that it did not name prompts a new one sooner.
const FRESH_IF_NAMED: Millis = 3_600_000;
const FRESH_IF_NOT_NAMED: Millis = 60_000;

pub struct Upstreams(Vec<Upstream>);

struct Upstream {
    url: WebUrl,
    /// When its OAuth servers were looked up, and their origins.
    sign_in: RefCell<(Millis, Vec<String>)>,
}

impl Upstreams {
    pub fn new(urls: Vec<WebUrl>) -> Self {
        Self(urls.into_iter().map(|url| Upstream { url, sign_in: RefCell::default() }).collect())
    }

    /// Whether `target` is a listed server's origin, or that of an OAuth server which one of them names.
    pub async fn allow(&self, target: &str) -> bool {
        let host = Fetch::default();
        let names = |upstream: &Upstream| {
            let (checked_at, origins) = &*upstream.sign_in.borrow();
            host.now() < checked_at + FRESH_IF_NAMED && origins.iter().any(|origin| origin == target)
        };
        if self.0.iter().any(|upstream| upstream.url.origin() == target || names(upstream)) {
            return true;
        }
        for upstream in &self.0 {
            if upstream.sign_in.borrow().0 + FRESH_IF_NOT_NAMED <= host.now() {
                let origins = sign_in_origins(&host, &upstream.url).await;
                upstream.sign_in.replace((host.now(), origins));
            }
            if names(upstream) {
                return true;
            }
        }
        false
    }
}

/// A server that offers no OAuth, or cannot be asked just now, names none.
async fn sign_in_origins(host: &Fetch, server: &WebUrl) -> Vec<String> {
    // Discovery stores nothing.
    let config = OAuthConfig::new(Rc::new(JsStorage::new(&Object::new())));
    let endpoints = async { OAuth::new(host.clone(), server.expose(), config)?.endpoints().await };
    endpoints.await.unwrap_or_default().iter().map(|url| url.origin().into()).collect()
}
