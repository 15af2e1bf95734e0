//! The simulated Exayard: its routes, its three ways in and its companies.

mod catalog;
mod company;
mod prompts;

use http::StatusCode;
use serde_json::{Value, json};

use crate::context::Context;
use crate::limits::{Limit, MINUTE};
use crate::mcp::{self, Failure, ToolResult};
use crate::oauth::{self, AuthServer};
use crate::wire::{self, Request, RequestExt, Response, ResponseExt, ValueExt};
use crate::{Reply, hostile};
use company::{Company, HARBOR, NORTHSIDE};

pub const SCOPES: &[&str] = &["read", "write"];
const REQUESTS: Limit = Limit { count: 600, window: MINUTE, unit: "requests a minute" };
const MAX_RESULT: usize = 60_000;

enum Caller {
    /// A key that works in its own company.
    Key {
        can_write: bool,
    },
    /// A key or a registered app's token that works in every company that installed the app.
    Installed,
    Oauth(Vec<String>),
}

pub struct Exayard {
    companies: [Company; 2],
}

impl Exayard {
    pub fn new() -> Self {
        Self { companies: Company::samples() }
    }

    pub fn serve(
        &mut self,
        cx: &mut Context,
        oauth: &AuthServer,
        request: &Request,
        message: &Value,
    ) -> Reply {
        let path = request.uri().path();
        if oauth::is_resource_metadata(path) {
            return oauth::resource_metadata(cx, "Exayard (simulated)", SCOPES).into();
        } else if path == "/.well-known/mcp.json" {
            let location = json!({ "url": format!("{}/mcp", cx.origin), "protocolVersion": mcp::REVISION });
            return wire::json(StatusCode::OK, &description().and(location)).into();
        } else if !mcp::is_addressed(request, message) {
            return problem(StatusCode::NOT_FOUND, "not_found", "There is no such route.").into();
        }

        let token = request.authorization("Bearer").unwrap_or_default();
        let Some(caller) = authenticate(cx, oauth, token) else {
            let refusal =
                problem(StatusCode::UNAUTHORIZED, "unauthenticated", "A valid bearer token is required.");
            return refusal.with("www-authenticate", oauth::challenge(cx, "Exayard MCP")).into();
        };
        let usage = cx.spend(&REQUESTS, token);
        let mut reply = if usage.allowed {
            let named = request.header("exayard-organization-id");
            mcp::serve(cx, &mut Connection { exayard: self, caller, named }, request, message)
        } else {
            let refusal = problem(StatusCode::TOO_MANY_REQUESTS, "rate_limited", &usage.refusal());
            refusal.with("retry-after", usage.reset).into()
        };
        if let Some(response) = &mut reply.response {
            response.set("ratelimit", format!("\"default\";r={};t={}", usage.remaining, usage.reset));
            response.set("ratelimit-policy", format!("\"default\";q={};w=60", REQUESTS.count));
        }
        reply
    }
}

fn authenticate(cx: &Context, oauth: &AuthServer, token: &str) -> Option<Caller> {
    match token {
        "exa_live_sandbox_read" => Some(Caller::Key { can_write: false }),
        "exa_live_sandbox_multi" | "exa_app_sandbox" => Some(Caller::Installed),
        _ if matches!(token, "exa_live_sandbox" | "ak_sandbox") || oauth::passes_as_key(cx, token) => {
            Some(Caller::Key { can_write: true })
        }
        _ => oauth.scopes(cx, token).map(Caller::Oauth),
    }
}

fn description() -> Value {
    json!({
        "capabilities": { "tools": {}, "prompts": {} },
        "serverInfo": { "name": "exayard-sandbox", "title": "Exayard (simulated)", "version": "1.0.0" },
    })
}

fn problem(status: StatusCode, code: &str, detail: &str) -> Response {
    let title = status.canonical_reason();
    let body = json!({ "title": title, "status": status.as_u16(), "detail": detail, "code": code, "request_id": "req_sandbox" });
    wire::content(status, "application/problem+json", body.to_string())
}

struct Connection<'a> {
    exayard: &'a mut Exayard,
    caller: Caller,
    /// The company that the header names.
    named: Option<&'a str>,
}

impl Connection<'_> {
    fn can_write_in(&self, company: Option<&str>) -> bool {
        match self.caller {
            Caller::Key { can_write } => can_write,
            Caller::Installed => company != Some(HARBOR),
            Caller::Oauth(_) => true,
        }
    }

    fn company_for<'a>(&'a self, arguments: &'a Value) -> Result<&'a str, Failure> {
        match (arguments.optional("organizationId").or(self.named), &self.caller) {
            (None, Caller::Installed) => {
                Err(Failure::invalid("Name a company with Exayard-Organization-Id or organizationId."))
            }
            (None | Some(NORTHSIDE), _) => Ok(NORTHSIDE),
            (Some(HARBOR), Caller::Installed | Caller::Oauth(_)) => Ok(HARBOR),
            (Some(_), _) => Err(Failure::forbidden("This credential does not work in that company.")),
        }
    }
}

impl mcp::Server for Connection<'_> {
    fn describe(&self) -> Value {
        description()
    }

    fn tools(&self, cx: &Context) -> Vec<Value> {
        let reachable = catalog::tools(cx).filter(|tool| tool.is_read() || self.can_write_in(self.named));
        reachable.map(|tool| tool.listing()).collect()
    }

    fn input_schema(&self, cx: &Context, tool: &str) -> Option<Value> {
        Some(catalog::find(cx, tool)?.input)
    }

    fn call(&mut self, cx: &mut Context, tool: &str, arguments: &Value) -> ToolResult {
        let is_read = catalog::find(cx, tool).is_some_and(|tool| tool.is_read());
        let scope = if is_read { "read" } else { "write" };
        if matches!(&self.caller, Caller::Oauth(scopes) if !scopes.iter().any(|held| held == scope)) {
            let refusal = problem(StatusCode::FORBIDDEN, "insufficient_scope", "The token lacks a scope.");
            return Err(refusal.with("www-authenticate", oauth::step_up_challenge(cx, scope)).into());
        }
        let id = self.company_for(arguments)?.to_owned();
        if !is_read && !self.can_write_in(Some(&id)) {
            return Err(Failure::Tool("403 insufficient_scope: This credential may only read here.".into()));
        }
        let company = self.exayard.companies.iter_mut().find(|company| company.id == id);
        let mut data = truncate(company.ok_or(Failure::not_found("company"))?.call(cx, tool, arguments)?);
        if cx.options.hostile {
            hostile::infect(&mut data, &cx.origin);
        }
        Ok(data.into())
    }

    fn other(&self, method: &str, params: &Value) -> Result<Value, Failure> {
        match method {
            "prompts/list" => Ok(prompts::list()),
            "prompts/get" => prompts::get(params),
            _ => Err(Failure::unknown_method(method)),
        }
    }
}

/// Keeps the items that fit in Exayard's budget for one result.
fn truncate(data: Value) -> Value {
    let length = |value: &Value| value.to_string().chars().count();
    if length(&data) <= MAX_RESULT {
        return data;
    }
    let hint = "The result was cut short. Ask for a smaller limit and follow next_cursor.";
    let mut used = 2 * hint.len();
    let fits = |item: &&Value| {
        used += length(item) + 1;
        used <= MAX_RESULT
    };
    json!({ "items": data.list("items").iter().take_while(fits).collect::<Vec<_>>(), "_truncated": true, "_hint": hint })
}
