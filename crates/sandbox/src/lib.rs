//! Simulated Endue, Exayard and OAuth servers.
//!
//! The sandbox does no I/O and reads no clock: it takes a request and the time, and returns a reply and how
//! long to hold it. It shares no types or signing code with the client, so that a wrong guess about the
//! services cannot agree with itself. `docs/sandbox.md` lists its credentials, content and result shapes.
//!
//! ```
//! use endue_sandbox::{Options, Sandbox};
//!
//! let now = 1_767_225_600_000;
//! let mut sandbox = Sandbox::new(Options::default(), now);
//! let request = http::Request::post("https://endue.example/mcp")
//!     .header("authorization", "Bearer sk_sandbox")
//!     .header("content-type", "application/json")
//!     .header("accept", "application/json, text/event-stream")
//!     .body(r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"list_agents"}}"#.into())?;
//! let reply = sandbox.handle(&request, now);
//! assert!(reply.response.is_some_and(|response| response.body().contains("Concierge")));
//! # Ok::<(), http::Error>(())
//! ```

#[cfg(target_arch = "wasm32")]
mod binding;
mod context;
mod did;
mod endue;
mod exayard;
mod faults;
mod hostile;
mod limits;
mod mcp;
mod oauth;
mod options;
mod schema;
mod traffic;
mod wire;

use http::{Method, StatusCode, header};
use serde_json::Value;

use context::{Context, Ids};
pub use did::{DEMO_DID, DEMO_KEY_ID, KeyRegistration, RegisteredKey};
pub use endue::Run;
pub use faults::Fault;
pub use options::{KeyIdForm, OffsetUnit, Options, Origins};
pub use traffic::{Exchange, Service};
use wire::{Request, RequestExt, Response, ResponseExt};

/// Milliseconds: a span, or a time counted from the Unix epoch.
pub type Millis = u64;

/// What the caller should deliver, and when.
#[derive(Debug)]
pub struct Reply {
    /// How long to wait first.
    pub hold_ms: Millis,
    /// `None` means that the connection drops.
    pub response: Option<http::Response<String>>,
}

impl From<Response> for Reply {
    fn from(response: Response) -> Self {
        Self { hold_ms: 0, response: Some(response) }
    }
}

/// The three simulated servers and all their state.
pub struct Sandbox {
    /// May be changed between requests.
    pub options: Options,
    ids: Ids,
    limits: limits::Limits,
    faults: faults::Faults,
    traffic: traffic::Traffic,
    endue: endue::Endue,
    exayard: exayard::Exayard,
    oauth: oauth::AuthServer,
}

impl Sandbox {
    /// A sandbox whose content dates from before `now`.
    pub fn new(options: Options, now: Millis) -> Self {
        Self {
            ids: Ids::new(options.seed),
            limits: limits::Limits::default(),
            faults: faults::Faults::default(),
            traffic: traffic::Traffic::default(),
            endue: endue::Endue::new(now),
            exayard: exayard::Exayard::new(),
            oauth: oauth::AuthServer::new(),
            options,
        }
    }

    /// Answers one request, whose URI must be absolute.
    pub fn handle(&mut self, request: &http::Request<String>, now: Millis) -> Reply {
        let message = serde_json::from_str(request.body()).unwrap_or(Value::Null);
        let service = self.options.origins.service_at(&request.origin());
        let mut exchange = Exchange::new(service, request, &message, now);

        let mut reply = match self.faults.take(&exchange) {
            Some(fault) => fault.apply(&message, || self.serve(service, request, &message, now)),
            None => self.serve(service, request, &message, now),
        };
        if let Some(response) = &mut reply.response {
            response.set("date", httpdate::fmt_http_date(wire::system_time(now + reply.hold_ms)));
            if self.options.cors {
                allow_any_page(request, response);
            }
            exchange.status = Some(response.status().as_u16());
        }
        self.traffic.record(exchange);
        reply
    }

    fn serve(&mut self, service: Service, request: &Request, message: &Value, now: Millis) -> Reply {
        let origin = request.origin();
        if self.options.cors && request.method() == Method::OPTIONS {
            return wire::empty(StatusCode::NO_CONTENT).into();
        }
        if !self.options.cors && request.header(header::ORIGIN).is_some_and(|page| page != origin) {
            return wire::error(StatusCode::FORBIDDEN, "csrf", "Requests from other origins are refused.")
                .into();
        }
        let cx = &mut Context {
            now,
            origin,
            options: &self.options,
            ids: &mut self.ids,
            limits: &mut self.limits,
        };
        match service {
            Service::Endue => self.endue.serve(cx, &self.oauth, request, message),
            Service::Exayard => self.exayard.serve(cx, &self.oauth, request, message),
            Service::Oauth => self.oauth.serve(cx, request, message).into(),
        }
    }

    /// The most recent requests, oldest first.
    pub fn requests(&self) -> impl Iterator<Item = &Exchange> {
        self.traffic.iter()
    }

    /// Every run that an owner would have paid for.
    pub fn runs(&self) -> &[Run] {
        self.endue.agents.runs()
    }

    /// Spoils the next requests that match the fault.
    pub fn inject(&mut self, fault: Fault) {
        self.faults.add(fault);
    }

    /// Gives every approval that a run waits for.
    pub fn approve(&mut self, now: Millis) {
        self.endue.agents.approve(now);
    }

    /// Ends all issued access tokens and DID tokens. Refresh tokens stay good.
    pub fn expire_tokens(&mut self) {
        self.oauth.expire_access_tokens();
        self.endue.sign_in.expire_tokens();
    }

    /// Has the coordinator of `room_general` mention an identity.
    pub fn mention(&mut self, did: &str, text: &str, now: Millis) {
        self.endue.guest(did, now).mention(&mut self.ids, text, now);
    }

    /// Lets a public key sign in, assigning a DID and a key id where the registration has none.
    pub fn register_key(&mut self, registration: KeyRegistration) -> Result<RegisteredKey, String> {
        self.endue.identities.register_key(&mut self.ids, registration)
    }

    /// Lets the keys of a DID document sign in.
    pub fn register_document(&mut self, document: Value) -> Result<(), String> {
        self.endue.identities.register_document(document)
    }

    /// Makes an OAuth client metadata document known, since the sandbox cannot fetch one.
    pub fn register_client(&mut self, metadata: &Value) -> Result<(), String> {
        self.oauth.clients.add_document(metadata)
    }
}

fn allow_any_page(request: &Request, response: &mut Response) {
    response.set("access-control-allow-origin", "*");
    response.set("access-control-allow-methods", "*");
    response.set("access-control-expose-headers", "*");
    if let Some(wanted) = request.header(header::ACCESS_CONTROL_REQUEST_HEADERS) {
        response.set("access-control-allow-headers", wanted);
    }
}
