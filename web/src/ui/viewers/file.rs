//! Chooses the viewer for a file.

use leptos::ev::Event;
use leptos::prelude::*;
use web_sys::HtmlIFrameElement;

use super::{Table, json_tree, markdown, source, table};
use crate::ui;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Markdown,
    Json,
    Csv,
    Tsv,
    /// HTML or SVG.
    Markup,
    Image,
    Other,
}

fn extension(path: &str) -> String {
    path.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default()
}

impl Format {
    /// By the content type, or by the extension where the type says little.
    pub fn of(path: &str, content_type: &str) -> Self {
        let essence = content_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
        let named = |name: &str| match name {
            "text/markdown" | "md" | "markdown" => Some(Self::Markdown),
            "application/json" | "json" => Some(Self::Json),
            "text/csv" | "csv" => Some(Self::Csv),
            "text/tab-separated-values" | "tsv" => Some(Self::Tsv),
            "text/html" | "image/svg+xml" | "html" | "htm" | "svg" => Some(Self::Markup),
            _ => name.starts_with("image/").then_some(Self::Image),
        };
        named(&essence).or_else(|| named(&extension(path))).unwrap_or(Self::Other)
    }

    pub fn icon(self) -> &'static str {
        match self {
            Self::Csv | Self::Tsv => "table",
            Self::Json | Self::Markup => "code",
            Self::Image => "image",
            Self::Markdown | Self::Other => "file",
        }
    }
}

/// The file in its own viewer, with its source a click away.
pub fn text_file(path: &str, content_type: &str, content: String) -> AnyView {
    if content.is_empty() {
        return ui::empty("file", "This file is empty", "It holds no text.");
    }
    let language = extension(path);
    let (label, viewer): (_, fn(&str) -> AnyView) = match Format::of(path, content_type) {
        Format::Markdown => ("Document", markdown::document),
        Format::Json => ("Tree", json_tree),
        Format::Csv => ("Table", |content| table(Table::parse(content, b",;\t"))),
        Format::Tsv => ("Table", |content| table(Table::parse(content, b"\t"))),
        Format::Markup => ("Preview", sandboxed),
        Format::Image | Format::Other => return source(&content, &language),
    };
    let mode = RwSignal::new(String::new());
    let shown = move || {
        let as_source = *mode.read() == "source";
        untrack(|| if as_source { source(&content, &language) } else { viewer(&content) })
    };
    let tabs =
        ui::tabs("View", &[("", label), ("source", "Source")], mode.into(), move |to| mode.set(to.into()));
    view! { <div class="stack">{tabs}{ui::reactive(shown)}</div> }.into_any()
}

/// Markup in a frame that runs and fetches nothing: see `web/assets/frame.html`.
fn sandboxed(markup: &str) -> AnyView {
    let markup = markup.to_owned();
    let fill = move |event: Event| {
        let holder = event_target::<HtmlIFrameElement>(&event).content_document();
        let inner = holder.and_then(|holder| holder.query_selector("iframe[sandbox]").ok().flatten());
        inner.map(|inner| inner.set_attribute("srcdoc", &markup));
    };
    view! {
        <iframe
            class="framed preview"
            title="Preview"
            sandbox="allow-same-origin"
            src="/frame.html"
            on:load=fill
        />
        <p class="muted small">"Scripts, forms, links and remote content are turned off in this preview."</p>
    }
    .into_any()
}

/// An image that came inside a result, as a `data:` address.
pub fn image(address: String, description: &str) -> AnyView {
    view! {
        <div class="framed picture">
            <img src=address alt=description.to_owned() />
        </div>
    }
    .into_any()
}

#[cfg(test)]
mod tests {
    use super::Format;

    #[test]
    fn the_type_decides_and_the_extension_fills_in() {
        assert_eq!(Format::of("/a.txt", "Text/CSV; charset=utf-8"), Format::Csv);
        assert_eq!(Format::of("/a.MD", "text/plain"), Format::Markdown);
        assert_eq!(Format::of("/a", "image/svg+xml"), Format::Markup);
        assert_eq!(Format::of("/a.pdf", "application/pdf"), Format::Other);
    }
}
