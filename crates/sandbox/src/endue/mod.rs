//! The simulated Endue: its routes, its sign-in and its request limits.

mod access;
mod agents;
mod catalog;
mod directory;
mod knowledge;
mod live;
mod outputs;
mod renaming;
mod sites;
mod slicing;
mod spaces;

use std::collections::BTreeMap;

use http::{Method, StatusCode};
use serde_json::{Value, json};

use crate::context::Context;
use crate::did::{Identities, SignIn};
use crate::limits::{Limit, MINUTE, Usage};
use crate::mcp::{self, Failure, ToolResult};
use crate::oauth::{self, AuthServer};
use crate::wire::{self, Request, Response, ResponseExt};
use crate::{Millis, Reply, hostile};
use access::Caller;
pub use access::SCOPES;
pub use agents::Run;

const SIGN_IN_PATH: &str = "/api/v1/agent-registry/anp/auth";

const ACCOUNT_POSTS: Limit =
    Limit { count: 100, window: MINUTE, unit: "POST requests a minute for an account" };
const DID_REQUESTS: Limit = Limit { count: 60, window: MINUTE, unit: "requests a minute for a DID" };
const ANONYMOUS_POSTS: Limit = Limit { count: 10, window: MINUTE, unit: "anonymous POST requests a minute" };

pub struct Endue {
    pub agents: agents::Agents,
    pub identities: Identities,
    pub sign_in: SignIn,
    catalog: Vec<catalog::Tool>,
    outputs: outputs::Outputs,
    sites: sites::Sites,
    live: live::LiveAgents,
    guests: BTreeMap<String, spaces::Guest>,
    opened_at: Millis,
}

impl Endue {
    pub fn new(now: Millis) -> Self {
        Self {
            agents: agents::Agents::default(),
            identities: Identities::new(),
            sign_in: SignIn::default(),
            catalog: catalog::tools(),
            outputs: outputs::Outputs::new(now),
            sites: sites::Sites::new(now),
            live: live::LiveAgents::default(),
            guests: BTreeMap::new(),
            opened_at: now,
        }
    }

    /// The spaces and inbox of one DID. Each DID has its own, so that tests do not disturb each other.
    pub fn guest(&mut self, did: &str, now: Millis) -> &mut spaces::Guest {
        self.guests.entry(did.to_owned()).or_insert_with(|| spaces::Guest::new(now))
    }

    pub fn serve(
        &mut self,
        cx: &mut Context,
        oauth: &AuthServer,
        request: &Request,
        message: &Value,
    ) -> Reply {
        let path = request.uri().path();
        let is_post = request.method() == Method::POST;
        if path == SIGN_IN_PATH && is_post {
            within(cx.spend(&ANONYMOUS_POSTS, ""), || {
                self.sign_in.serve(cx, &self.identities, request).into()
            })
        } else if mcp::is_addressed(request, message) {
            self.serve_mcp(cx, oauth, request, message)
        } else if path == "/sandbox/identities" && is_post {
            self.identities.serve_registration(cx, message).into()
        } else if oauth::is_resource_metadata(path) && !cx.options.today {
            oauth::resource_metadata(cx, "Endue (simulated)", SCOPES).into()
        } else if let Some(document) = self.identities.document_at(request.uri()) {
            wire::json(StatusCode::OK, document).into()
        } else {
            wire::error(StatusCode::NOT_FOUND, "not_found", "There is no such route.").into()
        }
    }

    fn serve_mcp(
        &mut self,
        cx: &mut Context,
        oauth: &AuthServer,
        request: &Request,
        message: &Value,
    ) -> Reply {
        let Some(caller) = Caller::authenticate(cx, oauth, &self.sign_in, request) else {
            return within(cx.spend(&ANONYMOUS_POSTS, ""), || unauthorized(cx).into());
        };
        let usage = match &caller {
            Caller::Guest(did) => cx.spend(&DID_REQUESTS, did),
            _ => cx.spend(&ACCOUNT_POSTS, ""),
        };
        within(usage, || mcp::serve(cx, &mut Connection { endue: self, caller }, request, message))
    }
}

fn unauthorized(cx: &Context) -> Response {
    let challenge = if cx.options.today { "Bearer".into() } else { oauth::challenge(cx, "Endue MCP") };
    wire::error(StatusCode::UNAUTHORIZED, "unauthorized", "The credential is missing, unknown or expired.")
        .with("www-authenticate", challenge)
}

fn too_many(usage: &Usage) -> Response {
    wire::error(StatusCode::TOO_MANY_REQUESTS, "rate_limited", &usage.refusal())
        .with("retry-after", usage.reset)
}

/// Serves a request if the limit allows it, and reports the limit either way.
fn within(usage: Usage, serve: impl FnOnce() -> Reply) -> Reply {
    let mut reply = if usage.allowed { serve() } else { too_many(&usage).into() };
    if let Some(response) = &mut reply.response {
        response.set("x-ratelimit-limit", usage.limit.count);
        response.set("x-ratelimit-remaining", usage.remaining);
        response.set("x-ratelimit-reset", usage.reset);
    }
    reply
}

/// Counts one use of a limit that belongs to a tool.
fn spend(cx: &mut Context, limit: &'static Limit, who: &[&str]) -> Result<(), Failure> {
    match cx.spend(limit, &who.join(" ")) {
        Usage { allowed: true, .. } => Ok(()),
        usage if cx.options.limits_as_tool_errors => {
            Err(Failure::Tool(format!("429 rate_limited: {}", usage.refusal())))
        }
        usage => Err(too_many(&usage).into()),
    }
}

struct Connection<'a> {
    endue: &'a mut Endue,
    caller: Caller,
}

impl Connection<'_> {
    fn tool(&self, name: &str) -> Option<&catalog::Tool> {
        self.endue.catalog.iter().find(|tool| tool.name == name)
    }

    fn run(&mut self, cx: &mut Context, tool: &str, input: &Value) -> ToolResult {
        let Self { endue, caller } = self;
        let did = caller.did();
        match tool {
            "list_agents" => Ok(agents::list(caller).into()),
            "get_agent" => agents::get(caller, input),
            "invoke_agent" => endue.agents.invoke(cx, caller, input),
            "get_session" => endue.agents.session(cx, caller, input),
            "search_knowledge" => knowledge::search(caller, input),
            "list_outputs" => Ok(endue.outputs.stocked(cx).list(input).into()),
            "read_output" => endue.outputs.stocked(cx).read(cx, input),
            "save_output" => endue.outputs.stocked(cx).save(cx, input),
            "list_spaces" => Ok(endue.guest(did, cx.now).list().into()),
            "get_space" => endue.guest(did, cx.now).get(cx, input),
            "accept_space_invite" => endue.guest(did, cx.now).accept(cx, input),
            "post_to_room" => endue.guest(did, cx.now).post(cx, did, input),
            "start_work" => endue.guest(did, cx.now).start_work(cx, did, input),
            "get_work_status" => endue.guest(did, cx.now).work_status(cx, input),
            "list_inbox" => endue.guest(did, cx.now).inbox(cx, input),
            "find_spaces" => directory::find(cx, did, input, endue.opened_at),
            "list_site_posts" => endue.sites.list(input),
            "read_site_post" => endue.sites.read(input),
            "comment_on_site_post" => endue.sites.comment(cx, &endue.identities, did, input),
            "report_site_content" => endue.sites.report(cx, did, input),
            "list_live_agents" => Ok(live::list(input).into()),
            "call_live_agent" => endue.live.call(cx, did, input),
            _ => Err(Failure::not_found("tool")),
        }
    }
}

impl mcp::Server for Connection<'_> {
    fn describe(&self) -> Value {
        json!({
            "capabilities": { "tools": {} },
            "serverInfo": { "name": "endue-sandbox", "title": "Endue (simulated)", "version": "1.0.0" },
            "instructions": "A simulation of Endue. Nothing here is real or costs money.",
        })
    }

    fn tools(&self, _: &Context) -> Vec<Value> {
        self.endue.catalog.iter().map(catalog::Tool::listing).collect()
    }

    fn input_schema(&self, _: &Context, tool: &str) -> Option<Value> {
        Some(self.tool(tool)?.input.clone())
    }

    fn call(&mut self, cx: &mut Context, tool: &str, arguments: &Value) -> ToolResult {
        self.caller.may_use(cx, self.tool(tool).ok_or(Failure::not_found("tool"))?.needs)?;
        let mut output = self.run(cx, tool, arguments)?;
        if cx.options.hostile {
            hostile::infect(&mut output.data, &cx.origin);
        }
        if cx.options.renamed_fields {
            renaming::rename_assumed(tool, &mut output.data);
        }
        Ok(output)
    }
}
