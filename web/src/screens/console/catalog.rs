//! What a server offers, as a list to search.

use endue_core::{Effect as ToolEffect, Json as _};
use leptos::prelude::*;

use super::item;
use crate::platform::Json;
use crate::platform::route;
use crate::state::calls::Section;
use crate::state::connections::{Item, Server};
use crate::ui::{self, Tone, text};

const PER_PAGE: usize = 130;

/// What calling a tool does, by its annotations.
pub fn effect_mark(server: Server, tool: &str) -> (Tone, &'static str) {
    match server.session().map(|session| session.effect_of(tool)) {
        Some((ToolEffect::Read, _)) => (Tone::Good, "Read-only"),
        Some((_, false)) => (Tone::Info, "Writes"),
        _ => (Tone::Danger, "Destructive"),
    }
}

pub fn screen(server: Server, section: Section) -> AnyView {
    let (items, words) = (Memo::new(move |_| server.items(section)), RwSignal::new(String::new()));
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
        ui::reactive(move || match item.get() {
            Some(item) => untrack(|| item::screen(server, section, item)),
            None if server.is_listing(section) => ui::busy("Loading…"),
            // Results link to resources that no list has.
            None if section == Section::Resources => {
                let uri = key.get_value();
                untrack(|| {
                    item::screen(
                        server,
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
    let rows = ui::reactive(move || {
        let found = |item: &&Item| {
            let mark = if section == Section::Tools { effect_mark(server, &item.key).1 } else { "" };
            text::matches(&words.read(), &[&item.key, &item.title, &item.description, mark])
        };
        let found: Vec<_> = items.read().iter().filter(found).cloned().collect();
        let failures = section
            .lists()
            .iter()
            .filter_map(|list| server.listed(*list).get()?.err())
            .map(|why| ui::notice(Tone::Danger, why, ()))
            .collect_view();
        let count = if server.is_listing(section) {
            "Loading…".into()
        } else {
            format!("{} of {} {noun}", found.len(), items.read().len())
        };
        let rows = ui::paged(found.len(), PER_PAGE, move |range| {
            view! {
                <ul class="stack tight">
                    {found
                        .get(range)
                        .unwrap_or_default()
                        .iter()
                        .map(|item| row(server, section, item))
                        .collect_view()}
                </ul>
            }
            .into_any()
        });
        view! {
            {failures}
            <p class="muted small">{count}</p>
            {rows}
        }
        .into_any()
    });
    let refresh = ui::icon_button("refresh", "List again", move || {
        section.lists().iter().for_each(|list| server.relist(*list))
    });
    view! {
        <div class="split catalog">
            <aside class="pane" aria-label=text::humanized(noun)>
                <div class="row">
                    <div class="grow">
                        {ui::search_box("Search", words.into(), move |typed| words.set(typed))}
                    </div>
                    {refresh}
                </div>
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
    let hint = ui::reactive(move || match items.read().is_empty() {
        true => ui::empty("console", &format!("No {}", section.path()), "This server lists none."),
        false => ui::empty("console", "Choose one from the list", advice),
    });
    view! {
        <div class="page overview">
            <h1 class="unseen">{title}</h1>
            {hint}
        </div>
    }
    .into_any()
}

fn row(server: Server, section: Section, item: &Item) -> AnyView {
    let mark = (section == Section::Tools)
        .then(|| effect_mark(server, &item.key))
        .map(|(tone, label)| ui::badge(tone, label));
    let second = if item.title == item.key { &item.description } else { &item.key };
    let content = view! {
        <span class="lines">
            <span class="clip">{ui::name(&item.title)}</span>
            <span class="clip muted small">{ui::name(&text::shortened(second, 80))}</span>
        </span>
        {mark}
    };
    view! { <li>{ui::nav_link(&["console", &server.id(), section.path(), &item.key], content)}</li> }
        .into_any()
}
