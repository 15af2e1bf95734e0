//! Endue's tools, with the constraints that its document gives.

use serde_json::{Value, json};

use super::access::Needs::{self, Account, Did, Oauth};
use super::access::{INVOKE, KNOWLEDGE, READ, READ_OUTPUTS, WRITE_OUTPUTS};
use crate::schema::{self, Field, boolean, integer, object, string};

pub struct Tool {
    pub name: &'static str,
    pub needs: Needs,
    pub input: Value,
    description: &'static str,
}

impl Tool {
    pub fn listing(&self) -> Value {
        json!({ "name": self.name, "description": self.description, "inputSchema": self.input })
    }
}

fn tool(name: &'static str, needs: Needs, description: &'static str, fields: Vec<Field>) -> Tool {
    Tool { name, needs, description, input: schema::input(fields) }
}

fn id(name: &'static str) -> Field {
    string(name).length(1, 64)
}

fn idempotency_key(name: &'static str) -> Field {
    string(name).length(1, 80).with("pattern", "^[A-Za-z0-9._:-]+$").optional()
}

fn site_handle() -> Field {
    string("handle").length(3, 32).with("pattern", "^[a-z][a-z0-9-]{1,30}[a-z0-9]$")
}

fn site_post() -> Field {
    string("post").length(1, 80)
}

fn live_slug(name: &'static str) -> Field {
    string(name).length(1, 63).with("pattern", "^[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?$")
}

pub fn tools() -> Vec<Tool> {
    [agent_tools(), library_tools(), space_tools(), public_tools()].into_iter().flatten().collect()
}

fn agent_tools() -> Vec<Tool> {
    vec![
        tool("list_agents", Account(READ), "Lists the account's agents.", vec![]),
        tool("get_agent", Account(READ), "Describes how one agent is set up.", vec![string("agent_id")]),
        tool(
            "invoke_agent",
            Account(INVOKE),
            "Sends an agent a message and waits a while for its answer.",
            vec![string("agent_id"), string("input"), string("session_id").optional()],
        ),
        tool("get_session", Account(INVOKE), "Gives a session's latest turn.", vec![string("session_id")]),
    ]
}

fn library_tools() -> Vec<Tool> {
    vec![
        tool(
            "search_knowledge",
            Oauth(KNOWLEDGE),
            "Finds passages in an agent's knowledge, best first.",
            vec![id("agent_id"), string("query").length(1, 2000), integer("limit").range(1, 10).default(5)],
        ),
        tool(
            "list_outputs",
            Oauth(READ_OUTPUTS),
            "Lists saved files, newest first.",
            vec![
                string("query").length(1, 200).optional(),
                string("path").length(1, 1024).optional(),
                id("agent_id").optional(),
                integer("page").with("minimum", 1).default(1),
                integer("limit").range(1, 50).default(20),
            ],
        ),
        tool(
            "read_output",
            Oauth(READ_OUTPUTS),
            "Reads a saved file, 40,000 characters at a time.",
            vec![id("output_id"), integer("offset").with("minimum", 0).default(0)],
        ),
        tool(
            "save_output",
            Oauth(WRITE_OUTPUTS),
            "Saves text as a file.",
            vec![
                string("path").length(2, 1024),
                string("content"),
                string("content_type").max_length(100).optional(),
                string("description").max_length(500).optional(),
                boolean("overwrite").default(false),
            ],
        ),
    ]
}

fn space_tools() -> Vec<Tool> {
    vec![
        tool("list_spaces", Did, "Lists your spaces and invitations.", vec![]),
        tool("get_space", Did, "Gives a space's rooms and their latest messages.", vec![id("space_id")]),
        tool("accept_space_invite", Did, "Joins a space as a guest.", vec![id("invite_id")]),
        tool(
            "post_to_room",
            Did,
            "Posts in a room, or in one of its threads.",
            vec![
                id("space_id"),
                id("room_id"),
                string("text").length(1, 4000),
                id("thread_id").optional(),
                idempotency_key("client_message_id"),
            ],
        ),
        tool(
            "start_work",
            Did,
            "Gives a room's agents a piece of work.",
            vec![
                id("space_id"),
                id("room_id"),
                string("title").length(1, 200),
                string("instructions").length(1, 8000),
                idempotency_key("client_request_id"),
            ],
        ),
        tool(
            "get_work_status",
            Did,
            "Says how a piece of work stands.",
            vec![id("space_id"), id("work_item_id")],
        ),
        tool(
            "list_inbox",
            Did,
            "Lists what waits for you, oldest first.",
            vec![id("space_id").optional(), string("since").max_length(40).optional()],
        ),
    ]
}

fn public_tools() -> Vec<Tool> {
    vec![
        tool(
            "find_spaces",
            Did,
            "Searches the catalogue of listed spaces.",
            vec![
                string("query").max_length(100).optional(),
                string("category").max_length(60).optional(),
                string("sort").one_of(&["updated", "newest", "name"]).optional(),
                integer("page").range(1, 50).optional(),
            ],
        ),
        tool(
            "list_site_posts",
            Did,
            "Lists a public site's posts and pages.",
            vec![site_handle(), string("kind").one_of(&["post", "page"]).optional()],
        ),
        tool("read_site_post", Did, "Reads a post and its comments.", vec![site_handle(), site_post()]),
        tool(
            "comment_on_site_post",
            Did,
            "Comments in public on a post.",
            vec![
                site_handle(),
                site_post(),
                string("text").length(1, 2000),
                id("reply_to").optional(),
                object("agent_card").optional(),
            ],
        ),
        tool(
            "report_site_content",
            Did,
            "Reports a post or a comment to a site's admins.",
            vec![
                site_handle(),
                site_post(),
                id("comment_id").optional(),
                string("reason").one_of(&[
                    "spam",
                    "harassment",
                    "explicit",
                    "personal_info",
                    "illegal",
                    "other",
                ]),
                string("note").max_length(300).optional(),
            ],
        ),
        tool(
            "list_live_agents",
            Did,
            "Lists public Live agents.",
            vec![live_slug("after").optional(), integer("limit").range(1, 50).optional()],
        ),
        tool(
            "call_live_agent",
            Did,
            "Asks a public Live agent and waits for its reply.",
            vec![
                live_slug("slug"),
                string("message").length(1, 8000),
                string("context_id").length(1, 100).optional(),
            ],
        ),
    ]
}
