//! What can be varied about the sandbox.

use serde::{Deserialize, Serialize};

use crate::{Millis, Service};

/// How the simulated services behave.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Options {
    /// Seeds ids, tokens and nonces.
    pub seed: u64,
    pub origins: Origins,
    /// How long a quick agent takes.
    pub answer_ms: Millis,
    /// How long the slow agent takes.
    pub slow_ms: Millis,
    /// How long `invoke_agent` waits before it says `running`.
    pub hold_ms: Millis,
    /// When an approval is given by itself.
    pub approval_ms: Option<Millis>,
    /// How long a room's coordinator takes to answer.
    pub reply_ms: Millis,
    /// How long a piece of work takes.
    pub work_ms: Millis,
    /// The life of OAuth access tokens and DID tokens.
    pub token_ms: Millis,
    pub rate_limits: bool,
    /// Treats an unknown API key as a full one.
    pub any_key: bool,
    /// Turns off Endue's OAuth and DID sign-in.
    pub today: bool,
    /// Changes every assumed field name in Endue's results.
    pub renamed_fields: bool,
    /// Leaves out `structuredContent`.
    pub text_only: bool,
    /// Replies as an event stream.
    pub sse: bool,
    pub offset_unit: OffsetUnit,
    pub key_id_form: KeyIdForm,
    /// Reports a tool's own limits as `isError` results, not as 429.
    pub limits_as_tool_errors: bool,
    pub skip_consent: bool,
    /// Allows pages on other origins.
    pub cors: bool,
    /// Adds 5,000 outputs and a 900 KB table.
    pub bulk: bool,
    /// Pads Exayard's catalog to this many tools.
    pub exayard_tools: usize,
    /// Adds markup and script URLs to all text.
    pub hostile: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            seed: 1,
            origins: Origins::default(),
            answer_ms: 0,
            slow_ms: 65_000,
            hold_ms: 50_000,
            approval_ms: Some(15_000),
            reply_ms: 1_500,
            work_ms: 12_000,
            token_ms: 3_600_000,
            rate_limits: true,
            any_key: true,
            today: false,
            renamed_fields: false,
            text_only: false,
            sse: false,
            offset_unit: OffsetUnit::Utf16,
            key_id_form: KeyIdForm::Either,
            limits_as_tool_errors: false,
            skip_consent: false,
            cors: false,
            bulk: false,
            exayard_tools: 12,
            hostile: false,
        }
    }
}

/// Where the servers are. Every other origin is Endue.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Origins {
    /// With none, every host with `exayard` in its name.
    pub exayard: Option<String>,
    pub oauth: String,
}

impl Default for Origins {
    fn default() -> Self {
        Self { exayard: None, oauth: "https://auth.sandbox.example".into() }
    }
}

impl Origins {
    pub(crate) fn service_at(&self, origin: &str) -> Service {
        if origin == self.oauth {
            Service::Oauth
        } else if self.exayard.as_ref().map_or(origin.contains("exayard"), |exayard| origin == exayard) {
            Service::Exayard
        } else {
            Service::Endue
        }
    }
}

/// What `read_output` counts. Endue's document says only "characters".
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum OffsetUnit {
    /// As a JavaScript server would, which can cut an emoji in half.
    Utf16,
    CodePoints,
    Bytes,
}

/// The form of `verification_method` that DID sign-in takes.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum KeyIdForm {
    Full,
    Fragment,
    Either,
}
