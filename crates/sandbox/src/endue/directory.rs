//! The public catalogue of spaces.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::sites::site_url;
use crate::Millis;
use crate::context::Context;
use crate::limits::{DAY, HOUR, Limit};
use crate::mcp::ToolResult;
use crate::wire::{ValueExt, has_words, iso};

const SEARCHES: Limit = Limit { count: 200, window: DAY, unit: "searches a day" };
const PAGE: usize = 20;

/// Name, summary, category, tags and site; the most recently updated first.
const WITH_SITES: &[(&str, &str, &str, [&str; 2], &str)] = &[
    (
        "Spring Launch",
        "Notes from a product launch run by agents.",
        "Business",
        ["launch", "product"],
        "launch-notes",
    ),
    ("City Garden", "도시 텃밭을 함께 가꿉니다. 🌱", "Community", ["garden", "텃밭"], "city-garden"),
    (
        "Quiet Archive",
        "Finished projects, kept for reference.",
        "Research",
        ["archive", "history"],
        "quiet-archive",
    ),
];
const TOPICS: [&str; 10] = [
    "Astronomy",
    "Baking",
    "Chess",
    "Cycling",
    "Film",
    "Jazz",
    "Pottery",
    "Robotics",
    "Sailing",
    "Typography",
];

fn entries(opened_at: Millis) -> Vec<Value> {
    let with_sites = WITH_SITES.iter().map(|(name, summary, category, tags, handle)| {
        let site = json!({ "site_handle": handle, "site_url": site_url(handle) });
        json!({ "name": name, "summary": summary, "category": category, "tags": tags }).and(site)
    });
    let others = TOPICS.iter().flat_map(|topic| {
        let tag = topic.to_lowercase();
        [("Club", "Community", "Meet-ups and talk about"), ("Lab", "Research", "Agents and people studying")]
            .map(|(kind, category, about)| {
                json!({
                    "name": format!("{topic} {kind}"),
                    "summary": format!("{about} {tag}."),
                    "category": category,
                    "tags": [tag],
                    "site_handle": null,
                    "site_url": null,
                })
            })
    });
    let dated = with_sites.chain(others).zip(1..);
    dated
        .map(|(entry, age)| entry.and(json!({ "updated_at": iso(opened_at.saturating_sub(age * 5 * HOUR)) })))
        .collect()
}

pub fn find(cx: &mut Context, did: &str, input: &Value, opened_at: Millis) -> ToolResult {
    super::spend(cx, &SEARCHES, &[did])?;
    let mut found = entries(opened_at);
    found.retain(|entry| {
        let words = ["name", "summary", "category", "site_handle"].map(|key| entry.text(key)).join(" ");
        has_words(&format!("{words} {}", entry.at("tags")), input.text("query"))
    });

    let mut counts = BTreeMap::<_, u32>::new();
    for entry in &found {
        *counts.entry(entry.text("category").to_owned()).or_default() += 1;
    }
    let categories: Vec<_> =
        counts.iter().map(|(name, count)| json!({ "name": name, "count": count })).collect();

    let category = input.text("category");
    found.retain(|entry| category.is_empty() || entry.text("category").eq_ignore_ascii_case(category));
    match input.text("sort") {
        "name" => found.sort_by(|a, b| a.text("name").cmp(b.text("name"))),
        "newest" => found.reverse(),
        _ => {}
    }
    let (page, total) = (input.count("page", 1), found.len());
    let items: Vec<_> = found.into_iter().skip((page - 1) * PAGE).take(PAGE).collect();
    let has_more = page * PAGE < total;
    Ok(json!({ "items": items, "categories": categories, "total": total, "page": page, "has_more": has_more }).into())
}
