//! Icons, names, badges and links.

use endue_markdown::safe_link;
use leptos::prelude::*;

use super::text;
use crate::platform::{route, time};

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Neutral,
    Good,
    Info,
    Warning,
    Danger,
    Violet,
}

impl Tone {
    /// The classes of a `piece` drawn in this tone.
    pub fn on(self, piece: &str) -> String {
        let tone = match self {
            Self::Neutral => "neutral",
            Self::Good => "good",
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Danger => "danger",
            Self::Violet => "violet",
        };
        format!("{piece} tone-{tone}")
    }
}

/// One of the shapes in `web/assets/icons.svg`.
pub fn icon(id: &str) -> AnyView {
    let shape = leptos::svg::r#use().attr("href", format!("/icons.svg#{id}"));
    view! {
        <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
            {shape}
        </svg>
    }
    .into_any()
}

/// A name or title that someone else wrote.
pub fn name(written: &str) -> AnyView {
    view! { <bdi>{text::without_bidi_controls(written)}</bdi> }.into_any()
}

pub fn badge(tone: Tone, label: &str) -> AnyView {
    view! { <span class=tone.on("badge")>{text::without_bidi_controls(label)}</span> }.into_any()
}

pub fn status_badge(word: &str) -> AnyView {
    let (tone, label) = status(word);
    badge(tone, &label)
}

/// The tone and label of an agent's or a space's status, whose words Endue does not list.
pub fn status(word: &str) -> (Tone, String) {
    (if word == "active" { Tone::Good } else { Tone::Neutral }, text::humanized(word))
}

/// An initial, in a colour that follows from the name.
pub fn avatar(name: &str) -> AnyView {
    let tone = match name.bytes().fold(0u8, u8::wrapping_add) % 4 {
        0 => Tone::Good,
        1 => Tone::Info,
        2 => Tone::Violet,
        _ => Tone::Warning,
    };
    let initial = name.chars().find(|character| character.is_alphanumeric()).unwrap_or('·');
    view! {
        <span class=tone.on("avatar") aria-hidden="true">
            {initial.to_string()}
        </span>
    }
    .into_any()
}

/// A server's ISO 8601 time.
pub fn timestamp(iso: Option<String>) -> AnyView {
    iso.as_deref()
        .and_then(time::parse)
        .map(|at| {
            view! {
                <time class="muted small" datetime=time::iso(at) title=time::in_full(at)>
                    {time::in_short(at)}
                </time>
            }
        })
        .into_any()
}

/// A button that opens another site, or nothing if the address is not safe to open.
pub fn external_link(label: &'static str, address: &str) -> AnyView {
    safe_link(address)
        .map(|address| {
            view! {
                <a class="button" href=address.to_owned() target="_blank" rel="noopener noreferrer">
                    {label}
                    {icon("external")}
                </a>
            }
        })
        .into_any()
}

/// A row that leads to `path`, marked while the person is there or below it.
pub fn nav_link(path: &[&str], content: impl IntoView + 'static) -> AnyView {
    fn link(href: String, path: Vec<String>, content: AnyView) -> AnyView {
        let is_here = move || route::is_within(&path.iter().map(String::as_str).collect::<Vec<_>>());
        view! {
            <a class="item" href=href aria-current=move || is_here().then_some("page")>
                {content}
            </a>
        }
        .into_any()
    }
    link(route::href(path), path.iter().map(|&segment| segment.into()).collect(), content.into_any())
}
