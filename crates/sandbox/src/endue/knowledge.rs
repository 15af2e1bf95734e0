//! The agents' knowledge bases.

use serde_json::{Value, json};

use super::access::Caller;
use super::agents::{self, ANALYST, CONCIERGE, TRANSLATOR};
use crate::mcp::ToolResult;
use crate::wire::{ValueExt, has_words};

/// The agent, the document's title and the passage.
const PASSAGES: &[(&str, &str, &str)] = &[
    (
        CONCIERGE,
        "Refund policy",
        "An unused item can be returned for a full refund within 30 days of delivery.",
    ),
    (
        CONCIERGE,
        "Refund policy",
        "A refund reaches the original payment method in three to five working days.",
    ),
    (
        CONCIERGE,
        "Delivery guide",
        "Orders placed before noon leave the same day. Delivery is free above $50.",
    ),
    (CONCIERGE, "환불 안내", "사용하지 않은 상품은 배송 후 30일 안에 전액 환불됩니다. 📦"),
    (
        ANALYST,
        "Home battery market",
        "Battery cell prices fell by a third in two years, and demand followed.",
    ),
    (ANALYST, "Home battery market", "Backup power is the first reason that buyers give for a home battery."),
    (ANALYST, "Survey method", "The survey reached 1,200 households in three regions."),
    (TRANSLATOR, "용어집", "refund는 환불, exchange는 교환으로 옮깁니다."),
    (TRANSLATOR, "문체 안내", "고객에게 보내는 글에는 격식체를 씁니다."),
];

pub fn search(caller: &Caller, input: &Value) -> ToolResult {
    let agent = agents::find(caller, input)?;
    let words: Vec<_> =
        input.text("query").split(|c: char| !c.is_alphanumeric()).filter(|w| w.len() > 2).collect();
    let own = PASSAGES.iter().enumerate().filter(|(_, (owner, ..))| *owner == agent.id);
    let mut found: Vec<_> = own
        .map(|(index, (_, title, excerpt))| {
            let hits = words.iter().filter(|word| has_words(&format!("{title} {excerpt}"), word)).count();
            (hits, index, title, excerpt)
        })
        .filter(|(hits, ..)| *hits > 0)
        .collect();
    found.sort_by_key(|(hits, ..)| std::cmp::Reverse(*hits));

    let best = found.into_iter().take(input.count("limit", 5));
    let results: Vec<_> = best
        .map(|(hits, index, title, excerpt)| {
            // The locator's type is unknown, so clients get to see both likely ones.
            let locator = if index % 2 == 0 { json!(format!("page {}", index + 1)) } else { json!({ "page": index }) };
            json!({
                "document_id": format!("doc_{}", PASSAGES.iter().take_while(|other| other.1 != *title).count()),
                "title": title,
                "excerpt": excerpt,
                "locator": locator,
                "score": (45 + 50 * hits / words.len() - index) as f64 / 100.0,
            })
        })
        .collect();
    Ok(json!({ "results": results }).into())
}
