//! TypeScript types from JSON Schemas. What a type cannot say becomes `unknown`.

use std::collections::BTreeSet;

use serde_json::Value;

use super::resolve;
use crate::Json;

const MAX_DEPTH: usize = 12;
/// Bounds the text that references to references can grow into.
const MAX_REFERENCES: u32 = 2_000;

/// The type of the values that fit `schema`, indented to stand `level` levels deep.
pub fn type_of(schema: &Value, level: usize) -> String {
    Writer { root: schema, open: Vec::new(), references: 0 }.write(schema, level)
}

/// A doc comment on a line of its own, or nothing.
pub fn comment(text: Option<&str>, level: usize) -> String {
    let words = text.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    if words.is_empty() {
        return words;
    }
    format!("{}/** {} */\n", "  ".repeat(level), words.replace("*/", "*\\/"))
}

/// A property's name, quoted if it has to be.
pub fn property(name: &str) -> String {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if is_plain && name.starts_with(|c: char| !c.is_ascii_digit()) {
        name.into()
    } else {
        Value::from(name).to_string()
    }
}

/// A module that exports `Tools`: the input and output of each tool in a `tools/list` array.
pub fn catalog(tools: &Value) -> String {
    let mut text = String::from(
        "// Written by `npx endue-client types`. Run it again when the server's tools change.\n\n",
    );
    text.push_str("export interface Tools {\n");
    for tool in tools.items() {
        let Some(name) = tool.text("name") else { continue };
        let side = |name| tool.field(name).map_or("unknown".into(), |schema| type_of(&schema, 2));
        text += &comment(tool.text("description").as_deref(), 1);
        text += &format!(
            "  {}: {{\n    input: {};\n    output: {};\n  }};\n",
            property(&name),
            side("inputSchema"),
            side("outputSchema")
        );
    }
    text + "}\n"
}

struct Writer<'a> {
    root: &'a Value,
    /// The references being expanded. One that comes again is a recursion.
    open: Vec<String>,
    references: u32,
}

impl Writer<'_> {
    fn write(&mut self, schema: &Value, level: usize) -> String {
        if schema == false {
            return "never".into();
        }
        if level > MAX_DEPTH {
            return "unknown".into();
        }
        let mut parts = Vec::new();
        parts.extend(schema.text("$ref").map(|reference| self.reference(reference, level)));
        parts.extend(self.own_type(schema, level));
        for alternatives in ["anyOf", "oneOf"].into_iter().filter_map(|keyword| schema.field(keyword)) {
            parts.push(union(alternatives.items().map(|inner| self.write(&inner, level)).collect()));
        }
        parts.extend(
            schema.field("allOf").iter().flat_map(Json::items).map(|inner| self.write(&inner, level)),
        );
        parts.retain(|part| part != "unknown");
        match parts.as_slice() {
            [] => "unknown".into(),
            [only] => only.clone(),
            _ => format!("({})", parts.join(") & (")),
        }
    }

    fn reference(&mut self, reference: String, level: usize) -> String {
        self.references += 1;
        let may_expand = !self.open.contains(&reference) && self.open.len() < MAX_DEPTH;
        let Some(target) =
            resolve(self.root, &reference).filter(|_| may_expand && self.references < MAX_REFERENCES)
        else {
            return "unknown".into();
        };
        self.open.push(reference);
        let text = self.write(&target, level);
        self.open.pop();
        text
    }

    fn own_type(&mut self, schema: &Value, level: usize) -> Option<String> {
        if let Some(literal) = schema.get("const") {
            return Some(literal.to_string());
        }
        if let Some(literals) = schema.field("enum") {
            return Some(union(literals.items().map(|literal| literal.to_string()).collect()));
        }
        let implied = || schema.any_field(&["properties", "required"]).map(|_| "object".into());
        let names = match schema.field("type").or_else(implied)? {
            Value::Array(names) => names,
            name => vec![name],
        };
        let names: BTreeSet<_> = names.iter().map(|name| name.as_str().unwrap_or_default()).collect();
        let types = names.into_iter().map(|name| match name {
            "integer" => "number".into(),
            "array" => self.array(schema, level),
            "object" => self.object(schema, level),
            name @ ("string" | "number" | "boolean" | "null") => name.into(),
            _ => "unknown".into(),
        });
        Some(union(types.collect()))
    }

    fn array(&mut self, schema: &Value, level: usize) -> String {
        let items =
            schema.field("items").filter(|items| items.is_object() && schema.get("prefixItems").is_none());
        format!("Array<{}>", items.map_or("unknown".into(), |items| self.write(&items, level)))
    }

    fn object(&mut self, schema: &Value, level: usize) -> String {
        let required: Vec<String> =
            schema.field("required").iter().flat_map(Json::items).map(|n| n.to_plain_text()).collect();
        let mut properties = schema.get("properties").and_then(Value::as_object).cloned().unwrap_or_default();
        for name in &required {
            properties.entry(name).or_insert(Value::Bool(true));
        }
        let others = schema.get("additionalProperties");
        if properties.is_empty() {
            return format!(
                "Record<string, {}>",
                others.map_or("unknown".into(), |inner| self.write(inner, level))
            );
        }
        let indent = "  ".repeat(level);
        let mut text = String::from("{\n");
        for (name, inner) in &properties {
            let mark = if required.contains(name) { "" } else { "?" };
            text += &comment(inner.text("description").as_deref(), level + 1);
            text += &format!("{indent}  {}{mark}: {};\n", property(name), self.write(inner, level + 1));
        }
        // Left unsaid, other members are usually misspellings, which the compiler should catch.
        if others.is_some_and(|others| others != false) {
            text += &format!("{indent}  [other: string]: unknown;\n");
        }
        text + &indent + "}"
    }
}

fn union(mut types: Vec<String>) -> String {
    types.dedup();
    if types.is_empty() { "never".into() } else { types.join(" | ") }
}
