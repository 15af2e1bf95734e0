//! A strict, stateless MCP server at revision 2025-06-18, which both services speak.

use http::{Method, StatusCode, header};
use serde_json::{Value, json};

use crate::context::Context;
use crate::wire::{self, Request, RequestExt, Response, ResponseExt, ValueExt};
use crate::{Millis, Reply, hostile, schema};

pub const REVISION: &str = "2025-06-18";
const REVISIONS: [&str; 2] = [REVISION, "2025-03-26"];

/// Stands for `\u` in a result's text, since a Rust string cannot hold half of a surrogate pair.
/// It is a noncharacter, which Unicode reserves for such internal use.
pub const ESCAPE_MARK: char = '\u{FDD0}';

/// A service as one authenticated caller sees it.
pub trait Server {
    /// The `initialize` result, apart from the revision.
    fn describe(&self) -> Value;
    fn tools(&self, cx: &Context) -> Vec<Value>;
    fn input_schema(&self, cx: &Context, tool: &str) -> Option<Value>;
    fn call(&mut self, cx: &mut Context, tool: &str, arguments: &Value) -> ToolResult;

    fn other(&self, method: &str, _params: &Value) -> Result<Value, Failure> {
        Err(Failure::unknown_method(method))
    }
}

pub type ToolResult = Result<ToolOutput, Failure>;

#[derive(Default)]
pub struct ToolOutput {
    pub data: Value,
    /// A content block to follow the text.
    pub attachment: Option<Value>,
    pub hold_ms: Millis,
    /// Whether the data uses [`ESCAPE_MARK`].
    pub has_escapes: bool,
}

impl From<Value> for ToolOutput {
    fn from(data: Value) -> Self {
        Self { data, ..Self::default() }
    }
}

impl ToolOutput {
    pub fn into_result(self, text_only: bool) -> Value {
        let text = write_escapes(format!("{:#}", self.data), self.has_escapes);
        let content: Vec<_> = [text_block(&text)].into_iter().chain(self.attachment).collect();
        let result = json!({ "content": content });
        if text_only { result } else { result.and(json!({ "structuredContent": self.data })) }
    }
}

pub enum Failure {
    /// An `isError` result.
    Tool(String),
    Rpc(i32, String),
    Http(Box<Response>),
}

impl Failure {
    pub fn invalid(message: impl AsRef<str>) -> Self {
        Self::Tool(format!("400 invalid_request: {}", message.as_ref()))
    }

    pub fn forbidden(message: impl AsRef<str>) -> Self {
        Self::Tool(format!("403 forbidden: {}", message.as_ref()))
    }

    pub fn not_found(what: &str) -> Self {
        Self::Tool(format!("404 not_found: There is no such {what}."))
    }

    pub fn conflict(message: impl AsRef<str>) -> Self {
        Self::Tool(format!("409 conflict: {}", message.as_ref()))
    }

    pub fn invalid_params(message: impl AsRef<str>) -> Self {
        Self::Rpc(-32602, format!("Invalid params: {}", message.as_ref()))
    }

    pub fn unknown_method(method: &str) -> Self {
        Self::Rpc(-32601, format!("Method not found: {method}"))
    }
}

impl From<Response> for Failure {
    fn from(response: Response) -> Self {
        Self::Http(Box::new(response))
    }
}

/// Whether a request is meant for the MCP endpoint, wherever the caller believes that to be.
pub fn is_addressed(request: &Request, message: &Value) -> bool {
    request.uri().path() == "/mcp" || message.get("jsonrpc").is_some()
}

pub fn serve(cx: &mut Context, server: &mut impl Server, request: &Request, message: &Value) -> Reply {
    if let Some(refusal) = refuse_transport(request, message) {
        return refusal.into();
    }
    let (Some(method), Some(_)) = (message.optional("method"), message.get("id")) else {
        return wire::empty(StatusCode::ACCEPTED).into();
    };

    let params = message.at("params");
    let (mut hold_ms, mut has_escapes) = (0, false);
    let outcome = if method == "tools/call" {
        call(cx, server, params).map(|output| {
            (hold_ms, has_escapes) = (output.hold_ms, output.has_escapes);
            output.into_result(cx.options.text_only)
        })
    } else {
        answer(cx, server, method, params)
    };
    let body = match outcome {
        Ok(result) => success(message, result),
        Err(Failure::Tool(text)) if cx.options.hostile => {
            success(message, tool_error(&format!("{text} {}", hostile::text(&cx.origin))))
        }
        Err(Failure::Tool(text)) => success(message, tool_error(&text)),
        Err(Failure::Rpc(code, text)) => rpc_error(message.at("id"), code, &text),
        Err(Failure::Http(response)) => return (*response).into(),
    };
    let body = write_escapes(body.to_string(), has_escapes);
    let response = if cx.options.sse {
        wire::content(
            StatusCode::OK,
            "text/event-stream",
            format!(": open\n\nevent: message\ndata: {body}\n\n"),
        )
    } else {
        wire::content(StatusCode::OK, "application/json", body)
    };
    Reply { hold_ms, response: Some(response) }
}

fn refuse_transport(request: &Request, message: &Value) -> Option<Response> {
    let refuse = |status, code, text| Some(wire::json(status, &rpc_error(&Value::Null, code, text)));
    let has = |name, wanted| request.header(name).is_some_and(|value: &str| value.contains(wanted));
    let id_is_valid = message.get("id").is_none_or(|id| id.is_string() || id.is_i64());

    if request.method() != Method::POST {
        Some(wire::empty(StatusCode::METHOD_NOT_ALLOWED).with("allow", "POST"))
    } else if !has(header::CONTENT_TYPE, "application/json") {
        refuse(StatusCode::UNSUPPORTED_MEDIA_TYPE, -32000, "Content-Type must be application/json")
    } else if !has(header::ACCEPT, "application/json") || !has(header::ACCEPT, "text/event-stream") {
        refuse(StatusCode::NOT_ACCEPTABLE, -32000, "Accept must list application/json and text/event-stream")
    } else if request.header("mcp-protocol-version").is_some_and(|revision| !REVISIONS.contains(&revision)) {
        refuse(StatusCode::BAD_REQUEST, -32000, "Unsupported protocol version")
    } else if message.is_null() {
        refuse(StatusCode::BAD_REQUEST, -32700, "Parse error")
    } else if message.text("jsonrpc") != "2.0" || !id_is_valid {
        refuse(StatusCode::BAD_REQUEST, -32600, "Invalid request")
    } else {
        None
    }
}

fn answer(cx: &Context, server: &impl Server, method: &str, params: &Value) -> Result<Value, Failure> {
    let mut result = match method {
        "initialize" => {
            let offered = params.optional("protocolVersion");
            if offered.is_none()
                || !params.at("capabilities").is_object()
                || !params.at("clientInfo").is_object()
            {
                return Err(Failure::invalid_params(
                    "protocolVersion, capabilities and clientInfo are required",
                ));
            }
            let agreed = offered.filter(|offered| REVISIONS.contains(offered)).unwrap_or(REVISION);
            server.describe().and(json!({ "protocolVersion": agreed }))
        }
        "ping" => json!({}),
        "tools/list" => json!({ "tools": server.tools(cx) }),
        _ => server.other(method, params)?,
    };
    if cx.options.hostile {
        hostile::infect_descriptions(&mut result, &cx.origin);
    }
    Ok(result)
}

fn call(cx: &mut Context, server: &mut impl Server, params: &Value) -> ToolResult {
    let tool = params.text("name");
    let input =
        server.input_schema(cx, tool).ok_or(Failure::invalid_params(format!("unknown tool {tool}")))?;
    let none = json!({});
    let arguments = params.get("arguments").unwrap_or(&none);
    schema::check(&input, arguments).map_err(Failure::invalid_params)?;
    server.call(cx, tool, arguments)
}

pub fn success(request: &Value, result: Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": request.at("id"), "result": result })
}

pub fn tool_error(text: &str) -> Value {
    json!({ "content": [text_block(text)], "isError": true })
}

pub fn text_block(text: &str) -> Value {
    json!({ "type": "text", "text": text })
}

fn rpc_error(id: &Value, code: i32, message: &str) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } })
}

fn write_escapes(json: String, has_escapes: bool) -> String {
    if has_escapes { json.replace(ESCAPE_MARK, "\\u") } else { json }
}
