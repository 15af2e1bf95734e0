//! Comparing what a server sends with what is declared here. Findings name members, never values.

use serde_json::Value;

use super::declaration::{Presence, ResultDocs};
use super::{results, tools};
use crate::Json;

/// How an array from `tools/list` differs from the declared inputs. A tool that is not listed is
/// no difference, since a credential may hide it.
pub fn tools(listed: &Value) -> Vec<String> {
    let mut findings = Vec::new();
    for tool in listed.items() {
        let name = tool.text("name").unwrap_or_default();
        let Some(spec) = tools::named(&name) else {
            findings.push(format!("{name} is not declared"));
            continue;
        };
        compare(&name, &spec.input_schema(), &tool.field("inputSchema").unwrap_or_default(), &mut findings);
    }
    findings
}

fn compare(path: &str, ours: &Value, theirs: &Value, findings: &mut Vec<String>) {
    let (Some(our_members), Some(their_members)) = (ours.as_object(), theirs.as_object()) else {
        findings.extend((ours != theirs).then(|| format!("{path} is {theirs}, and is declared as {ours}")));
        return;
    };
    let is_prose = |name: &str| {
        !path.ends_with(".properties") && ["description", "title", "default", "$schema"].contains(&name)
    };
    let only_theirs = their_members.keys().filter(|name| !our_members.contains_key(*name) && !is_prose(name));
    for name in our_members.keys().chain(only_theirs) {
        let member = |side: &Value| side.get(name).cloned().unwrap_or_default();
        compare(&format!("{path}.{name}"), &member(ours), &member(theirs), findings);
    }
}

/// How a result of `tool` differs from its view.
pub fn result(tool: &str, result: &Value) -> Vec<String> {
    let mut findings = Vec::new();
    if let Some(view) =
        tools::DOCS.iter().find(|docs| docs.spec.name == tool).and_then(|docs| view_named(docs.output))
    {
        inspect(tool, view, result, &mut findings);
    }
    findings
}

fn view_named(rust_type: &str) -> Option<&'static ResultDocs> {
    results::docs().find(|view| rust_type.split(['<', '>', ' ']).any(|word| word == view.name))
}

fn inspect(path: &str, view: &ResultDocs, value: &Value, findings: &mut Vec<String>) {
    for (presence, name, rust_type, _) in view.members {
        let Some(member) = value.get(name).filter(|member| !member.is_null()) else {
            let is_expected = *presence == Presence::Always
                || (*presence == Presence::Assumed && value.get(name).is_none());
            findings.extend(is_expected.then(|| format!("{path}.{name} is missing")));
            continue;
        };
        let fits = match *rust_type {
            "Value" => true,
            "String" => member.is_string(),
            "bool" => member.is_boolean(),
            "u64" | "f64" => member.is_number(),
            list if list.starts_with("Vec") => member.is_array(),
            _ => member.is_object(),
        };
        let sample = if member.is_array() { member.get(0) } else { Some(member) };
        if !fits {
            findings.push(format!("{path}.{name} has another type ({:?})", member.kind()));
        } else if let Some((inner, sample)) = view_named(rust_type).zip(sample) {
            inspect(&format!("{path}.{name}"), inner, sample, findings);
        }
    }
    let names = value.as_object().into_iter().flat_map(|members| members.keys());
    let undeclared = names.filter(|name| !view.members.iter().any(|(_, known, ..)| known == name));
    findings.extend(undeclared.map(|name| format!("{path}.{name} is not declared")));
}
