//! The relay's own verdicts.

use crate::web::{self, Reply};

/// A reply that the relay makes itself.
pub enum Failure {
    /// The request did not run.
    Refused(u16, String),
    /// It may have run.
    Lost(String),
}

impl Failure {
    pub fn refused(status: u16, message: impl Into<String>) -> Self {
        Self::Refused(status, message.into())
    }

    pub fn lost(what_happened: &str) -> Self {
        Self::Lost(what_happened.into())
    }
}

impl From<Failure> for Reply {
    fn from(failure: Failure) -> Self {
        let (status, kind, message) = match &failure {
            Failure::Refused(status, message) => (*status, "refused", message),
            Failure::Lost(message) => (502, "lost", message),
        };
        web::with_headers(web::text(status, message)?, &[("relay-error", kind)])
    }
}
