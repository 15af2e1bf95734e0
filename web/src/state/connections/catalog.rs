//! What a server offers.

use endue_core::Json as _;
use leptos::prelude::*;

use super::Server;
use crate::platform::Json;
use crate::state::calls::Section;

/// A tool, a prompt, a resource or a template for resources.
#[derive(Clone, PartialEq)]
pub struct Item {
    /// What a request calls it: its name, its URI or its URI template.
    pub key: String,
    pub title: String,
    pub description: String,
    pub listing: Json,
}

impl Server {
    /// What has been listed so far.
    pub fn items(self, section: Section) -> Vec<Item> {
        let listings = section
            .lists()
            .iter()
            .filter_map(|list| self.listed(*list).get()?.ok())
            .flat_map(|list| list.items());
        let item = |listing: Json| {
            let key = listing
                .any_field(if section == Section::Resources { &["uri", "uriTemplate"] } else { &["name"] })?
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

    pub fn is_listing(self, section: Section) -> bool {
        section.lists().iter().any(|list| self.listed(*list).read().is_none())
    }
}
