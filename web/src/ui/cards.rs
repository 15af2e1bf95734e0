//! The shapes in which things are listed.

use leptos::prelude::*;

use super::{avatar, icon, name, paged};

const PER_PAGE: usize = 60;

#[derive(Clone)]
pub struct Card {
    /// Where it leads, if anywhere.
    pub href: Option<String>,
    pub title: String,
    pub subtitle: String,
    pub summary: Option<String>,
    /// Each with its tone.
    pub badges: Vec<(super::Tone, String)>,
}

pub fn cards(cards: Vec<Card>) -> AnyView {
    paged(cards.len(), PER_PAGE, move |range| {
        let shown = cards.get(range).unwrap_or_default().iter().map(card).collect_view();
        view! { <ul class="cards">{shown}</ul> }.into_any()
    })
}

fn card(card: &Card) -> AnyView {
    let badges = card.badges.iter().map(|(tone, label)| super::badge(*tone, label)).collect_view();
    view! {
        <li>
            <a class="card" href=card.href.clone()>
                <span class="row">
                    {avatar(&card.title)} <span class="lines">
                        <strong class="clip">{name(&card.title)}</strong>
                        <span class="clip muted small">{name(&card.subtitle)}</span>
                    </span>
                </span>
                <span class="summary">{card.summary.clone()}</span>
                {(!card.badges.is_empty()).then(|| view! { <span class="row wrap">{badges}</span> })}
            </a>
        </li>
    }
    .into_any()
}

/// Rows in a frame.
pub fn list(rows: Vec<AnyView>) -> AnyView {
    view! { <ul class="list">{rows.into_iter().map(|row| view! { <li>{row}</li> }).collect_view()}</ul> }
        .into_any()
}

/// A row of a [`list`]: an icon, a title over a detail, and whatever goes at its end.
pub fn list_row(href: String, mark: &str, title: &str, detail: &str, end: AnyView) -> AnyView {
    view! {
        <a class="item" href=href>
            {icon(mark)}
            <span class="lines">
                <span class="clip">{name(title)}</span>
                <span class="clip muted small">{name(detail)}</span>
            </span>
            <span class="row fixed">{end}</span>
        </a>
    }
    .into_any()
}

/// Labelled values. One that is `None` is left out.
pub fn facts(facts: Vec<(&'static str, Option<AnyView>)>) -> AnyView {
    let fact = |(label, value): (&'static str, Option<AnyView>)| {
        Some(view! {
            <dt>{label}</dt>
            <dd class="row wrap">{value?}</dd>
        })
    };
    view! { <dl class="facts">{facts.into_iter().filter_map(fact).collect_view()}</dl> }.into_any()
}

/// Something that someone said, under their name and `marks`.
pub fn message(author: &str, marks: AnyView, body: AnyView) -> AnyView {
    view! {
        <article class="message">
            {avatar(author)} <div class="lines">
                <div class="row wrap">
                    <strong>{name(author)}</strong>
                    {marks}
                </div>
                {body}
            </div>
        </article>
    }
    .into_any()
}
