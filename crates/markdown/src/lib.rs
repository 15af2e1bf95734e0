//! Markdown that someone else wrote, as a tree that is safe to draw. The app and the gateway both use it.
//!
//! Raw HTML stays text, every address is http, https or mailto, and the tree's depth and size are bounded.
//! A front end only chooses the elements for each [`Node`].

#![warn(missing_docs)]

mod addresses;
mod builder;

use std::ops::Range;

pub use addresses::safe_link;
pub use pulldown_cmark::Alignment;
use pulldown_cmark::{Event, Options, Parser, TextMergeWithOffset};

/// Elements that are nested deeper are given as their text.
pub const MAX_DEPTH: usize = 24;
/// Only a table whose rows leave out most of their cells, which the parser fills in, has more.
const MAX_EVENTS_PER_BYTE: usize = 3;
/// An empty list item is one byte, and four events.
const SPARE_EVENTS: usize = 16;
const EXTENSIONS: Options =
    Options::ENABLE_TABLES.union(Options::ENABLE_STRIKETHROUGH).union(Options::ENABLE_TASKLISTS);

/// A part of a document.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Node {
    /// Text, which may look like HTML.
    Text(String),
    Code(String),
    CodeBlock {
        language: String,
        code: String,
    },
    /// A block of raw HTML, as text.
    HtmlBlock(String),
    /// The end of a line in the source, which a message means and a wrapped file does not.
    SoftBreak,
    HardBreak,
    Rule,
    /// The box at the start of an item in a task list, as text.
    Task(&'static str),
    Link {
        address: String,
        label: Vec<Node>,
    },
    /// Fetching it would tell its host that the text was read, so a front end does not do that unasked.
    Image {
        address: String,
        description: String,
    },
    /// The first row is the header. A row is a list of cells.
    Table {
        columns: Vec<Alignment>,
        rows: Vec<Vec<Vec<Node>>>,
    },
    /// A list whose first item has this number.
    NumberedList(u64, Vec<Node>),
    /// Its level, from 1 to 6.
    Heading(u8, Vec<Node>),
    /// An HTML element of this name that has no attributes. A link that is not safe becomes a `span`.
    Element(&'static str, Vec<Node>),
}

/// One of a document's outermost elements, such as a paragraph or a whole list.
pub struct Block {
    /// Where it stands in the document.
    pub source: Range<usize>,
    /// How many starts, ends and texts it has, which is a measure of its tree.
    pub size: usize,
    /// `None` if the tree would be too large, in which case the source is shown.
    pub tree: Option<Node>,
}

/// The blocks of a document. One that is larger than `max_size`, or far larger than its source, gets no tree.
pub fn blocks(markdown: &str, max_size: usize) -> impl Iterator<Item = Block> {
    let mut events = TextMergeWithOffset::new(Parser::new_ext(markdown, EXTENSIONS).into_offset_iter());
    std::iter::from_fn(move || {
        let (first, source) = events.next()?;
        let limit = max_size.min(source.len().saturating_mul(MAX_EVENTS_PER_BYTE) + SPARE_EVENTS);
        let (mut kept, mut size, mut open) = (Vec::new(), 0, 0_usize);
        for event in std::iter::once(first).chain(events.by_ref().map(|(event, _)| event)) {
            match event {
                Event::Start(_) => open += 1,
                Event::End(_) => open = open.saturating_sub(1),
                _ => {}
            }
            size += 1;
            kept.extend((size <= limit).then_some(event));
            if open == 0 {
                break;
            }
        }
        Some(Block { source, size, tree: (size <= limit).then(|| builder::tree(kept)).flatten() })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trees(markdown: &str) -> Vec<Option<Node>> {
        blocks(markdown, usize::MAX).map(|block| block.tree).collect()
    }

    #[test]
    fn a_bare_address_is_a_link_unless_it_is_inside_one() {
        let text = |text: &str| Node::Text(text.into());
        let link = |address: &str, label| Node::Link { address: address.into(), label: vec![text(label)] };
        let expected =
            vec![link("http://a.test", "http://a.test"), text(" "), link("http://b.test", "http://c.test")];
        assert_eq!(
            trees("http://a.test [http://c.test](http://b.test)"),
            [Some(Node::Element("p", expected))]
        );
    }

    #[test]
    fn only_the_block_that_would_swell_gets_no_tree() {
        let sparse_table = format!("{}\n{}\n{}", "|a".repeat(50), "|-".repeat(50), "b\n".repeat(50));
        let have_trees: Vec<_> =
            trees(&format!("-\n\n{sparse_table}\n---")).iter().map(Option::is_some).collect();
        assert_eq!(have_trees, [true, false, true]);
    }
}
