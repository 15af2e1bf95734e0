use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

use slab::Slab;

use super::call::Call;
use super::catalog::Catalog;
use super::closing::Closing;
use super::session::Session;
use super::{CallOptions, Config, Effect, Revision, Service};
use crate::host::Response;
use crate::http::{is_header_name, is_header_value};
use crate::time::{Pacer, Rate, SingleFlight, format_duration};
use crate::{CredentialKind, Host, Json, Millis, Result, Setting, WebUrl, error};

/// How long a message that nobody waits for, such as a cancellation, may take.
pub(super) const BEST_EFFORT_TIMEOUT: Millis = 3_000;

/// A connection to an MCP server. Clones share it.
#[derive(Clone)]
pub struct Client<H: Host> {
    pub(super) shared: Rc<Shared<H>>,
    pub(super) scope: Option<Rc<ScopeHeader>>,
}

/// A header that says on whose behalf a handle acts. It is no secret.
type ScopeHeader = (&'static str, String);

pub(super) struct Shared<H: Host> {
    pub host: H,
    pub config: Config<H::Json>,
    pub url: WebUrl,
    pub service: &'static Service,
    pub session: RefCell<Rc<Session<H::Json>>>,
    pub catalog: RefCell<Catalog<H::Json>>,
    pub last_token: RefCell<Option<String>>,
    pub last_id: Cell<u64>,
    pub last_exchange: Cell<u64>,
    /// For each of the server's questions that is being answered, the requests that may be waiting on it.
    pub open_questions: RefCell<Slab<Range<u64>>>,
    pub handshaking: SingleFlight,
    pub pacer: Pacer,
    pub closing: Closing,
}

impl<H: Host> Client<H> {
    /// Connects, which takes no request if `config.resume` holds a usable snapshot.
    pub async fn connect(host: H, config: Config<H::Json>) -> Result<Self> {
        let client = Self::new(host, config, &Service::UNKNOWN)?;
        client.open().await?;
        Ok(client)
    }

    pub(crate) fn new(host: H, mut config: Config<H::Json>, service: &'static Service) -> Result<Self> {
        let url = WebUrl::of_server(&host, &config.url)?;
        for (name, value) in &mut config.headers {
            *name = name.trim().to_ascii_lowercase();
            *value = value.trim().into();
            if !is_header_name(name) {
                return Err(error!(
                    InvalidInput,
                    "A header's name is empty or has a space or a colon in it."
                ));
            }
            if !is_header_value(value) {
                return Err(error!(InvalidInput, "The header {name} must be plain ASCII on one line."));
            }
        }
        Ok(Self {
            shared: Rc::new(Shared {
                pacer: Pacer::new(config.rate_limit).after(&config.recent_requests),
                session: RefCell::new(Rc::new(Session::new(Revision::V2025_11_25, None, &Json::object()))),
                catalog: RefCell::default(),
                last_token: RefCell::default(),
                last_id: Cell::new(0),
                last_exchange: Cell::new(0),
                open_questions: RefCell::default(),
                handshaking: SingleFlight::default(),
                closing: Closing::default(),
                host,
                config,
                url,
                service,
            }),
            scope: None,
        })
    }

    /// The host that this client runs on.
    pub fn host(&self) -> &H {
        &self.shared.host
    }

    /// The endpoint, normalised.
    pub fn url(&self) -> &WebUrl {
        &self.shared.url
    }

    /// The revision in use.
    pub fn revision(&self) -> Revision {
        self.session().revision
    }

    /// What the server said of itself: `{serverInfo, capabilities, instructions}`.
    pub fn server(&self) -> H::Json {
        self.session().server.clone()
    }

    /// The limit that requests are paced to.
    pub fn rate_limit(&self) -> Option<Rate> {
        self.shared.config.rate_limit
    }

    /// How many more requests can be sent at once within that limit.
    pub fn remaining_requests(&self) -> Option<usize> {
        self.shared.pacer.remaining(self.shared.host.now())
    }

    /// The kind of credential in use.
    pub fn credential_kind(&self) -> Option<CredentialKind> {
        self.shared.config.auth.kind()
    }

    /// Plain JSON, with no credential in it, from which [`Config::resume`] skips the handshake.
    pub fn snapshot(&self) -> H::Json {
        let mirrored = self.shared.catalog.borrow().mirrored.clone();
        self.session().snapshot(self.url()).with_some("mirrored", mirrored)
    }

    /// Fails every call under way with `closed`, and ends the server's session if there is one.
    pub async fn close(&self) {
        if self.shared.closing.is_closed() {
            return;
        }
        self.shared.closing.close();
        let session = self.session();
        if session.id.is_some() {
            let options = CallOptions { timeout_ms: Some(BEST_EFFORT_TIMEOUT), ..CallOptions::default() };
            let call = self.new_call("", Effect::Idempotent, &options);
            let ending = self.exchange(&call, Some(&session), "DELETE", None);
            // The session expires by itself if the server cannot be told.
            if let Ok(response) = self.timed(&call, ending).await {
                response.release();
            }
        }
    }

    /// Waits, unless the client is closed first.
    pub(crate) async fn pause(&self, duration: Millis) -> Result<()> {
        self.unless_closed(async {
            self.shared.host.sleep(duration).await;
            Ok(())
        })
        .await
    }

    pub(crate) fn unless_closed<T>(
        &self,
        work: impl Future<Output = Result<T>>,
    ) -> impl Future<Output = Result<T>> {
        self.shared.closing.unless_closed(work)
    }

    /// A handle on the same connection that sends this header. Calls under way keep their own.
    pub(crate) fn scoped(&self, header: Option<ScopeHeader>) -> Self {
        self.forget_tools();
        Self { shared: self.shared.clone(), scope: header.map(Rc::new) }
    }

    pub(crate) fn new_call<'a>(
        &self,
        method: &'a str,
        effect: Effect,
        options: &'a CallOptions<H::Json>,
    ) -> Call<'a, H::Json> {
        Call::new(method, effect, options, self.shared.config.timeout_ms)
    }

    pub(super) fn session(&self) -> Rc<Session<H::Json>> {
        self.shared.session.borrow().clone()
    }

    pub(super) fn next_id(&self) -> u64 {
        self.shared.last_id.set(self.shared.last_id.get() + 1);
        self.shared.last_id.get()
    }

    /// Runs `work` until the call's timer runs out.
    pub(super) fn timed<T>(
        &self,
        call: &Call<'_, H::Json>,
        work: impl Future<Output = Result<T>>,
    ) -> impl Future<Output = Result<T>> {
        futures_lite::future::or(work, async { Err(self.timeout(call).await) })
    }

    async fn timeout(&self, call: &Call<'_, H::Json>) -> crate::Error {
        loop {
            let now = self.shared.host.now();
            if self.shared.open_questions.borrow().iter().any(|(_, waiting)| waiting.contains(&call.id.get()))
            {
                call.timer.start(now);
            }
            match call.timer.left(now) {
                0 => break,
                left => self.shared.host.sleep(left).await,
            }
        }
        let timeout = format_duration(call.timer.timeout());
        error!(Timeout, "The server did not answer {} in time (the timeout is {timeout}).", call.method)
            .concerning(Setting::Timeout)
    }
}
