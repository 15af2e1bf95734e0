//! Keeps the files that are written from the tool declarations current.
//! `UPDATE=1 cargo test -p endue-core --test generated` rewrites them.

#![cfg(test)]

use endue_core::endue::declaration::{Presence, ToolDocs};
use endue_core::endue::{Access, results, tools};
use endue_core::schema::typescript::{comment, type_of};
use endue_core::{Effect, Json};
use serde_json::Value;

const NOTICE: &str = "Written from the declarations in crates/core/src/endue. Do not edit.";

fn assert_current(path: &str, expected: &str) {
    let path = format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"));
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(&path, expected).unwrap();
    }
    assert!(
        std::fs::read_to_string(&path).unwrap() == expected,
        "{path} is stale: run this test with UPDATE=1"
    );
}

fn input_type(tool: &ToolDocs) -> String {
    let mut schema: Value = tool.spec.input_schema();
    for (field, text) in tool.spec.fields.iter().zip(tool.fields) {
        schema["properties"][field.name]["description"] = text.trim().into();
    }
    let body = type_of(&schema, 0).replace("Record<string, unknown>", "object");
    // Null means absent, so a result's nullable member can be passed straight back.
    let lines = body.lines().map(|line| match line.contains("?: ") {
        true => line.replace(';', " | null | undefined;"),
        false => line.into(),
    });
    format!(
        "{}export type {} = {};\n\n",
        comment(Some(tool.text), 0),
        tool.input,
        lines.collect::<Vec<_>>().join("\n")
    )
}

fn member_type(rust: &str) -> String {
    let rust = rust.replace(' ', "");
    match rust.strip_prefix("Vec<").and_then(|inner| inner.strip_suffix('>')) {
        Some(item) => member_type(item) + "[]",
        None => match rust.trim_end_matches("<J>") {
            // Endue may add a status at any time, so TypeScript takes any word.
            "String" | "RunStatus" | "WorkStatus" => "string",
            "bool" => "boolean",
            "u64" | "f64" => "number",
            "Value" => "unknown",
            view => view,
        }
        .into(),
    }
}

#[test]
fn typescript_types() {
    let mut text = format!("// {NOTICE}\n\n");
    text.extend(tools::DOCS.iter().map(input_type));
    for view in results::docs() {
        text += &format!("{}export interface {} {{\n", comment(Some(view.text), 0), view.name);
        for (presence, name, rust, meaning) in view.members {
            let caveat = if *presence == Presence::Assumed {
                " (Assumed: Endue does not document this name.)"
            } else {
                ""
            };
            let (mark, null) = if *presence == Presence::Always { ("", "") } else { ("?", " | null") };
            let member = member_type(rust);
            let null = if member == "unknown" { "" } else { null };
            text += &format!(
                "{}  {name}{mark}: {member}{null};\n",
                comment(Some(&format!("{meaning}{caveat}")), 1)
            );
        }
        text += "  /** Whatever else Endue sent. */\n  [other: string]: unknown;\n}\n\n";
    }
    text += "/** Each of Endue's tools, with its input and its result. */\nexport interface EndueTools {\n";
    for tool in tools::DOCS {
        text += &comment(Some(tool.text), 1);
        text += &format!("  {}: {{ input: {}; output: {} }};\n", tool.spec.name, tool.input, tool.output);
    }
    assert_current("js/client/endue-types.ts", &(text + "}\n"));
}

#[test]
fn table_of_tools() {
    let mut text = format!("# Endue's tools\n\n<!-- {NOTICE} -->\n\n");
    text += "The credential is the one that Endue's document asks for. The client sends a call whatever its credential, \
             and names the right one if Endue refuses.\n\n\
             | Tool | Credential | Sent again after a fault | Arguments | Does |\n| --- | --- | --- | --- | --- |\n";
    for ToolDocs { spec, text: does, .. } in tools::DOCS {
        let credential = match spec.access {
            Access::Key(scope) => format!("API key with `{scope}`, or OAuth"),
            Access::OAuth => "OAuth".into(),
            Access::Did => "DID".into(),
        };
        let repeat = match spec.effect {
            Effect::Read => "yes",
            Effect::Idempotent => "yes, with the same key",
            Effect::Write => "never",
        };
        let arguments = spec.fields.iter().map(|field| {
            let limit = field.schema::<Value>().any_field(&["maxLength", "maximum"]);
            let limit = limit.map(|limit| format!(" (≤ {limit})")).unwrap_or_default();
            format!("`{}{}`{limit}", field.name, if field.required { "" } else { "?" })
        });
        let arguments = arguments.collect::<Vec<_>>().join(", ");
        text += &format!("| `{}` | {credential} | {repeat} | {arguments} | {} |\n", spec.name, does.trim());
    }
    assert_current("docs/tools.md", &(text + "\nA string's limit is its length in code points.\n"));
}
