//! What the command line's subcommands need beyond the library.

#![cfg_attr(target_arch = "wasm32", no_main)]

use endue_core::Json;
use endue_core::endue::audit;
use endue_core::schema::typescript;
use endue_fetch::JsJson;
use wasm_bindgen::prelude::*;

/// A TypeScript module for an array of tools.
#[wasm_bindgen(js_name = typesOf)]
pub fn types_of(tools: JsValue) -> String {
    typescript::catalog(&JsJson(tools).convert())
}

/// How an array of Endue's tools differs from the declarations.
#[wasm_bindgen(js_name = auditTools)]
pub fn audit_tools(tools: JsValue) -> Vec<String> {
    audit::tools(&JsJson(tools).convert())
}

/// How a tool's result differs from its declaration.
#[wasm_bindgen(js_name = auditResult)]
pub fn audit_result(tool: &str, result: JsValue) -> Vec<String> {
    audit::result(tool, &JsJson(result).convert())
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {}
