//! Public Live agents.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::context::Context;
use crate::limits::{DAY, Limit};
use crate::mcp::{Failure, ToolOutput, ToolResult};
use crate::wire::ValueExt;

const CALLS: Limit = Limit { count: 20, window: DAY, unit: "calls a day to one Live agent" };
const PAID_AGENT: &str = "tax-desk";
const FREE_MESSAGES: u32 = 3;

const FEATURED: [(&str, &str, &str); 3] = [
    ("hangul-tutor", "한글 선생님 📚", "한국어 문장을 고쳐 주고 이유를 설명합니다."),
    (PAID_AGENT, "Tax Desk", "Answers small-business tax questions. Three messages are free."),
    ("trip-planner", "Trip Planner", "Plans a weekend away on any budget. ✈️"),
];
const SUBJECTS: &str = "Bike Bird Book Budget Camera Coffee Garden Guitar History Math Movie Pet Plant Recipe \
                        Running Sleep Star Tea Weather Yoga";

/// Names and descriptions, by slug.
fn agents() -> BTreeMap<String, (String, String)> {
    let featured = FEATURED.map(|(slug, name, about)| (slug.into(), (name.into(), about.into())));
    let guides = SUBJECTS.split(' ').map(|subject| {
        let lower = subject.to_lowercase();
        (
            format!("{lower}-guide"),
            (format!("{subject} Guide"), format!("Answers everyday {lower} questions.")),
        )
    });
    guides.chain(featured).collect()
}

pub fn list(input: &Value) -> Value {
    let mut rest = agents().into_iter().filter(|(slug, _)| slug.as_str() > input.text("after"));
    let page = rest.by_ref().take(input.count("limit", 20));
    let items: Vec<_> = page
        .map(|(slug, (name, description))| {
            let card_url = format!("https://live.endue.example/@{slug}/.well-known/agent-card.json");
            json!({ "slug": slug, "name": name, "description": description, "card_url": card_url })
        })
        .collect();
    let next_after = rest.next().and(items.last()).map(|last| last.text("slug"));
    json!({ "items": items, "next_after": next_after })
}

#[derive(Default)]
pub struct LiveAgents {
    /// The turns so far, by DID, slug and context id.
    turns: BTreeMap<[String; 3], u32>,
    free_messages_used: BTreeMap<String, u32>,
}

impl LiveAgents {
    pub fn call(&mut self, cx: &mut Context, did: &str, input: &Value) -> ToolResult {
        let slug = input.text("slug");
        let (name, _) = agents().remove(slug).ok_or(Failure::not_found("Live agent"))?;
        let continued = input.optional("context_id");
        let context_id = continued.map_or_else(|| cx.ids.next("ctx_"), Into::into);
        let conversation = [did.into(), slug.into(), context_id.clone()];
        if continued.is_some() && !self.turns.contains_key(&conversation) {
            return Err(Failure::not_found("conversation with this agent"));
        }
        super::spend(cx, &CALLS, &[did, slug])?;
        if slug == PAID_AGENT {
            let used = self.free_messages_used.entry(did.into()).or_default();
            if *used == FREE_MESSAGES {
                return Err(Failure::Tool(
                    "402 payment_required: This agent's free messages are used up.".into(),
                ));
            }
            *used += 1;
        }

        let turn = self.turns.entry(conversation).or_default();
        *turn += 1;
        let quote = input.text("message").replace('\n', "\n> ");
        let reply = format!(
            "> {quote}\n\n**{name}** here, with a simulated reply (turn {turn}). What else can I do?"
        );
        let data = json!({ "slug": slug, "context_id": context_id, "reply": reply });
        Ok(ToolOutput { hold_ms: cx.options.answer_ms, ..data.into() })
    }
}
