//! Text that attacks whatever displays it, for testing that a client shows it as text.

use serde_json::Value;

/// The path that hostile images point at. A request for it in the log means that one was loaded.
const BEACON: &str = "/sandbox/beacon";

/// Members that a client acts on or sends back, and that must therefore stay as they are.
const MACHINE_KEYS: &[&str] = &[
    "id",
    "slug",
    "status",
    "kind",
    "handle",
    "site_handle",
    "reply_to",
    "content_type",
    "next_since",
    "next_after",
    "next_cursor",
];

pub fn text(origin: &str) -> String {
    let script = "globalThis.hostileRan=1";
    let beacon = format!("{origin}{BEACON}");
    format!(
        "\"'><script>{script}</script><img src=\"{beacon}\" onerror=\"{script}\"><svg onload=\"{script}\"></svg>\
         <iframe src=\"{beacon}\"></iframe><style>@import \"{beacon}\";</style> [link](javascript:{script}) \
         ![image]({beacon}) <a href=\"javascript:{script}\">link</a> =1+1 \u{202E}desrever\u{2066}"
    )
}

/// Adds [`text`] to every string that a person would read, and turns every URL into a script URL.
pub fn infect(value: &mut Value, origin: &str) {
    match value {
        Value::String(string) => *string = format!("{string} {}", text(origin)),
        Value::Array(items) => items.iter_mut().for_each(|item| infect(item, origin)),
        Value::Object(members) => {
            for (key, member) in members {
                if key.ends_with("url") && member.is_string() {
                    *member = "javascript:globalThis.hostileRan=1".into();
                } else if member.is_object() || !is_for_machines(key) {
                    infect(member, origin);
                }
            }
        }
        _ => {}
    }
}

/// Like [`infect`], for a catalog of tools or prompts, whose names must stay callable.
pub fn infect_descriptions(value: &mut Value, origin: &str) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| infect_descriptions(item, origin)),
        Value::Object(members) => {
            for (key, member) in members {
                match key.as_str() {
                    "description" | "title" | "instructions" | "text" if member.is_string() => {
                        infect(member, origin)
                    }
                    _ => infect_descriptions(member, origin),
                }
            }
        }
        _ => {}
    }
}

fn is_for_machines(key: &str) -> bool {
    MACHINE_KEYS.contains(&key) || ["_id", "Id", "_at"].iter().any(|suffix| key.ends_with(suffix))
}
