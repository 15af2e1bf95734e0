//! `endue-client/relay`: the relay for a user's own server.

#![cfg_attr(target_arch = "wasm32", no_main)]

use std::rc::Rc;

use endue_binding::thrown;

use endue_core::{Json, WebUrl, error};
use endue_fetch::{Fetch, JsJson};
use endue_relay::web::{self, Reply};
use endue_relay::{Failure, Purpose, Upstreams, Writes};
use wasm_bindgen::prelude::*;
use web_sys::{Request, Url};

#[wasm_bindgen]
pub struct Relay(Rc<State>);

struct State {
    upstreams: Upstreams,
    writes: Rc<Writes>,
}

#[wasm_bindgen]
impl Relay {
    #[wasm_bindgen(constructor)]
    pub fn new(upstreams: JsValue) -> Result<Relay, JsValue> {
        let read = |url: JsJson| WebUrl::parse(&Fetch::default(), &url.to_text()?);
        let urls: Option<Vec<_>> = JsJson(upstreams).items().map(read).collect();
        let urls = thrown(urls.filter(|urls| !urls.is_empty()).ok_or_else(|| {
            error!(InvalidInput, "upstreams must be an array with the http or https URL of each MCP server.")
        }))?;
        Ok(Self(Rc::new(State { upstreams: Upstreams::new(urls), writes: Rc::default() })))
    }

    #[wasm_bindgen(unchecked_return_type = "Promise<Response>")]
    pub fn fetch(&self, request: Request) -> JsValue {
        let state = Rc::clone(&self.0);
        web::answer(async move { state.serve(&request).await.unwrap_or_else(Reply::from) }).into()
    }
}

impl State {
    async fn serve(&self, request: &Request) -> Result<Reply, Failure> {
        if !is_from_own_page(request) {
            return Err(Failure::refused(403, "The relay answers only pages on its own origin."));
        }
        let purpose = Purpose::of(request)?;
        if let Purpose::Forward(target, _) = &purpose
            && !self.upstreams.allow(&target.origin()).await
        {
            let advice = "Its owner can list the server in upstreams.";
            return Err(Failure::refused(
                403,
                format!("This relay may not reach {}. {advice}", target.origin()),
            ));
        }
        Ok(self.writes.serve(request, purpose).await)
    }
}

/// Behind a proxy the request's own URL is not the page's, so the browser's word and the proxy's count too.
fn is_from_own_page(request: &Request) -> bool {
    let Some(page) = web::header(request, "origin") else { return true };
    if let Some(site) = web::header(request, "sec-fetch-site") {
        return site == "same-origin";
    }
    let host_of = |url: &str| Url::new(url).ok().map(|url| url.host());
    let own =
        [web::header(request, "x-forwarded-host"), web::header(request, "host"), host_of(&request.url())];
    host_of(&page).is_some_and(|host| own.contains(&Some(host)))
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {}
