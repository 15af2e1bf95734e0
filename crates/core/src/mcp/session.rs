use std::cell::Cell;

use super::Revision;
use crate::auth::is_token;
use crate::json::ToJson;
use crate::{Code, Error, Json, Reach, WebUrl};

const SNAPSHOT_VERSION: f64 = 1.0;

/// What a handshake agreed.
pub(super) struct Session<J> {
    pub revision: Revision,
    pub id: Option<String>,
    /// `{serverInfo, capabilities, instructions}`
    pub server: J,
    /// Whether it came from a snapshot and the server has yet to accept a request in it.
    pub unconfirmed: Cell<bool>,
}

impl<J: Json> Session<J> {
    pub fn new(revision: Revision, id: Option<String>, description: &J) -> Self {
        let info = description
            .path(&["_meta", "io.modelcontextprotocol/serverInfo"])
            .or(description.field("serverInfo"));
        let server = J::object()
            .with_some("serverInfo", info)
            .with("capabilities", description.field("capabilities").unwrap_or_else(J::object))
            .with_some("instructions", description.field("instructions"));
        Self { revision, id: id.filter(|id| is_token(id)), server, unconfirmed: Cell::new(false) }
    }

    /// Whether `error` says that the server turned the request away for want of a new handshake.
    pub fn is_rejected_by(&self, error: &Error) -> bool {
        if error.reach == Reach::MayHaveRun {
            return false;
        }
        let forgotten = self.id.is_some() && error.status == Some(404);
        let unknown_revision = self.revision.is_modern() && error.rpc_code == Some(-32022);
        let objection = matches!(error.status, Some(400 | 404))
            || (error.code == Code::Rpc && matches!(error.rpc_code, Some(-32600 | -32002)));
        forgotten || unknown_revision || (self.unconfirmed.get() && objection)
    }

    pub fn snapshot(&self, url: &WebUrl) -> J {
        self.server
            .members()
            .with("version", J::number(SNAPSHOT_VERSION))
            .with("endpoint", J::number(fingerprint(url)))
            .with_text("protocol", self.revision.as_str())
            .with_some("sessionId", self.id.to_json())
    }

    /// The session in a snapshot, if the snapshot is one of ours and was taken at `url`.
    pub fn resume(snapshot: &J, url: &WebUrl) -> Option<Self> {
        if snapshot.float("version")? != SNAPSHOT_VERSION || snapshot.float("endpoint")? != fingerprint(url) {
            return None;
        }
        let session =
            Self::new(Revision::parse(&snapshot.text("protocol")?)?, snapshot.text("sessionId"), snapshot);
        session.unconfirmed.set(true);
        Some(session)
    }
}

/// FNV-1a. A snapshot must not hold the URL itself, which may have a key in it.
fn fingerprint(url: &WebUrl) -> f64 {
    url.expose()
        .bytes()
        .fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
        .into()
}
