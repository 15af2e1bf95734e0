//! An answer's Markdown as a tree from which a page builds elements without parsing any HTML.
//!
//! A node is a string, or `{tag, children}` with `href` on a link and `start` on a numbered list. Raw HTML
//! stays text, and an image becomes a link, so that showing an answer runs nothing and fetches nothing.

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};
use serde_json::{Value, json};

/// Deeper elements give their text to the last one that fits.
const MAX_DEPTH: usize = 24;
/// An element costs about a kilobyte here, and the desk has 128 MB for all of its visitors.
const MAX_EVENTS: usize = 30_000;
/// Only a table whose rows leave out most of their cells, which the parser fills in, has more.
const MAX_EVENTS_PER_BYTE: usize = 3;
const LINK_SCHEMES: [&str; 3] = ["https://", "http://", "mailto:"];

/// Markdown that would make too large a tree stays text.
pub fn nodes(markdown: &str) -> Vec<Value> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH;
    let max_events = MAX_EVENTS.min(markdown.len().saturating_mul(MAX_EVENTS_PER_BYTE));
    if Parser::new_ext(markdown, options).nth(max_events).is_some() {
        return vec![json!({ "tag": "pre", "children": [markdown] })];
    }
    children(&mut Parser::new_ext(markdown, options), 0, "td")
}

/// Reads up to the end of the element that has just begun.
fn children(events: &mut Parser, depth: usize, cell: &'static str) -> Vec<Value> {
    let mut nodes = Vec::new();
    let mut flattened = 0;
    while let Some(event) = events.next() {
        match event {
            Event::Start(_) if depth == MAX_DEPTH => flattened += 1,
            Event::End(_) if flattened > 0 => flattened -= 1,
            Event::End(_) => break,
            Event::Start(tag) => {
                let inner = children(events, depth + 1, if tag == Tag::TableHead { "th" } else { "td" });
                nodes.push(element(&tag, inner, cell));
            }
            Event::Code(code) => nodes.push(json!({ "tag": "code", "children": [*code] })),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => nodes.push(json!(*text)),
            Event::SoftBreak | Event::HardBreak => nodes.push(json!({ "tag": "br", "children": [] })),
            Event::Rule => nodes.push(json!({ "tag": "hr", "children": [] })),
            _ => {}
        }
    }
    nodes
}

fn element(tag: &Tag, children: Vec<Value>, cell: &str) -> Value {
    let name = match tag {
        Tag::Link { link_type: LinkType::Email, dest_url, .. } => {
            return link(&format!("mailto:{dest_url}"), children);
        }
        Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => return link(dest_url, children),
        Tag::List(Some(start)) => return json!({ "tag": "ol", "start": start, "children": children }),
        Tag::Paragraph | Tag::HtmlBlock => "p",
        // The answer's headings sit below the page's own.
        Tag::Heading { .. } => "h3",
        Tag::BlockQuote(_) => "blockquote",
        Tag::CodeBlock(_) => "pre",
        Tag::List(None) => "ul",
        Tag::Item => "li",
        Tag::Table(_) => "table",
        Tag::TableHead | Tag::TableRow => "tr",
        Tag::TableCell => cell,
        Tag::Emphasis => "em",
        Tag::Strong => "strong",
        Tag::Strikethrough => "del",
        _ => "span",
    };
    json!({ "tag": name, "children": children })
}

fn link(url: &str, children: Vec<Value>) -> Value {
    if !LINK_SCHEMES.iter().any(|scheme| url.to_ascii_lowercase().starts_with(scheme)) {
        return json!({ "tag": "span", "children": children });
    }
    json!({ "tag": "a", "href": url, "children": if children.is_empty() { vec![url.into()] } else { children } })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::nodes;

    #[test]
    fn html_and_script_links_stay_text_and_images_become_links() {
        let children = json!([
            "<b onclick=x>",
            { "tag": "span", "children": ["a"] },
            { "tag": "a", "href": "https://x.example/i", "children": ["b"] },
        ]);
        let tree = nodes("<b onclick=x>[a](JavaScript:x)![b](https://x.example/i)");
        assert_eq!(tree, [json!({ "tag": "p", "children": children })]);
    }

    #[test]
    fn a_table_has_header_cells() {
        let row = |cell, text| json!({ "tag": "tr", "children": [{ "tag": cell, "children": [text] }] });
        assert_eq!(
            nodes("|a|\n|-|\n|b|"),
            [json!({ "tag": "table", "children": [row("th", "a"), row("td", "b")] })]
        );
    }

    #[test]
    fn markdown_that_would_make_a_huge_tree_stays_text() {
        let sparse_table = format!("{}\n{}\n{}", "|a".repeat(50), "|-".repeat(50), "b\n".repeat(50));
        for markdown in [sparse_table, "*a* ".repeat(25_000)] {
            assert_eq!(nodes(&markdown), [json!({ "tag": "pre", "children": [markdown] })]);
        }
        assert_eq!(nodes("a"), [json!({ "tag": "p", "children": ["a"] })]);
    }

    #[test]
    fn deep_nesting_is_flattened_and_keeps_its_text() {
        let tree = json!(nodes(&format!("{} deep\n\nafter", ">".repeat(10_000)))).to_string();
        assert_eq!(tree.matches("blockquote").count(), super::MAX_DEPTH);
        assert!(tree.contains("deep") && tree.ends_with(r#"{"children":["after"],"tag":"p"}]"#));
    }
}
