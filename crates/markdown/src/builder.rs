//! From the parser's events for one block to its tree.

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Tag};

use crate::addresses::{around_address, safe_link};
use crate::{MAX_DEPTH, Node};

pub fn tree(events: Vec<Event>) -> Option<Node> {
    Builder { events: events.into_iter() }.children(0, Within::Text).pop()
}

struct Builder<'a> {
    events: std::vec::IntoIter<Event<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Within {
    Text,
    /// A link cannot hold another.
    Link,
}

impl Builder<'_> {
    /// Everything up to the end of the element that is open.
    fn children(&mut self, depth: usize, within: Within) -> Vec<Node> {
        let mut children = Vec::new();
        while let Some(event) = self.events.next() {
            match event {
                Event::End(_) => break,
                Event::Start(_) if depth >= MAX_DEPTH => children.push(Node::Text(self.text())),
                Event::Start(tag) => children.push(self.element(tag, depth + 1, within)),
                Event::Text(text) if within == Within::Text => push_with_links(&mut children, &text),
                Event::Code(code) => children.push(Node::Code(code.into_string())),
                Event::SoftBreak => children.push(Node::SoftBreak),
                Event::HardBreak => children.push(Node::HardBreak),
                Event::Rule => children.push(Node::Rule),
                Event::TaskListMarker(is_done) => {
                    children.push(Node::Task(if is_done { "☑ " } else { "☐ " }))
                }
                other => children.push(Node::Text(text_of(&other).into())),
            }
        }
        children
    }

    /// The same, as plain text.
    fn text(&mut self) -> String {
        let (mut text, mut open) = (String::new(), 1);
        while let Some(event) = (open > 0).then(|| self.events.next()).flatten() {
            match event {
                Event::Start(_) => open += 1,
                Event::End(_) => open -= 1,
                other => text.push_str(text_of(&other)),
            }
        }
        text
    }

    /// What `read` makes of each element up to the end of the one that is open.
    fn each<T>(&mut self, read: &dyn Fn(&mut Self) -> T) -> Vec<T> {
        std::iter::from_fn(|| matches!(self.events.next()?, Event::Start(_)).then(|| read(self))).collect()
    }

    fn element(&mut self, tag: Tag, depth: usize, within: Within) -> Node {
        let name = match tag {
            Tag::CodeBlock(kind) => {
                let info = if let CodeBlockKind::Fenced(info) = &kind { info } else { "" };
                let language = info.split_whitespace().next().unwrap_or_default().into();
                return Node::CodeBlock { language, code: self.text() };
            }
            Tag::HtmlBlock => return Node::HtmlBlock(self.text()),
            Tag::Image { dest_url, .. } => {
                return match (safe_link(&dest_url), self.text()) {
                    (Some(address), description) => Node::Image { address: address.into(), description },
                    (None, description) => Node::Text(description),
                };
            }
            Tag::Link { link_type, dest_url, .. } => {
                let address = [if link_type == LinkType::Email { "mailto:" } else { "" }, &dest_url].concat();
                let label = self.children(depth, Within::Link);
                return if safe_link(&address).is_some() {
                    Node::Link { address, label }
                } else {
                    Node::Element("span", label)
                };
            }
            Tag::Table(columns) => {
                let rows = self.each(&|row| row.each(&|cell| cell.children(depth + 2, within)));
                return Node::Table { columns, rows };
            }
            Tag::List(Some(start)) => return Node::NumberedList(start, self.children(depth, within)),
            Tag::Heading { level, .. } => return Node::Heading(level as u8, self.children(depth, within)),
            Tag::Paragraph => "p",
            Tag::BlockQuote(_) => "blockquote",
            Tag::List(None) => "ul",
            Tag::Item => "li",
            Tag::Emphasis => "em",
            Tag::Strong => "strong",
            Tag::Strikethrough => "del",
            _ => "span",
        };
        Node::Element(name, self.children(depth, within))
    }
}

fn text_of<'a>(event: &'a Event) -> &'a str {
    match event {
        Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => text,
        Event::SoftBreak | Event::HardBreak => " ",
        _ => "",
    }
}

fn push_with_links(nodes: &mut Vec<Node>, mut text: &str) {
    let unless_empty = |text: &str| (!text.is_empty()).then(|| Node::Text(text.into()));
    while let Some((before, address, rest)) = around_address(text) {
        nodes.extend(unless_empty(before));
        nodes.push(Node::Link { address: address.into(), label: vec![Node::Text(address.into())] });
        text = rest;
    }
    nodes.extend(unless_empty(text));
}
