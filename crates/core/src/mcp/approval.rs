//! Asking the caller before a tool call that is not read-only.

use super::{Client, Effect};
use crate::{Host, Json, Result, error};

/// A tool call that waits for the caller's approval.
#[derive(Clone, Debug, PartialEq)]
pub struct ApprovalRequest<J> {
    /// The tool's name.
    pub name: String,
    /// The arguments that would be sent.
    pub arguments: J,
    /// Whether the call may destroy something. It is true unless the server or the service says otherwise.
    pub destructive: bool,
    /// The tool, if the server has listed it.
    pub tool: Option<J>,
}

impl<J: Json> ApprovalRequest<J> {
    /// The request as JavaScript sees it.
    pub fn into_json(self) -> J {
        J::object()
            .with_text("name", &self.name)
            .with("arguments", self.arguments)
            .with("destructive", J::boolean(self.destructive))
            .with_some("tool", self.tool)
    }
}

impl<H: Host> Client<H> {
    /// Asks the caller's handler, if there is one, about a call that is not read-only.
    pub(crate) async fn seek_approval(
        &self,
        name: &str,
        arguments: &H::Json,
        effect: Effect,
        destructive: bool,
    ) -> Result<()> {
        let Some(approve) = self.shared.config.approve.as_ref().filter(|_| effect != Effect::Read) else {
            return Ok(());
        };
        let tool = self.listed_tool(&Json::string(name));
        let request = ApprovalRequest { name: name.into(), arguments: arguments.clone(), destructive, tool };
        if self.unless_closed(approve(request)).await? {
            return Ok(());
        }
        Err(error!(Forbidden, "The call of {name} was not approved, so it was not sent."))
    }
}
