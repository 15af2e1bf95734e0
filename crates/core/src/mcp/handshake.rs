//! Finding out which revision a server speaks, and opening a session where it has them.

use std::rc::Rc;

use super::session::Session;
use super::{CallOptions, Client, Effect, Protocol, Revision};
use crate::{Code, Error, Host, Json, Result, error};

const UNSUPPORTED_REVISION: i32 = -32022;

impl<H: Host> Client<H> {
    pub(crate) async fn open(&self) -> Result<()> {
        let snapshot = self.shared.config.resume.as_ref();
        let Some(session) = snapshot.and_then(|snapshot| Session::resume(snapshot, self.url())) else {
            return Box::pin(self.handshake()).await;
        };
        if session.id.is_some() {
            // Ids may not repeat within a session, and others may be using this one.
            let mut random = [0; 4];
            self.shared.host.fill_random(&mut random);
            self.shared.last_id.set((u32::from_le_bytes(random) / 4).into());
        }
        self.shared.catalog.borrow_mut().mirrored = snapshot.and_then(|snapshot| snapshot.field("mirrored"));
        self.adopt(Rc::new(session));
        Ok(())
    }

    /// Replaces a session that the server has rejected, once for all the calls that found it so.
    pub(super) async fn renew_session(&self, rejected: &Rc<Session<H::Json>>, lease: u64) -> Result<()> {
        let renewal = async {
            if Rc::ptr_eq(rejected, &self.session()) {
                self.handshake().await?;
                self.forget_tools();
            }
            Ok(())
        };
        self.shared.handshaking.run(&self.shared.host, lease, renewal).await
    }

    async fn handshake(&self) -> Result<()> {
        let session = match self.shared.config.protocol.unwrap_or(self.shared.service.protocol) {
            Protocol::Revision(revision) if !revision.is_modern() => self.initialize(revision).await?,
            protocol => match self.discover().await {
                Err(error) if protocol == Protocol::Auto && self.suggests_legacy(&error) => {
                    self.initialize(Revision::V2025_11_25).await?
                }
                outcome => outcome?,
            },
        };
        self.adopt(session);
        Ok(())
    }

    fn adopt(&self, session: Rc<Session<H::Json>>) {
        self.shared.session.replace(session.clone());
        self.listen(session);
    }

    async fn discover(&self) -> Result<Rc<Session<H::Json>>> {
        let revision = Revision::V2026_07_28;
        let offered = Rc::new(Session::new(revision, None, &Json::object()));
        let is_shared = |versions: Option<H::Json>| {
            versions
                .is_some_and(|list| list.items().any(|version| version.to_plain_text() == revision.as_str()))
        };
        let options = CallOptions::default();
        let call = self.new_call("server/discover", Effect::Read, &options);
        let mut asked_before = false;
        loop {
            match self.send_in_handshake(&call, Some(&offered), Json::object()).await {
                Ok((description, _)) if is_shared(description.field("supportedVersions")) => {
                    return Ok(Rc::new(Session::new(revision, None, &description)));
                }
                Ok(_) => {
                    return Err(error!(InvalidResponse, "The server does not speak {}.", revision.as_str()));
                }
                Err(error) if !asked_before && is_shared(supported_revisions(&error)) => asked_before = true,
                Err(error) => return Err(error),
            }
        }
    }

    /// Whether a failed `server/discover` means that the server wants `initialize`.
    fn suggests_legacy(&self, error: &Error) -> bool {
        if let Some(supported) = supported_revisions::<H::Json>(error) {
            let mut known = supported.items().filter_map(|version| Revision::parse(&version.to_plain_text()));
            return known.any(|revision| !revision.is_modern());
        }
        match error.code {
            Code::Rpc | Code::InvalidResponse => true,
            Code::Http => matches!(error.status, Some(400..500)),
            // An older server's preflight refuses the newer headers, and a page is not told why.
            Code::Network => self.shared.host.is_cross_origin(self.url()),
            _ => false,
        }
    }

    async fn initialize(&self, offered: Revision) -> Result<Rc<Session<H::Json>>> {
        let params = H::Json::object()
            .with_text("protocolVersion", offered.as_str())
            .with("capabilities", self.capabilities(offered))
            .with("clientInfo", client_info());
        let options = CallOptions::default();
        let call = self.new_call("initialize", Effect::Read, &options);
        let (description, id) = self.send_in_handshake(&call, None, params).await?;
        let chosen = description.text("protocolVersion").unwrap_or_default();
        let revision =
            Revision::parse(&chosen).filter(|revision| !revision.is_modern()).ok_or_else(|| {
                error!(
                    InvalidResponse,
                    "The server chose the protocol revision \"{chosen}\", which is not supported."
                )
            })?;

        let session = Rc::new(Session::new(revision, id, &description));
        let initialized = super::request::message("notifications/initialized", None);
        if session.id.is_some() {
            self.send_one_way(&session, initialized, None).await?;
        } else {
            // A server without sessions cannot be waiting for this, so the first call need not.
            self.send_one_way_in_background(session.clone(), initialized, None);
        }
        Ok(session)
    }

    pub(super) fn capabilities(&self, revision: Revision) -> H::Json {
        let elicitation = self.shared.config.on_elicit.as_ref().map(|_| {
            let modes = H::Json::object();
            if revision < Revision::V2025_11_25 {
                return modes;
            }
            modes.with("form", Json::object()).with("url", Json::object())
        });
        H::Json::object().with_some("elicitation", elicitation)
    }
}

pub(super) fn client_info<J: Json>() -> J {
    J::object().with_text("name", "endue-client").with_text("version", env!("CARGO_PKG_VERSION"))
}

fn supported_revisions<J: Json>(error: &Error) -> Option<J> {
    let data = error.result.as_deref().filter(|_| error.rpc_code == Some(UNSUPPORTED_REVISION))?;
    J::string(data).parse()?.field("supported")
}
