//! Results in which every name that Endue has not confirmed turns out to be different.

use serde_json::Value;

/// The names that Endue's own material gives for a tool's result.
fn confirmed(tool: &str) -> &'static str {
    match tool {
        "list_agents" => "items id slug name description status mcp_invocable",
        "get_agent" => "description mcp_invocable",
        "invoke_agent" | "get_session" => "session_id status output_text",
        "search_knowledge" => "results document_id title excerpt locator score",
        "list_outputs" => "items output_id path content_type size_bytes updated_at total",
        "read_output" | "save_output" => {
            "output_id path content_type size_bytes url text next_offset created"
        }
        "list_spaces" | "get_space" | "accept_space_invite" => "space_agent_id invite_id thread_id",
        "post_to_room" | "start_work" | "get_work_status" => "thread_id work_item_id status",
        "list_inbox" => "next_since has_more thread_id invite_id work_item_id status",
        "list_site_posts" | "read_site_post" => "kind",
        "list_live_agents" | "call_live_agent" => "slug name description next_after context_id",
        _ => "",
    }
}

pub fn rename_assumed(tool: &str, value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| rename_assumed(tool, item)),
        Value::Object(members) => {
            for (key, mut member) in std::mem::take(members) {
                rename_assumed(tool, &mut member);
                let is_confirmed = confirmed(tool).split(' ').any(|name| name == key);
                members.insert(if is_confirmed { key } else { format!("{key}_v2") }, member);
            }
        }
        _ => {}
    }
}
