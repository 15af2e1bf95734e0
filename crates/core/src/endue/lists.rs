//! The tools whose results come in pages.

use super::results::{CatalogueEntry, LiveAgent, Output};
use super::tools::{FindSpaces, ListLiveAgents, ListOutputs};
use super::{Endue, Input, Spec, Tool};
use crate::paging::{Pages, Paging, Step};
use crate::{CallOptions, Host, Json, Result, error};

/// A tool whose result is one page of a list.
pub trait Listing: Tool {
    /// A view of one item.
    type Item<J>;
}

impl Listing for ListOutputs {
    type Item<J> = Output<J>;
}

impl Listing for FindSpaces {
    type Item<J> = CatalogueEntry<J>;
}

impl Listing for ListLiveAgents {
    type Item<J> = LiveAgent<J>;
}

const PAGED: [(&Spec, Paging); 3] = [
    (
        ListOutputs::SPEC,
        Paging { items: &["items"], id: &["output_id"], step: Step::Numbered { size: 20, last: u32::MAX } },
    ),
    (
        FindSpaces::SPEC,
        Paging {
            items: &["items", "spaces"],
            id: &["space_id", "id"],
            step: Step::Numbered { size: 20, last: 50 },
        },
    ),
    (
        ListLiveAgents::SPEC,
        Paging {
            items: &["items", "agents"],
            id: &["slug"],
            step: Step::Cursor { from: &["next_after"], to: "after" },
        },
    ),
];

impl<H: Host> Endue<H> {
    /// Every item of a list, in the largest pages that Endue gives unless the input chooses a size.
    pub fn pages<T: Listing>(
        &self,
        input: impl Input<T, H::Json>,
        options: &CallOptions<H::Json>,
    ) -> Result<Pages<H::Json, T::Item<H::Json>>> {
        self.pages_of(T::SPEC, &input.into_arguments(), options)
    }

    /// Like [`pages`](Self::pages), for a tool that is chosen at run time.
    pub fn pages_of<Item>(
        &self,
        spec: &'static Spec,
        arguments: &H::Json,
        options: &CallOptions<H::Json>,
    ) -> Result<Pages<H::Json, Item>> {
        let paged = PAGED.iter().find(|(paged, _)| paged.name == spec.name);
        let (_, paging) = paged.ok_or_else(|| error!(InvalidInput, "{} has no pages.", spec.name))?;
        let mut first = self.checked(spec, arguments)?;
        // A page's number means something only at the size that its caller had in mind.
        if first.field("limit").is_none() && first.float("page").is_none_or(|page| page == 1.0) {
            let limit = spec.fields.iter().find(|field| field.name == "limit");
            first =
                first.with_some("limit", limit.and_then(|limit| limit.schema::<H::Json>().field("maximum")));
        }
        let (endue, options) = (self.clone(), options.clone());
        Ok(Pages::new(*paging, first, move |arguments| {
            let (endue, options) = (endue.clone(), options.clone());
            Box::pin(async move { endue.call_spec(spec, arguments, &options).await })
        }))
    }
}
