//! An agent's answer, as the gateway turns it into the tree that `<endue-chat>` builds.
#![no_main]

// The edge crate links only as wasm, and this file needs nothing else of it.
#[path = "../../crates/edge/src/worker/gateway/markdown.rs"]
mod markdown;

use serde_json::Value;

const HARMLESS: &str = "p h3 blockquote pre code ul ol li table tr th td em strong del span br hr a";

fn assert_harmless(node: &Value, depth: usize) {
    let Some(tag) = node["tag"].as_str() else { return assert!(node.is_string()) };
    assert!(HARMLESS.split(' ').any(|known| known == tag) && depth < 30);
    if let Some(href) = node["href"].as_str().map(str::to_ascii_lowercase) {
        assert!(["http://", "https://", "mailto:"].iter().any(|scheme| href.starts_with(scheme)));
    }
    node["children"].as_array().unwrap().iter().for_each(|child| assert_harmless(child, depth + 1));
}

libfuzzer_sys::fuzz_target!(|text: &str| markdown::nodes(text)
    .iter()
    .for_each(|node| assert_harmless(node, 0)));
