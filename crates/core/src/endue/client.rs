use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::refusal::explain;
use super::{Input, Spec, Tool, tools};
use crate::host::random_id;
use crate::json::Kind;
use crate::mcp::{Service, ToolResult};
use crate::schema::Schema;
use crate::time::{Pacer, Rate};
use crate::{
    CallOptions, Client, Config, CredentialKind, Host, Json, LocalFuture, Protocol, Result, Revision, error,
};

/// Endue's MCP endpoint.
pub const URL: &str = "https://platform.endue.ai/mcp";

const ACCOUNT_RATE: Rate = Rate::per_minute(100);
const DID_RATE: Rate = Rate::per_minute(60);
/// For posts in one space, and for comments on one site.
const QUOTA_RATE: Rate = Rate::per_minute(10);

const SERVICE: Service = Service {
    protocol: Protocol::Revision(Revision::V2025_06_18),
    skips_optional_messages: true,
    effect_by_name: None,
    key_advice: "Make a new one in Endue, under Settings > Account > MCP connection.",
};

/// A connection to Endue. Clones share it, and its rate limit.
#[derive(Clone)]
pub struct Endue<H: Host> {
    pub(super) client: Client<H>,
    pub(super) shared: Rc<Shared<H::Json>>,
}

pub(super) struct Shared<J> {
    /// How many waits are polling, and so sharing the background's part of the rate limit.
    pub pollers: Cell<u64>,
    quotas: RefCell<Vec<(String, Rc<Pacer>)>>,
    schemas: RefCell<Vec<(&'static str, Rc<Schema<J>>)>>,
}

impl<H: Host> Endue<H> {
    /// Connects to `config.url`, which is [`URL`] for the live service.
    pub async fn connect(host: H, mut config: Config<H::Json>) -> Result<Self> {
        let is_did = config.auth.kind() == Some(CredentialKind::Did);
        config.rate_limit.get_or_insert(if is_did { DID_RATE } else { ACCOUNT_RATE });
        let client = Client::new(host, config, &SERVICE)?;
        client.open().await?;
        let shared =
            Shared { pollers: Cell::new(0), quotas: RefCell::default(), schemas: RefCell::default() };
        Ok(Self { client, shared: Rc::new(shared) })
    }

    /// The MCP connection, for snapshots, closing, and tools that are newer than this crate.
    pub fn client(&self) -> &Client<H> {
        &self.client
    }

    /// Checks a tool's input and calls it.
    pub async fn call<T: Tool>(
        &self,
        input: impl Input<T, H::Json>,
        options: &CallOptions<H::Json>,
    ) -> Result<T::Output<H::Json>> {
        self.call_spec(T::SPEC, input.into_arguments(), options).await.map(From::from)
    }

    /// Like [`call`](Self::call), for a tool that is chosen at run time.
    pub fn call_spec<'a>(
        &'a self,
        spec: &'static Spec,
        arguments: H::Json,
        options: &'a CallOptions<H::Json>,
    ) -> LocalFuture<'a, Result<H::Json>> {
        Box::pin(async move { self.call_guarded(spec, arguments, options).await.map(data_of) })
    }

    /// Calls any tool by its name, and gives its whole result. A declared one is checked, keyed and
    /// paced as by [`call`](Self::call). No tool is given this connection's credential.
    pub async fn call_by_name(
        &self,
        name: &str,
        arguments: H::Json,
        options: &CallOptions<H::Json>,
    ) -> Result<ToolResult<H::Json>> {
        if let Some(spec) = tools::named(name) {
            return self.call_guarded(spec, arguments, options).await;
        }
        self.refuse_own_credential(name, &arguments)?;
        self.client.call(name, arguments, options).await
    }

    async fn call_guarded(
        &self,
        spec: &'static Spec,
        arguments: H::Json,
        options: &CallOptions<H::Json>,
    ) -> Result<ToolResult<H::Json>> {
        let mut arguments = self.checked(spec, &arguments)?;
        if let Some(key) = spec.idempotency_key.filter(|key| arguments.field(key).is_none()) {
            arguments.set(key, Json::string(&random_id(self.client.host())));
        }
        let name = H::Json::string(spec.name);
        self.client
            .seek_approval(spec.name, &arguments, spec.effect, arguments.flag("overwrite") == Some(true))
            .await?;

        let quota = spec
            .quota_per
            .map(|field| self.quota(format!("{field}={}", arguments.text(field).unwrap_or_default())));
        let mut call = self.client.new_call("tools/call", spec.effect, options);
        call.quota = quota.as_deref();
        let outcome = self.client.call_tool(call, &name, &arguments).await;
        outcome.map_err(|error| explain(error, spec, &arguments, self.client.credential_kind()))
    }

    /// What came of the call that left under `write_id`, if a relay still holds that. The outer error
    /// means that the relay could not be asked.
    pub(super) async fn collect(
        &self,
        spec: &'static Spec,
        arguments: &H::Json,
        write_id: &str,
    ) -> Result<Option<Result<H::Json>>> {
        let outcome = self.client.collect(&Json::string(spec.name), write_id).await?;
        let explained = |error| explain(error, spec, arguments, self.client.credential_kind());
        Ok(outcome.map(|outcome| outcome.map(data_of).map_err(explained)))
    }

    /// A copy of the arguments that fits the tool's schema and holds none of our secrets.
    pub(super) fn checked(&self, spec: &'static Spec, given: &H::Json) -> Result<H::Json> {
        let arguments = normalised(spec, given);
        let issues = self.schema(spec).check(&arguments);
        if !issues.is_empty() {
            let mut error = error!(InvalidInput, "The input of {} is not valid", spec.name);
            for (index, issue) in issues.iter().enumerate() {
                let subject = if issue.path.is_empty() { "it" } else { &issue.path };
                let separator = if index == 0 { ":" } else { ";" };
                error.message += &format!("{separator} {subject} {}", issue.message);
            }
            error.message.push('.');
            error.issues = issues;
            return Err(error);
        }
        self.refuse_own_credential(spec.name, &arguments)?;
        Ok(arguments)
    }

    fn refuse_own_credential(&self, tool: &str, arguments: &H::Json) -> Result<()> {
        if arguments.stringify().is_some_and(|text| self.client.is_revealed_by(&text)) {
            return Err(error!(
                InvalidInput,
                "The input of {tool} holds this connection's own credential. Remove it."
            ));
        }
        Ok(())
    }

    fn schema(&self, spec: &'static Spec) -> Rc<Schema<H::Json>> {
        let known = self.shared.schemas.borrow().iter().find(|(name, _)| *name == spec.name).cloned();
        known.map(|(_, schema)| schema).unwrap_or_else(|| {
            let schema = Rc::new(Schema::trusted(&spec.input_schema()));
            self.shared.schemas.borrow_mut().push((spec.name, schema.clone()));
            schema
        })
    }

    fn quota(&self, scope: String) -> Rc<Pacer> {
        let now = self.client.host().now();
        let mut quotas = self.shared.quotas.borrow_mut();
        quotas.retain(|(_, pacer)| {
            Rc::strong_count(pacer) > 1 || pacer.remaining(now) != Some(QUOTA_RATE.count)
        });
        if let Some((_, pacer)) = quotas.iter().find(|(known, _)| *known == scope) {
            return pacer.clone();
        }
        let pacer = Rc::new(Pacer::new(Some(QUOTA_RATE)));
        quotas.push((scope, pacer.clone()));
        pacer
    }
}

/// Null means absent, as it does to Endue, and a bare string is the first required argument.
fn normalised<J: Json>(spec: &Spec, given: &J) -> J {
    let mut arguments = J::object();
    match (given.kind(), spec.fields.first()) {
        (Kind::Null | Kind::Object, _) => {
            for key in given.keys().items() {
                if let Some(value) = given.entry(&key).filter(|value| value.kind() != Kind::Null) {
                    arguments.insert(&key, value);
                }
            }
        }
        (Kind::String, Some(first)) if first.required => arguments.set(first.name, given.clone()),
        _ => return given.clone(),
    }
    arguments
}

/// The result's data, with its image if it has one. Text that is not JSON arrives as `{text}`.
fn data_of<J: Json>(result: ToolResult<J>) -> J {
    let is_document = |data: &J| matches!(data.kind(), Kind::Object | Kind::Array);
    let first_block = || result.content.at(0)?.field("text")?.parse().filter(is_document);
    let Some(data) = result.data.clone().filter(is_document).or_else(first_block) else {
        return J::object().with("text", result.text).with("content", result.content);
    };
    let image = result.content.items().find(|block| block.text("type").as_deref() == Some("image"));
    data.with_some("image", image)
}
