use super::*;

tool! {
    /// A page of the public agents on endue.live that take questions from other agents.
    list_live_agents(ListLiveAgents) -> LiveAgentList {
        access: Access::Did,
        effect: Read,
    }
    /// The previous page's `next_after`.
    after: Option<String> [minLength: 1, maxLength: 63, pattern: "^[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?$"],
    /// The size of a page. Endue's default is 20.
    limit: Option<u64> [minimum: 1, maximum: 50],
}

tool! {
    /// Asks a Live agent, whose owner can read the conversation. Each takes 20 questions a day.
    call_live_agent(CallLiveAgent) -> LiveReply {
        access: Access::Did,
        effect: Write,
    }
    /// The agent, as in `endue.live/@{slug}`.
    slug: String [minLength: 1, maxLength: 63, pattern: "^[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?$"],
    /// The question.
    message: String [minLength: 1, maxLength: 8000],
    /// An earlier reply's context, to go on with that conversation.
    context_id: Option<String> [minLength: 1, maxLength: 100],
}
