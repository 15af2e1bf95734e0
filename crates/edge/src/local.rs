//! The handler as it runs on a person's own machine, where the relay may reach any server.

use std::rc::Rc;

use endue_core::http::is_loopback;
use endue_relay::{Failure, Purpose, Writes};
use js_sys::Promise;
use wasm_bindgen::prelude::*;
use web_sys::{Request, Url};

use crate::site;
use crate::web::{self, Fetcher, Reply};

#[wasm_bindgen]
pub struct Local(Rc<State>);

struct State {
    assets: Fetcher,
    config: String,
    writes: Rc<Writes>,
}

#[wasm_bindgen]
impl Local {
    /// `config` is the text of `/config.json`.
    #[wasm_bindgen(constructor)]
    pub fn new(assets: Fetcher, config: String) -> Self {
        Self(Rc::new(State { assets, config, writes: Rc::default() }))
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<Response>")]
    pub fn fetch(&self, request: Request) -> Promise {
        let state = Rc::clone(&self.0);
        web::answer(async move { state.route(&request).await })
    }
}

impl State {
    async fn route(&self, request: &Request) -> Reply {
        if !is_from_own_page(request) {
            return Failure::refused(403, "This server answers only its own pages, at localhost.").into();
        }
        let url = Url::new(&request.url())?;
        match url.pathname().as_str() {
            endue_relay::PATH => match Purpose::of(request) {
                Ok(purpose) => self.writes.serve(request, purpose).await,
                Err(failure) => failure.into(),
            },
            "/config.json" => web::own(200, "application/json", &self.config),
            _ => site::serve(&self.assets, request, &url).await,
        }
    }
}

/// A foreign `Host` is a site that pointed its name at this machine; a foreign `Origin` is another page.
/// Trunk's proxy replaces `Host`, and passes the browser's on as `X-Forwarded-Host`.
fn is_from_own_page(request: &Request) -> bool {
    let host = web::header(request, "host").unwrap_or_default();
    let addressed = web::header(request, "x-forwarded-host").unwrap_or(host.clone());
    is_loopback(&host)
        && is_loopback(&addressed)
        && web::header(request, "origin").is_none_or(|origin| origin == format!("http://{addressed}"))
}
