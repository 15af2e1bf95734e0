//! How an agent is set up.

use endue_core::endue::{links, results::AgentProfile};
use leptos::prelude::*;
use serde_json::Value;

use crate::ui::{self, Tone, text, viewers};

pub fn profile(agent_id: &str, profile: &AgentProfile) -> AnyView {
    let name = profile.name().unwrap_or_else(|| agent_id.into());
    let closed = (profile.mcp_invocable() == Some(false)).then(|| {
        let how = "This agent cannot be asked from here yet. Its owner can turn that on in Endue, under \
             Studio › MCP.";
        ui::notice(Tone::Warning, how, ui::external_link("Open in Studio", &links::studio(agent_id)))
    });
    let label = |value: Option<Value>| value.map(|value| ui::name(&text::label_of(&value)));
    let labels = |values: Option<Vec<Value>>| {
        let values = values.filter(|values| !values.is_empty())?;
        Some(
            values
                .iter()
                .map(|value| ui::badge(Tone::Neutral, &text::label_of(value)))
                .collect_view()
                .into_any(),
        )
    };
    let facts = vec![
        ("Model", label(profile.model())),
        ("Languages", labels(profile.languages())),
        ("Skills", labels(profile.skills())),
        ("Connectors", labels(profile.connectors())),
        ("Channels", labels(profile.channels())),
        ("Traits", labels(profile.traits())),
        ("Live", label(profile.live())),
    ];
    let nothing_known = facts.iter().all(|(_, value)| value.is_none());
    view! {
        <div class="profile">
            <div class="row">
                {ui::avatar(&name)} <h2>{ui::name(&name)}</h2>
                {profile.status().map(|status| ui::status_badge(&status))}
            </div>
            {profile.description().map(|description| view! { <p>{description}</p> })}
            {closed}
            {ui::facts(facts)}
            {viewers::details("The whole profile", &profile.0, nothing_known)}
        </div>
    }
    .into_any()
}
