//! Markdown, built element by element from the safe tree. Nothing is fetched unasked.

use endue_markdown::{Alignment, Node};
use leptos::html::{self, ElementChild};
use leptos::prelude::*;

use super::{snippet, source};
use crate::ui::{self, text};

/// A page ends at the first block boundary past this much source.
const PAGE_BYTES: usize = 24_000;
/// One block that is longer than this, such as a huge table, is paged as source.
const MAX_BLOCK_BYTES: usize = 100_000;

/// A message, in which a typed line break is meant.
pub fn markdown(content: &str) -> AnyView {
    render(content, LineEnds::Kept)
}

/// A file, whose lines may be wrapped at some width.
pub fn document(content: &str) -> AnyView {
    render(content, LineEnds::Joined)
}

fn render(content: &str, line_ends: LineEnds) -> AnyView {
    let pages = pages(text::without_bom(content));
    ui::paged(pages.len(), 1, move |range| match pages.get(range.start) {
        Some(Page::Source(block)) => source(block, ""),
        Some(Page::Blocks(blocks)) => {
            view! { <div class="prose">{draw_all(blocks, line_ends)}</div> }.into_any()
        }
        None => ().into_any(),
    })
}

#[derive(Clone, Copy, PartialEq)]
enum LineEnds {
    Kept,
    Joined,
}

enum Page {
    Blocks(Vec<Node>),
    Source(String),
}

fn pages(content: &str) -> Vec<Page> {
    let (mut pages, mut page_start) = (Vec::new(), 0);
    for block in endue_markdown::blocks(content, MAX_BLOCK_BYTES) {
        match (block.tree.filter(|_| block.source.len() <= MAX_BLOCK_BYTES), pages.last_mut()) {
            (Some(tree), Some(Page::Blocks(trees))) if block.source.start - page_start <= PAGE_BYTES => {
                trees.push(tree)
            }
            (Some(tree), _) => {
                page_start = block.source.start;
                pages.push(Page::Blocks(vec![tree]));
            }
            (None, _) => pages.push(Page::Source(content.get(block.source).unwrap_or_default().into())),
        }
    }
    pages
}

fn draw_all(nodes: &[Node], line_ends: LineEnds) -> Vec<AnyView> {
    nodes.iter().map(|node| draw(node, line_ends)).collect()
}

fn draw(node: &Node, line_ends: LineEnds) -> AnyView {
    let inner = |nodes| draw_all(nodes, line_ends);
    match node {
        Node::Text(text) => text.clone().into_any(),
        Node::Code(code) => html::code().child(text::with_bidi_controls_shown(code)).into_any(),
        Node::CodeBlock { language, code } => snippet(language, language, code.clone()),
        Node::HtmlBlock(text) => html::p().class("typed").child(text.clone()).into_any(),
        Node::SoftBreak if line_ends == LineEnds::Joined => " ".into_any(),
        Node::SoftBreak | Node::HardBreak => html::br().into_any(),
        Node::Rule => html::hr().into_any(),
        Node::Task(mark) => html::span().class("task").child(*mark).into_any(),
        Node::Link { address, label } => link(address, inner(label)),
        Node::Image { address, description } => image_on_request(address, description.clone()),
        Node::Table { columns, rows } => table(columns, rows, line_ends),
        Node::NumberedList(start, items) => html::ol().start(*start).child(inner(items)).into_any(),
        Node::Heading(level, title) => html::custom(heading(*level)).child(inner(title)).into_any(),
        Node::Element(name, children) => html::custom(*name).child(inner(children)).into_any(),
    }
}

/// The screen has the first level.
fn heading(level: u8) -> &'static str {
    match level {
        1 => "h2",
        2 => "h3",
        3 => "h4",
        _ => "h5",
    }
}

fn table(columns: &[Alignment], rows: &[Vec<Vec<Node>>], line_ends: LineEnds) -> AnyView {
    let row = |name: &'static str, cells: &[Vec<Node>]| {
        let cell = |(cell, alignment): (&Vec<Node>, &Alignment)| {
            let class = match alignment {
                Alignment::Right => Some("align-right"),
                Alignment::Center => Some("align-center"),
                _ => None,
            };
            html::custom(name).class(class).child(draw_all(cell, line_ends)).into_any()
        };
        html::tr().child(cells.iter().zip(columns).map(cell).collect_view()).into_any()
    };
    let head = rows.first().map(|cells| row("th", cells));
    let body = rows.iter().skip(1).map(|cells| row("td", cells)).collect_view();
    view! {
        <div class="framed" tabindex="0">
            <table>
                <thead>{head}</thead>
                <tbody>{body}</tbody>
            </table>
        </div>
    }
    .into_any()
}

fn link(address: &str, label: Vec<AnyView>) -> AnyView {
    view! {
        <a href=address.to_owned() title=address.to_owned() target="_blank" rel="noopener noreferrer">
            {label}
        </a>
    }
    .into_any()
}

/// Fetching an image tells its host that the text was read, and its address can carry data out.
fn image_on_request(address: &str, description: String) -> AnyView {
    let url = web_sys::Url::new(address).ok();
    let Some(url) = url.filter(|url| !url.host().is_empty()) else { return description.into_any() };
    let (address, label) = (url.href(), format!("Load image from {}", url.host()));
    let wanted = RwSignal::new(false);
    ui::reactive(move || {
        if wanted.get() {
            let (src, alt) = (address.clone(), description.clone());
            return view! { <img src=src alt=alt referrerpolicy="no-referrer" /> }.into_any();
        }
        let load = move |event: leptos::ev::MouseEvent| {
            // The image may be inside a link.
            event.prevent_default();
            wanted.set(true);
        };
        view! {
            <button type="button" class="button" title=description.clone() on:click=load>
                {ui::icon("image")}
                {label.clone()}
            </button>
        }
        .into_any()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_document_is_paged_between_blocks_and_loses_nothing() {
        let pages = pages(&"A paragraph with *emphasis*.\n\n".repeat(5000));
        let texts = |page: &Page| match page {
            Page::Blocks(trees) => format!("{trees:?}").matches("emphasis").count(),
            Page::Source(_) => 0,
        };
        assert_eq!(pages.len(), 7);
        assert_eq!(pages.iter().map(texts).sum::<usize>(), 5000);
    }

    #[test]
    fn an_oversized_block_is_paged_as_source() {
        let list = "- item\n".repeat(20_000);
        let pages = pages(&format!("Before\n\n{list}\nAfter"));
        assert!(
            matches!(&pages[..], [Page::Blocks(_), Page::Source(block), Page::Blocks(_)] if block.trim() == list.trim())
        );
    }
}
