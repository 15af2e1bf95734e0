use super::*;

tool! {
    /// The account's agents. A key that is bound to one agent sees only that one.
    list_agents(ListAgents) -> AgentList {
        access: Access::Key("agents:read"),
        effect: Read,
    }
}

tool! {
    /// How an agent is set up, without its prompts, memory or accounts.
    get_agent(GetAgent) -> AgentProfile {
        access: Access::Key("agents:read"),
        effect: Read,
    }
    /// The agent.
    agent_id: String,
}

tool! {
    /// Starts a run, which its owner pays for, and waits about 50 s for the answer.
    invoke_agent(InvokeAgent) -> Turn {
        access: Access::Key("mcp:invoke"),
        effect: Write,
    }
    /// The agent. Its owner must have turned MCP on for it.
    agent_id: String,
    /// What to ask.
    input: String,
    /// An earlier turn's session, to go on with that conversation.
    session_id: Option<String>,
}

tool! {
    /// The latest turn of a session. Earlier turns cannot be read.
    get_session(GetSession) -> Turn {
        access: Access::Key("mcp:invoke"),
        effect: Read,
    }
    /// The session that a run reported.
    session_id: String,
}

tool! {
    /// The passages of an agent's knowledge that best match a query.
    search_knowledge(SearchKnowledge) -> KnowledgeResults {
        access: Access::OAuth,
        effect: Read,
    }
    /// The agent whose knowledge is searched.
    agent_id: String [minLength: 1, maxLength: 64],
    /// Ordinary words.
    query: String [minLength: 1, maxLength: 2000],
    /// The most passages to return. Endue's default is 5.
    limit: Option<u64> [minimum: 1, maximum: 10],
}
