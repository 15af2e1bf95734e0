//! Calling a tool: its effect, its approval, and the check of its result.

use super::catalog::List;
use super::mirrored_headers::parameter_headers;
use super::{Call, CallOptions, Client, Effect, ToolResult};
use crate::json::Kind;
use crate::{Code, Host, Json, Result, error, schema};

const HEADER_MISMATCH: i32 = -32020;

impl<H: Host> Client<H> {
    /// Calls a tool. A result with `isError` becomes an error with the code `tool`.
    ///
    /// After a fault the call is repeated only if the tool, as last listed, is annotated read-only
    /// or idempotent.
    pub async fn call(
        &self,
        name: &str,
        arguments: H::Json,
        options: &CallOptions<H::Json>,
    ) -> Result<ToolResult<H::Json>> {
        if arguments.kind() != Kind::Object {
            return Err(error!(InvalidInput, "The arguments of {name} must be an object."));
        }
        let key = H::Json::string(name);
        if self.shared.config.approve.is_some() && !self.knows_tools() {
            self.learn_tools(options).await?;
        }
        let (mut effect, destructive) = self.effect_of(name);
        self.seek_approval(name, &arguments, effect, destructive).await?;

        let mut result = loop {
            let error =
                match self.call_tool(self.new_call("tools/call", effect, options), &key, &arguments).await {
                    Ok(result) => break result,
                    Err(error) => error,
                };
            // Where every tool is annotated, a fault is the moment to find out about this one.
            let worth_asking =
                error.is_transient() && self.shared.service.effect_by_name.is_some() && !self.knows_tools();
            if effect != Effect::Write || !worth_asking || self.learn_tools(options).await.is_err() {
                return Err(error);
            }
            (effect, _) = self.effect_of(name);
            if effect == Effect::Write {
                return Err(error);
            }
        };
        if self.shared.config.check_output
            && let Some(expected) = self.listed_tool(&key).and_then(|tool| tool.field("outputSchema"))
        {
            result.issues = schema::check(&expected, &result.data.clone().unwrap_or_else(Json::null));
        }
        Ok(result)
    }

    /// Calls a tool whose effect is already in `call`.
    pub(crate) async fn call_tool(
        &self,
        mut call: Call<'_, H::Json>,
        name: &H::Json,
        arguments: &H::Json,
    ) -> Result<ToolResult<H::Json>> {
        let params = H::Json::object().with("name", name.clone()).with("arguments", arguments.clone());
        call.journal = call.options.journal.as_deref();
        let mut may_list_again = self.revision().is_modern();
        loop {
            if self.revision().is_modern() && arguments.keys().count() > 0 {
                if self.shared.catalog.borrow().mirrored.is_none() {
                    self.learn_tools(call.options).await?;
                }
                let plan = self.shared.catalog.borrow().mirrored.as_ref().and_then(|plans| plans.entry(name));
                call.headers = plan.map(|plan| parameter_headers(&plan, arguments)).unwrap_or_default();
            }
            match self.send_with_input_rounds(&call, params.clone()).await {
                Err(error)
                    if may_list_again
                        && error.rpc_code == Some(HEADER_MISMATCH)
                        && !error.outcome_unknown =>
                {
                    may_list_again = false;
                    self.forget_tools();
                }
                outcome => return ToolResult::read(name, outcome?).map_err(|error| self.masked(error)),
            }
        }
    }

    /// A tool's effect and whether it is destructive. Annotations win, the name fills their gaps
    /// where the service gives names a meaning, and anything else counts as a destructive write.
    pub fn effect_of(&self, name: &str) -> (Effect, bool) {
        let (named, named_destructive) =
            self.shared.service.effect_by_name.map_or((Effect::Write, true), |by| by(name));
        let annotations = self.listed_tool(&Json::string(name)).and_then(|tool| tool.field("annotations"));
        let hint = |hint| annotations.as_ref().and_then(|annotations| annotations.flag(hint));
        let unlisted = !self.knows_tools();
        let denies_reading = hint("idempotentHint") == Some(false) || hint("destructiveHint") == Some(true);
        if hint("readOnlyHint").unwrap_or(named == Effect::Read && !unlisted && !denies_reading) {
            return (Effect::Read, false);
        }
        let idempotent = hint("idempotentHint").unwrap_or(named == Effect::Idempotent && !unlisted);
        let effect = if idempotent { Effect::Idempotent } else { Effect::Write };
        (effect, hint("destructiveHint").unwrap_or(named_destructive))
    }

    /// Lists the tools for the client's own use. A server may well be unable to list them.
    async fn learn_tools(&self, options: &CallOptions<H::Json>) -> Result<()> {
        let options = CallOptions { on_progress: None, ..options.clone() };
        match Box::pin(self.list(List::Tools, &options)).await {
            Err(error) if !matches!(error.code, Code::Rpc | Code::InvalidResponse | Code::Forbidden) => {
                Err(error)
            }
            _ => Ok(()),
        }
    }

    fn knows_tools(&self) -> bool {
        self.shared.catalog.borrow().tools.is_some()
    }

    pub(super) fn listed_tool(&self, name: &H::Json) -> Option<H::Json> {
        self.shared.catalog.borrow().tools.as_ref()?.entry(name)
    }
}
