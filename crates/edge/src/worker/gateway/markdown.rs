//! An answer's Markdown as a tree from which a page builds elements without parsing any HTML.
//!
//! A node is a string, or `{tag, children}` with `href` on a link and `start` on a numbered list. Raw HTML
//! stays text, and an image becomes a link, so that showing an answer runs nothing and fetches nothing.

use endue_markdown::Node;
use serde_json::{Value, json};

/// An element costs about a kilobyte here, and the gateway has 128 MB for all of its visitors.
const MAX_SIZE: usize = 30_000;

/// Markdown that would make too large a tree stays text.
pub fn nodes(markdown: &str) -> Vec<Value> {
    let mut size = 0;
    let within_limit = |block: endue_markdown::Block| {
        size += block.size;
        block.tree.filter(|_| size <= MAX_SIZE)
    };
    match endue_markdown::blocks(markdown, MAX_SIZE).map(within_limit).collect::<Option<Vec<_>>>() {
        Some(trees) => all_as_json(&trees),
        None => vec![element("pre", vec![markdown.into()])],
    }
}

fn all_as_json(nodes: &[Node]) -> Vec<Value> {
    nodes.iter().map(as_json).collect()
}

fn as_json(node: &Node) -> Value {
    let holding = |tag, text: &str| element(tag, vec![text.into()]);
    match node {
        Node::Text(text) => json!(text),
        Node::Task(mark) => json!(mark),
        Node::Code(code) => holding("code", code),
        Node::CodeBlock { code, .. } => holding("pre", code),
        Node::HtmlBlock(text) => holding("p", text),
        Node::SoftBreak | Node::HardBreak => element("br", Vec::new()),
        Node::Rule => element("hr", Vec::new()),
        Node::Link { address, label } => link(address, all_as_json(label)),
        Node::Image { address, description } => {
            link(address, (!description.is_empty()).then(|| json!(description)).into_iter().collect())
        }
        Node::Table { rows, .. } => {
            let row = |(number, cells): (usize, &Vec<Vec<Node>>)| {
                let tag = if number == 0 { "th" } else { "td" };
                element("tr", cells.iter().map(|cell| element(tag, all_as_json(cell))).collect())
            };
            element("table", rows.iter().enumerate().map(row).collect())
        }
        Node::NumberedList(start, items) => {
            json!({ "tag": "ol", "start": start, "children": all_as_json(items) })
        }
        // The answer's headings sit below the page's own.
        Node::Heading(_, title) => element("h3", all_as_json(title)),
        Node::Element(tag, children) => element(tag, all_as_json(children)),
    }
}

fn element(tag: &str, children: Vec<Value>) -> Value {
    Value::from_iter([("tag", Value::from(tag)), ("children", children.into())])
}

fn link(address: &str, label: Vec<Value>) -> Value {
    json!({ "tag": "a", "href": address, "children": if label.is_empty() { vec![address.into()] } else { label } })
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
        assert_eq!(tree.matches("blockquote").count(), endue_markdown::MAX_DEPTH);
        assert!(tree.contains("deep") && tree.ends_with(r#"{"children":["after"],"tag":"p"}]"#));
    }
}
