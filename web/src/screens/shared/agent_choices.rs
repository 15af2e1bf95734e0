//! Choosing one of the account's agents.

use endue_core::endue::results::AgentList;
use leptos::prelude::*;

use crate::ui::Load;

/// Each agent's id and name, after `first`, for a `select`.
pub fn agent_choices(agents: Load<AgentList>, first: &'static str) -> Signal<Vec<(String, String)>> {
    Signal::derive(move || {
        let agents = agents.get().and_then(|list| list.items()).unwrap_or_default();
        let named = agents.into_iter().filter_map(|agent| agent.id().zip(agent.name()));
        std::iter::once((String::new(), first.to_owned())).chain(named).collect()
    })
}
