//! From 2026-07-28 on, headers repeat parts of a request, so that proxies need not read its body.

use crate::Json;
use crate::http::{is_header_name, is_header_value};
use crate::json::{Bytes, Kind};

const ANNOTATION: &str = "x-mcp-header";
const MAX_DEPTH: usize = 64;

/// `Mcp-Method`, and `Mcp-Name` for the methods that name something.
pub(super) fn standard_headers<J: Json>(method: &str, params: &J) -> Vec<(String, String)> {
    let name = match method {
        "tools/call" | "prompts/get" => params.text("name"),
        "resources/read" => params.text("uri"),
        _ => None,
    };
    let mut headers = vec![("mcp-method".into(), encode::<J>(method))];
    headers.extend(name.map(|name| ("mcp-name".into(), encode::<J>(&name))));
    headers
}

/// The `Mcp-Param-*` headers for a tool's arguments, by the tool's [`plan`].
pub(super) fn parameter_headers<J: Json>(plan: &J, arguments: &J) -> Vec<(String, String)> {
    let header = |name: J| {
        let value = plan.entry(&name)?.items().try_fold(arguments.clone(), |value, key| value.entry(&key))?;
        let name = name.to_text().filter(|name| is_header_name(name) && value.kind() != Kind::Null)?;
        Some((format!("mcp-param-{name}"), encode::<J>(&value.to_plain_text())))
    };
    plan.keys().items().filter_map(header).collect()
}

/// Each header that a tool's input schema asks for, with the path of its argument. `None` if an
/// annotation breaks the rules, which disqualifies the tool.
pub(super) fn plan<J: Json>(schema: &J) -> Option<J> {
    let mut plan = J::object();
    if schema.stringify()?.contains(ANNOTATION) {
        collect(schema, Some(&[]), 0, &mut plan)?;
    }
    Some(plan)
}

/// `path` is `None` once the walk has taken any step other than into `properties`.
fn collect<J: Json>(schema: &J, path: Option<&[J]>, depth: usize, plan: &mut J) -> Option<()> {
    if depth > MAX_DEPTH {
        return None;
    }
    if let Some(annotation) = schema.field(ANNOTATION) {
        let name = J::string(&annotation.to_text().filter(|name| is_header_name(name))?.to_ascii_lowercase());
        let is_primitive = matches!(schema.text("type")?.as_str(), "string" | "integer" | "boolean");
        if !is_primitive || plan.entry(&name).is_some() {
            return None;
        }
        let mut steps = J::array();
        path?.iter().for_each(|step| steps.push(step.clone()));
        plan.insert(&name, steps);
    }
    for branch in schema.items() {
        collect(&branch, None, depth + 1, plan)?;
    }
    for keyword in schema.keys().items() {
        let Some(inner) = schema.entry(&keyword) else { continue };
        match keyword.to_plain_text().as_str() {
            "default" | "examples" | "const" | "enum" => {}
            "properties" => {
                for name in inner.keys().items() {
                    let deeper = path.map(|path| [path, std::slice::from_ref(&name)].concat());
                    collect(&inner.entry(&name)?, deeper.as_deref(), depth + 1, plan)?;
                }
            }
            _ => collect(&inner, None, depth + 1, plan)?,
        }
    }
    Some(())
}

fn encode<J: Json>(value: &str) -> String {
    let looks_encoded = value.starts_with("=?base64?") && value.ends_with("?=");
    if is_header_value(value) && value.trim_ascii() == value && !looks_encoded {
        value.into()
    } else {
        format!("=?base64?{}?=", J::Bytes::copy_of(value.as_bytes()).to_base64())
    }
}
