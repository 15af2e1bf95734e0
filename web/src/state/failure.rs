//! Which step of connecting failed, and what to do about it.

use endue_core::{Code, Error};

use crate::platform::requests::Problem;

#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    Settings,
    Reaching,
    Credential,
    Handshake,
    Tools,
    /// OAuth is chosen, and the person has yet to sign in.
    SignIn,
    Discovery,
    Registration,
    Consent,
    Token,
}

#[derive(Clone, PartialEq)]
pub struct Failure {
    pub step: Step,
    pub message: String,
}

impl Step {
    pub fn failed(self, error: Error) -> Failure {
        Failure { step: self, message: error.message.clone() }
    }

    pub fn because(self, message: &str) -> Failure {
        Failure { step: self, message: message.into() }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Settings => "The settings are not complete",
            Self::Reaching => "The server could not be reached",
            Self::Credential => "The server refused the sign-in",
            Self::Handshake => "The MCP handshake failed",
            Self::Tools => "The tools could not be listed",
            Self::SignIn => "Not signed in",
            Self::Discovery => "OAuth, step 1 of 4: finding the authorization server failed",
            Self::Registration => "OAuth, step 2 of 4: registering this app failed",
            Self::Consent => "OAuth, step 3 of 4: consent was not given",
            Self::Token => "OAuth, step 4 of 4: getting the token failed",
        }
    }

    pub fn advice(self) -> &'static str {
        match self {
            Self::Settings => "Edit the connection.",
            Self::Reaching => "Check the address, and that the server is running.",
            Self::Credential => "Check the key or the headers, or sign in with OAuth if the server uses it.",
            Self::Handshake => {
                "Check that the address is the MCP endpoint, which often ends in /mcp, or choose another \
                 protocol revision."
            }
            Self::Tools => "Check the credential's scopes, and the company if there is one.",
            Self::SignIn => "Sign in to go on.",
            Self::Discovery => "The server may offer no OAuth. Use a key or a header instead.",
            Self::Registration => {
                "Register a client with the service, with this app's address as its redirect URI, and \
                 enter its id."
            }
            Self::Consent => "Sign in again, and allow access.",
            Self::Token => "Sign in again. If you entered a client id, check it and its secret.",
        }
    }
}

impl Failure {
    /// A failure to open a connection, placed by its kind.
    pub fn to_open(error: Error) -> Self {
        let step = match error.code {
            Code::InvalidInput => Step::Settings,
            Code::Network | Code::Timeout => Step::Reaching,
            Code::Unauthorized | Code::Forbidden => Step::Credential,
            _ => Step::Handshake,
        };
        step.failed(error)
    }
}

impl From<Failure> for Problem {
    fn from(failure: Failure) -> Self {
        failure.message.into()
    }
}
