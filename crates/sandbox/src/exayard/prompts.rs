//! Exayard's four playbooks. Their real names are unknown.

use serde_json::{Value, json};

use crate::mcp::{Failure, text_block};
use crate::wire::ValueExt;

/// Name, description, and the tools to use in order.
const PLAYBOOKS: [(&str, &str, &str); 4] = [
    ("run_takeoff", "Measure a project from its plans.", "list_pages, propose_analysis, get_takeoff_summary"),
    ("price_estimate", "Price a finished takeoff.", "get_takeoff_summary, search_products"),
    ("compare_quotes", "Choose between vendors.", "get_project, level_quotes"),
    ("prepare_bid", "Turn an estimate into a bid.", "get_takeoff_summary, export_document"),
];

pub fn list() -> Value {
    let arguments = json!([{ "name": "projectId", "description": "From list_projects.", "required": true }]);
    let prompts = PLAYBOOKS
        .map(|(name, about, _)| json!({ "name": name, "description": about, "arguments": arguments }));
    json!({ "prompts": prompts })
}

pub fn get(params: &Value) -> Result<Value, Failure> {
    let playbook = PLAYBOOKS.iter().find(|(name, ..)| *name == params.text("name"));
    let (_, description, tools) = playbook.ok_or(Failure::invalid_params("unknown prompt"))?;
    let project = params.at("arguments").optional("projectId");
    let project = project.ok_or(Failure::invalid_params("projectId is required"))?;
    let text = format!("{description} For project {project}, call in order: {tools}.");
    Ok(json!({ "description": description, "messages": [{ "role": "user", "content": text_block(&text) }] }))
}
