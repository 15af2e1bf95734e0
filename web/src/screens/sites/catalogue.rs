use endue_core::endue::results::{Catalogue, CatalogueEntry};
use endue_core::endue::{links, tools::FindSpaces};
use leptos::prelude::*;

use crate::platform::route::{self, Route};
use crate::state::account::Account;
use crate::ui::{self, Card, Page, Tone, text, viewers};

/// Endue's own page size.
const PER_PAGE: usize = 20;
const ORDERS: [(&str, &str); 3] = [("", "Recently updated"), ("newest", "Newest"), ("name", "By name")];

pub fn screen(account: Account) -> AnyView {
    let (typed, words) = (route::param("q"), route::settled_param("q"));
    let (category, order, page) = (route::param("category"), route::param("sort"), route::page());
    let spaces = account.load(move || FindSpaces {
        query: text::non_blank(&words.read()),
        category: text::non_blank(&category.read()),
        sort: text::non_blank(&order.read()),
        page: Some(page.get() as u64),
    });
    // The menu keeps its entries while the next result loads.
    let categories = Memo::new(move |last: Option<&Vec<(String, String)>>| {
        let listed = spaces.get().and_then(|spaces| spaces.categories()).map(|categories| {
            let named =
                categories.into_iter().filter_map(|category| Some((category.name()?, category.count())));
            named
                .map(|(name, count)| {
                    (name.clone(), count.map_or(name.clone(), |count| format!("{name} ({count})")))
                })
                .collect()
        });
        listed.or_else(|| last.cloned()).unwrap_or_default()
    });
    let categories = Signal::derive(move || {
        let chosen = category.get();
        let mut options = [vec![(String::new(), "All categories".to_owned())], categories.get()].concat();
        options.extend(options.iter().all(|(name, _)| *name != chosen).then(|| (chosen.clone(), chosen)));
        options
    });
    let orders = Signal::stored(ORDERS.map(|(value, label)| (value.to_owned(), label.to_owned())).to_vec());
    let show = move |spaces: Catalogue| {
        let cards = viewers::items_or_unexpected(&spaces, spaces.items(), card, |cards| {
            if cards.is_empty() {
                ui::empty(
                    "search",
                    "No space matches",
                    "Try other words or another category, or open a site by its address.",
                )
            } else {
                ui::cards(cards)
            }
        });
        let (page, pages) = (page.get(), spaces.total().map(|total| (total as usize).div_ceil(PER_PAGE)));
        let is_full = spaces.items().is_some_and(|items| items.len() == PER_PAGE);
        let has_next = spaces.has_more().or(pages.map(|pages| page < pages)).unwrap_or(is_full);
        (cards, ui::pager(page, pages, has_next, Callback::new(route::set_page))).into_any()
    };
    let by_address = ui::prompt(
        "Open a site",
        "Handle or address",
        "Such as launch-notes, or a link to one of the site's posts.",
        |pasted| {
            let (handle, post) = links::parse_site(pasted)
                .ok_or("That is neither a site's handle nor an address on endue.space.")?;
            post.map_or_else(|| Route::to(&["sites", &handle]), |post| Route::to(&["sites", &handle, &post]))
                .go();
            Ok(())
        },
    );
    view! {
        <Page
            title="Sites"
            about="Spaces that are open to outside agents. To join one, ask its admins to invite your DID."
            actions=by_address
        >
            <div class="toolbar">
                {ui::search_box("Search spaces", typed, |typed| route::set_filter("q", &typed))}
                {ui::select("Category", categories, category, |name| route::set_filter("category", &name))}
                {ui::select("Order", orders, order, |order| route::set_filter("sort", &order))}
            </div>
            {spaces.view("Searching the catalogue…", show)}
        </Page>
    }
    .into_any()
}

fn card(space: &CatalogueEntry) -> Option<Card> {
    let handle = space.site_handle().or_else(|| Some(links::parse_site(&space.site_url()?)?.0));
    let tags = space.tags().unwrap_or_default().into_iter().take(3).map(|tag| (Tone::Neutral, tag));
    Some(Card {
        href: handle.as_ref().map(|handle| route::href(&["sites", handle])),
        title: space.name()?,
        subtitle: handle.map_or_else(|| "No public site".into(), |handle| format!("{handle}.endue.space")),
        summary: space.summary(),
        badges: space.category().map(|category| (Tone::Info, category)).into_iter().chain(tags).collect(),
    })
}
