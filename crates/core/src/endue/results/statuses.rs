//! The statuses of runs and of work. This is the only place that knows Endue's words for them.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Json;
use crate::json::FromJson;

/// A status word that this release does not know. Only `From` makes one, so a known word never hides in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownStatus(String);

/// Declares an enum that keeps any word, and is written as that word again.
macro_rules! open_enum {
    ($(#[doc = $doc:literal])+ $name:ident { $(#[doc = $variant_doc:literal] $variant:ident = $word:literal,)+ }) => {
        $(#[doc = $doc])+
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = $variant_doc] $variant,)+
            /// Any other word. Look at it with `as_str`, since a later release may give it a variant.
            Other(UnknownStatus),
        }

        impl $name {
            /// Endue's word for it.
            pub fn as_str(&self) -> &str {
                match self {
                    $(Self::$variant => $word,)+
                    Self::Other(UnknownStatus(word)) => word,
                }
            }
        }

        impl From<&str> for $name {
            fn from(word: &str) -> Self {
                match word {
                    $($word => Self::$variant,)+
                    _ => Self::Other(UnknownStatus(word.into())),
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str(self.as_str())
            }
        }

        impl<J: Json> FromJson<J> for $name {
            fn from_json(json: J) -> Option<Self> {
                Some(json.to_text()?.as_str().into())
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_str(self.as_str())
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Ok(String::deserialize(deserializer)?.as_str().into())
            }
        }
    };
}

open_enum! {
    /// Where an agent's run stands.
    RunStatus {
        /// The agent is working.
        Running = "running",
        /// The agent needs its owner's approval to go on.
        AwaitingApproval = "awaiting_approval",
        /// The agent has answered.
        Completed = "completed",
        /// The run ended without an answer.
        Failed = "failed",
    }
}

impl RunStatus {
    /// Whether the run is still going, or waiting for an approval. An unknown status is final.
    pub fn is_waiting(&self) -> bool {
        matches!(self, Self::Running | Self::AwaitingApproval)
    }
}

open_enum! {
    /// Where a piece of work stands.
    WorkStatus {
        /// It has yet to begin.
        Queued = "queued",
        /// It is being set up.
        Preparing = "preparing",
        /// It is being done.
        InProgress = "in_progress",
        /// It is being done, in the word that runs use.
        Running = "running",
        /// It is about to pause.
        Pausing = "pausing",
        /// It is about to stop.
        Stopping = "stopping",
        /// It stands still until someone resumes it.
        Paused = "paused",
        /// A person has to decide something.
        NeedsYou = "needs_you",
        /// It ended with only a part done.
        Partial = "partial",
        /// Another word for `Partial`.
        PartlyDone = "partly_done",
        /// It is finished.
        Done = "done",
        /// It ended without its result.
        Failed = "failed",
    }
}

impl WorkStatus {
    /// Whether work with this status moves on by itself. Work with an unknown status is taken not to.
    pub fn is_under_way(&self) -> bool {
        matches!(
            self,
            Self::Queued
                | Self::Preparing
                | Self::InProgress
                | Self::Running
                | Self::Pausing
                | Self::Stopping
        )
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn any_word_is_stored_as_itself() {
        assert_eq!(from_value(json!("awaiting_approval")).ok(), Some(RunStatus::AwaitingApproval));
        for word in ["awaiting_approval", "parked", "Running", ""] {
            assert_eq!(json!(RunStatus::from(word)), json!(word));
            assert_eq!(from_value(json!(word)).ok(), Some(RunStatus::from(word)));
        }
    }
}
