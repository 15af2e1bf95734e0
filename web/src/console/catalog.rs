//! What a server offers, as a list to search.

use endue_core::mcp::List;
use endue_core::{Effect as ToolEffect, Json as _};
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use super::item;
use crate::account::Json;
use crate::browser::route;
use crate::connections::Link;
use crate::ui::{self, Tone, text};

const PER_PAGE: usize = 130;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Section {
    Tools,
    Prompts,
    Resources,
}

/// A tool, a prompt, a resource or a template for resources.
#[derive(Clone, PartialEq)]
pub struct Item {
    /// What a request calls it: its name, its URI or its URI template.
    pub key: String,
    pub title: String,
    pub description: String,
    pub listing: Json,
}

impl Section {
    pub fn path(self) -> &'static str {
        match self {
            Self::Tools => "tools",
            Self::Prompts => "prompts",
            Self::Resources => "resources",
        }
    }

    fn lists(self) -> &'static [List] {
        match self {
            Self::Tools => &[List::Tools],
            Self::Prompts => &[List::Prompts],
            Self::Resources => &[List::Resources, List::ResourceTemplates],
        }
    }

    /// What has been listed so far.
    pub fn items(self, link: Link) -> Vec<Item> {
        let listings = self
            .lists()
            .iter()
            .filter_map(|list| link.listed(*list).get()?.ok())
            .flat_map(|list| list.items());
        let item = |listing: Json| {
            let key = listing
                .any_field(if self == Self::Resources { &["uri", "uriTemplate"] } else { &["name"] })?
                .to_text()?;
            let title = listing
                .text("title")
                .or_else(|| listing.field("annotations")?.text("title"))
                .or_else(|| listing.text("name"));
            Some(Item {
                title: title.unwrap_or_else(|| key.clone()),
                key,
                description: listing.text("description").unwrap_or_default(),
                listing,
            })
        };
        listings.filter_map(item).collect()
    }

    fn is_loading(self, link: Link) -> bool {
        self.lists().iter().any(|list| link.listed(*list).read().is_none())
    }
}

/// What calling a tool does, by its annotations.
pub fn effect_mark(link: Link, tool: &str) -> (Tone, &'static str) {
    match link.session().map(|session| session.effect_of(tool)) {
        Some((ToolEffect::Read, _)) => (Tone::Good, "Read-only"),
        Some((_, false)) => (Tone::Info, "Writes"),
        _ => (Tone::Danger, "Destructive"),
    }
}

pub fn screen(link: Link, section: Section) -> AnyView {
    let (items, words) = (Memo::new(move |_| section.items(link)), RwSignal::new(String::new()));
    let noun = section.path();
    let detail = route::switch(3..4, move |path| {
        let Some(key) = path.first().map(|key| StoredValue::new(key.to_string())) else {
            return overview(section, items);
        };
        // A list that comes again must not rebuild the form of an item that has not changed.
        let listed =
            move |_: Option<&_>| items.read().iter().find(|item| item.key == *key.read_value()).cloned();
        let item = Memo::new_with_compare(listed, |old, new| {
            let listing = |item: Option<&Option<Item>>| Some(item?.as_ref()?.listing.to_json_text());
            listing(old) != listing(new)
        });
        ui::live(move || match item.get() {
            Some(item) => untrack(|| item::screen(link, section, item)),
            None if section.is_loading(link) => ui::busy("Loading…"),
            // Results link to resources that no list has.
            None if section == Section::Resources => {
                let uri = key.get_value();
                untrack(|| {
                    item::screen(
                        link,
                        section,
                        Item {
                            title: uri.clone(),
                            key: uri,
                            description: String::new(),
                            listing: Json::object(),
                        },
                    )
                })
            }
            None => ui::not_found(),
        })
    });
    let rows = ui::live(move || {
        let found = |item: &&Item| {
            let mark = if section == Section::Tools { effect_mark(link, &item.key).1 } else { "" };
            text::matches(&words.read(), &[&item.key, &item.title, &item.description, mark])
        };
        let found: Vec<_> = items.read().iter().filter(found).cloned().collect();
        let failures = section
            .lists()
            .iter()
            .filter_map(|list| link.listed(*list).get()?.err())
            .map(|why| ui::notice(Tone::Danger, why, ()))
            .collect_view();
        let count = if section.is_loading(link) {
            "Loading…".into()
        } else {
            format!("{} of {} {noun}", found.len(), items.read().len())
        };
        let rows = ui::paged(found.len(), PER_PAGE, move |range| {
            view! { <ul class="stack tight">{found.get(range).unwrap_or_default().iter().map(|item| row(link, section, item)).collect_view()}</ul> }.into_any()
        });
        view! { {failures}<p class="muted small">{count}</p>{rows} }.into_any()
    });
    let refresh = ui::icon_button("refresh", "List again", move || {
        section.lists().iter().for_each(|list| link.relist(*list))
    });
    view! {
        <div class="split catalog">
            <aside class="pane" aria-label=text::humanized(noun)>
                <div class="row"><div class="grow">{ui::search_box("Search", words.into(), move |typed| words.set(typed))}</div>{refresh}</div>
                {rows}
            </aside>
            {detail}
        </div>
    }
    .into_any()
}

fn overview(section: Section, items: Memo<Vec<Item>>) -> AnyView {
    let title = text::humanized(section.path());
    ui::set_title(&title);
    let advice = match section {
        Section::Tools => "Read-only tools run at once. The others show their arguments and ask first.",
        Section::Prompts => "Fill in a prompt's arguments to see the messages that it gives a model.",
        Section::Resources => "Choose a resource to read it, or a template to fill in its address.",
    };
    let hint = ui::live(move || match items.read().is_empty() {
        true => ui::empty("console", &format!("No {}", section.path()), "This server lists none."),
        false => ui::empty("console", "Choose one from the list", advice),
    });
    view! { <div class="page overview"><h1 class="unseen">{title}</h1>{hint}</div> }.into_any()
}

fn row(link: Link, section: Section, item: &Item) -> AnyView {
    let mark = (section == Section::Tools)
        .then(|| effect_mark(link, &item.key))
        .map(|(tone, label)| ui::badge(tone, label));
    let second = if item.title == item.key { &item.description } else { &item.key };
    let content = view! {
        <span class="lines"><span class="clip">{ui::name(&item.title)}</span><span class="clip muted small">{ui::name(&text::shortened(second, 80))}</span></span>
        {mark}
    };
    view! { <li>{ui::nav_link(&["console", &link.id(), section.path(), &item.key], content)}</li> }.into_any()
}
