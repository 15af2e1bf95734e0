//! Markdown, built element by element: raw HTML stays text, and nothing is fetched unasked.

use leptos::html::{self, ElementChild};
use leptos::prelude::*;
use pulldown_cmark::{
    Alignment, CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TextMergeWithOffset,
};

use super::{snippet, source};
use crate::platform::safe_link;
use crate::ui::{self, text};

/// Deeper nesting is shown as its text, which bounds the recursion.
const MAX_DEPTH: usize = 24;
/// A page ends at the first block boundary past this much source.
const PAGE_BYTES: usize = 24_000;
/// One block that is longer than this, such as a huge table, is paged as source.
const MAX_BLOCK_BYTES: usize = 100_000;
const EXTENSIONS: Options =
    Options::ENABLE_TABLES.union(Options::ENABLE_STRIKETHROUGH).union(Options::ENABLE_TASKLISTS);

/// A message, in which a typed line break is meant.
pub fn markdown(content: &str) -> AnyView {
    render(content, true)
}

/// A file, whose lines may be wrapped at some width.
pub fn document(content: &str) -> AnyView {
    render(content, false)
}

fn render(content: &str, keeps_breaks: bool) -> AnyView {
    let pages = pages(text::without_bom(content));
    ui::paged(pages.len(), 1, move |range| match pages.get(range.start) {
        Some(Page::Source(block)) => source(block, ""),
        Some(Page::Blocks(events)) => {
            let blocks = Renderer {
                events: events.iter(),
                columns: Vec::new(),
                column: 0,
                in_head: false,
                in_link: false,
                keeps_breaks,
            }
            .children(0);
            view! { <div class="prose">{blocks}</div> }.into_any()
        }
        None => ().into_any(),
    })
}

enum Page {
    Blocks(Vec<Event<'static>>),
    Source(String),
}

fn pages(content: &str) -> Vec<Page> {
    let (mut pages, mut events, mut page_start, mut depth) = (Vec::new(), Vec::new(), 0, 0usize);
    let mut block_start = 0;
    for (event, range) in TextMergeWithOffset::new(Parser::new_ext(content, EXTENSIONS).into_offset_iter()) {
        if depth == 0 {
            block_start = events.len();
        }
        match event {
            Event::Start(_) => depth += 1,
            Event::End(_) => depth = depth.saturating_sub(1),
            _ => {}
        }
        events.push(event.into_static());
        if depth == 0 && range.end - page_start > PAGE_BYTES {
            page_start = range.end;
            let oversized = content.get(range).filter(|block| block.len() > MAX_BLOCK_BYTES);
            if oversized.is_some() {
                events.truncate(block_start);
            }
            pages.extend((!events.is_empty()).then(|| Page::Blocks(std::mem::take(&mut events))));
            pages.extend(oversized.map(|block| Page::Source(block.into())));
        }
    }
    pages.extend((!events.is_empty()).then_some(Page::Blocks(events)));
    pages
}

struct Renderer<'a> {
    events: std::slice::Iter<'a, Event<'static>>,
    columns: Vec<Alignment>,
    column: usize,
    in_head: bool,
    in_link: bool,
    keeps_breaks: bool,
}

impl Renderer<'_> {
    /// Everything up to the end of the element that is open.
    fn children(&mut self, depth: usize) -> Vec<AnyView> {
        let mut children = Vec::new();
        while let Some(event) = self.events.next() {
            children.push(match event {
                Event::End(_) => break,
                Event::Start(_) if depth >= MAX_DEPTH => self.text().into_any(),
                Event::Start(tag) => self.element(tag, depth + 1),
                Event::Code(code) => html::code().child(text::with_bidi_controls_shown(code)).into_any(),
                Event::SoftBreak if !self.keeps_breaks => " ".into_any(),
                Event::SoftBreak | Event::HardBreak => html::br().into_any(),
                Event::Text(text) if !self.in_link => with_links(text),
                Event::Rule => html::hr().into_any(),
                Event::TaskListMarker(done) => {
                    html::span().class("task").child(if *done { "☑ " } else { "☐ " }).into_any()
                }
                other => text_of(other).to_owned().into_any(),
            });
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
                other => text.push_str(text_of(other)),
            }
        }
        text
    }

    fn element(&mut self, tag: &Tag, depth: usize) -> AnyView {
        let name = match tag {
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                let language = info.split_whitespace().next().unwrap_or_default();
                return snippet(language, language, self.text());
            }
            Tag::CodeBlock(CodeBlockKind::Indented) => return snippet("", "", self.text()),
            Tag::HtmlBlock => return html::p().class("typed").child(self.text()).into_any(),
            Tag::Image { dest_url, .. } => return image_on_request(dest_url, self.text()),
            Tag::Link { link_type, dest_url, .. } => {
                let scheme = if *link_type == pulldown_cmark::LinkType::Email { "mailto:" } else { "" };
                self.in_link = true;
                let label = self.children(depth);
                self.in_link = false;
                return link(&format!("{scheme}{dest_url}"), label);
            }
            Tag::List(Some(start)) => return html::ol().start(*start).child(self.children(depth)).into_any(),
            Tag::Table(columns) => return self.table(columns, depth),
            Tag::TableCell => return self.cell(depth),
            Tag::TableHead | Tag::TableRow => {
                (self.column, self.in_head) = (0, *tag == Tag::TableHead);
                "tr"
            }
            // The screen has the first level.
            Tag::Heading { level: HeadingLevel::H1, .. } => "h2",
            Tag::Heading { level: HeadingLevel::H2, .. } => "h3",
            Tag::Heading { level: HeadingLevel::H3, .. } => "h4",
            Tag::Heading { .. } => "h5",
            Tag::Paragraph => "p",
            Tag::BlockQuote(_) => "blockquote",
            Tag::List(None) => "ul",
            Tag::Item => "li",
            Tag::Emphasis => "em",
            Tag::Strong => "strong",
            Tag::Strikethrough => "del",
            _ => "span",
        };
        html::custom(name).child(self.children(depth)).into_any()
    }

    fn table(&mut self, columns: &[Alignment], depth: usize) -> AnyView {
        self.columns = columns.to_vec();
        let mut rows = self.children(depth).into_iter();
        let (head, body) = (rows.next(), rows.collect_view());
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

    fn cell(&mut self, depth: usize) -> AnyView {
        let class = match self.columns.get(self.column) {
            Some(Alignment::Right) => Some("align-right"),
            Some(Alignment::Center) => Some("align-center"),
            _ => None,
        };
        self.column += 1;
        html::custom(if self.in_head { "th" } else { "td" })
            .class(class)
            .child(self.children(depth))
            .into_any()
    }
}

fn text_of<'a>(event: &'a Event) -> &'a str {
    match event {
        Event::Text(text) | Event::Code(text) | Event::Html(text) | Event::InlineHtml(text) => text,
        Event::SoftBreak | Event::HardBreak => " ",
        _ => "",
    }
}

/// The text before the first bare web address, that address, and the rest.
fn around_address(text: &str) -> Option<(&str, &str, &str)> {
    let starts_address = |&(at, _): &(usize, &str)| {
        text.get(at..).is_some_and(|rest| rest.starts_with("https://") || rest.starts_with("http://"))
    };
    let (before, rest) = text.split_at_checked(text.match_indices("http").find(starts_address)?.0)?;
    let word = rest.split(|letter: char| !letter.is_ascii_graphic() || "<>\"".contains(letter)).next()?;
    let closes_own_bracket = word.contains('(');
    let address =
        word.trim_end_matches(|letter| ".,;:!?'".contains(letter) || (letter == ')' && !closes_own_bracket));
    Some((before, address, rest.strip_prefix(address)?))
}

fn with_links(mut text: &str) -> AnyView {
    let mut pieces = Vec::new();
    while let Some((before, address, rest)) = around_address(text) {
        pieces.extend([before.to_owned().into_any(), link(address, vec![address.to_owned().into_any()])]);
        text = rest;
    }
    if pieces.is_empty() { text.to_owned().into_any() } else { (pieces, text.to_owned()).into_any() }
}

fn link(address: &str, label: Vec<AnyView>) -> AnyView {
    let Some(address) = safe_link(address).map(str::to_owned) else { return label.into_any() };
    view! {
        <a href=address.clone() title=address target="_blank" rel="noopener noreferrer">
            {label}
        </a>
    }
    .into_any()
}

/// Fetching an image tells its host that the text was read, and its address can carry data out.
fn image_on_request(address: &str, description: String) -> AnyView {
    let url = safe_link(address).and_then(|address| web_sys::Url::new(address).ok());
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
            Page::Blocks(events) => events.iter().filter(|event| text_of(event) == "emphasis").count(),
            Page::Source(_) => 0,
        };
        assert_eq!(pages.len(), 7);
        assert_eq!(pages.iter().map(texts).sum::<usize>(), 5000);
    }

    #[test]
    fn a_bare_address_ends_before_punctuation_and_korean_particles() {
        assert_eq!(around_address("(see https://a.test/x_y)."), Some(("(see ", "https://a.test/x_y", ").")));
        assert_eq!(around_address("http://a.test에서"), Some(("", "http://a.test", "에서")));
        assert_eq!(around_address("httpd"), None);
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
