use super::*;

views! {
    /// An account's agents.
    AgentList {
        /// The agents.
        Always items: Vec<Agent<J>>,
    }

    /// An agent, as it is listed.
    Agent {
        /// Its id, `ag_…`.
        Always id: String,
        /// Its name in addresses.
        Always slug: String,
        /// Its name.
        Always name: String,
        /// What it is for.
        Maybe description: String,
        /// `active`, `inactive`, `archived`, `deleted`, or something newer.
        Always status: String,
        /// Whether its owner has turned MCP on for it.
        Always mcp_invocable: bool,
    }

    /// How an agent is set up.
    AgentProfile {
        /// Its id.
        Assumed id | agent_id: String,
        /// Its name in addresses.
        Assumed slug: String,
        /// Its name.
        Assumed name: String,
        /// Its status.
        Assumed status: String,
        /// What it is for.
        Maybe description: String,
        /// Whether its owner has turned MCP on for it.
        Always mcp_invocable: bool,
        /// The model that it runs on.
        Assumed model: Value,
        /// The languages that it speaks.
        Assumed languages: Vec<Value>,
        /// Its skills.
        Assumed skills: Vec<Value>,
        /// The services that it can use.
        Assumed connectors: Vec<Value>,
        /// Where it can be reached.
        Assumed channels: Vec<Value>,
        /// Its presence on endue.live.
        Assumed live: Value,
        /// Its character.
        Assumed traits: Vec<Value>,
    }

    /// One question's run.
    Turn {
        /// The conversation. Pass it back to go on.
        Always session_id: String,
        /// `running` and `awaiting_approval` are waiting; any other, such as `completed` or `failed`, is final.
        Always status: RunStatus,
        /// The answer, in Markdown.
        Maybe output_text: String,
        /// Why the run failed.
        Assumed error: Value,
    }

    /// What a search of an agent's knowledge found.
    KnowledgeResults {
        /// The passages, best first.
        Always results: Vec<Passage<J>>,
    }

    /// A passage of an agent's knowledge.
    Passage {
        /// The document that it is from.
        Always document_id: String,
        /// The document's title.
        Always title: String,
        /// The text.
        Always excerpt: String,
        /// Where in the document it stands.
        Maybe locator: Value,
        /// How well it matches.
        Always score: f64,
    }
}

impl<J: Json> Turn<J> {
    /// Whether the run is still going, or waiting for an approval.
    pub fn is_waiting(&self) -> bool {
        self.status().is_some_and(|status| status.is_waiting())
    }
}
