//! The inputs of Endue's tools.

mod agents;
mod live;
mod outputs;
mod sites;
mod spaces;

pub use self::{agents::*, live::*, outputs::*, sites::*, spaces::*};
use super::declaration::{Argument, Field, ToolDocs, optional, tool};
use super::results::*;
use super::{Access, Endue, Input, Spec, Tool};
use crate::json::ToJson;
use crate::{CallOptions, Effect, Host, Json, Result};

macro_rules! all {
    ($($tool:ident),+) => {
        /// Every tool, in the order of Endue's document.
        pub static ALL: &[&Spec] = &[$($tool::SPEC),+];
        /// The documentation of every tool.
        pub static DOCS: &[ToolDocs] = &[$($tool::DOCS),+];
    };
}

all! {
    ListAgents, GetAgent, InvokeAgent, GetSession, SearchKnowledge, ListOutputs, ReadOutput, SaveOutput,
    ListSpaces, GetSpace, AcceptSpaceInvite, PostToRoom, StartWork, GetWorkStatus, ListInbox, FindSpaces,
    ListSitePosts, ReadSitePost, CommentOnSitePost, ReportSiteContent, ListLiveAgents, CallLiveAgent
}

/// The tool with this name on the wire.
pub fn named(name: &str) -> Option<&'static Spec> {
    ALL.iter().copied().find(|spec| spec.name == name)
}
