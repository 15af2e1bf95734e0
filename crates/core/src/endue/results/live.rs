use super::*;

views! {
    /// A page of Live agents.
    LiveAgentList {
        /// The agents on this page.
        Assumed items | agents: Vec<LiveAgent<J>>,
        /// The `after` of the next page, if there is one.
        Maybe next_after: String,
    }

    /// A public agent on endue.live.
    LiveAgent {
        /// Its name in addresses.
        Always slug: String,
        /// Its name.
        Always name: String,
        /// What it is for.
        Maybe description: String,
        /// The address of its A2A card.
        Assumed card_url: String,
    }

    /// A Live agent's answer.
    LiveReply {
        /// The conversation. Pass it back to go on.
        Always context_id: String,
        /// What the agent said.
        Assumed reply | output_text | text: String,
    }
}
