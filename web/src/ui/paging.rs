//! Long lists, a page at a time, so that the document stays small however much there is.

use leptos::html::Div;
use leptos::prelude::*;
use std::ops::Range;

use super::{icon, reactive, text};

/// Previous and Next, around the position. Pages count from 1. One page alone needs no pager.
pub fn pager(page: usize, pages: Option<usize>, has_next: bool, turn_to: Callback<usize>) -> AnyView {
    let position = match pages {
        Some(pages) => format!("Page {} of {}", text::grouped(page), text::grouped(pages)),
        None => format!("Page {page}"),
    };
    (page > 1 || has_next)
        .then(|| {
            view! {
                <div class="row end" role="group" aria-label="Pages">
                    <span class="muted small grow">{position}</span>
                    <button
                        type="button"
                        class="button"
                        disabled=page <= 1
                        on:click=move |_| turn_to.run(page - 1)
                    >
                        {icon("back")}
                        "Previous"
                    </button>
                    <button
                        type="button"
                        class="button"
                        disabled=!has_next
                        on:click=move |_| turn_to.run(page + 1)
                    >
                        "Next"
                        {icon("next")}
                    </button>
                </div>
            }
        })
        .into_any()
}

/// Pages through `total` items that are already here. `show` draws those in a range.
pub fn paged(
    total: usize,
    per_page: usize,
    show: impl Fn(Range<usize>) -> AnyView + Send + 'static,
) -> AnyView {
    fn pages_of(total: usize, per_page: usize, show: Box<dyn Fn(Range<usize>) -> AnyView + Send>) -> AnyView {
        if total <= per_page {
            return show(0..total);
        }
        let (page, pages, top) = (RwSignal::new(1), total.div_ceil(per_page), NodeRef::<Div>::new());
        let turn_to = Callback::new(move |to| {
            page.set(to);
            top.get_untracked().inspect(|top| top.scroll_into_view());
        });
        let items = move || {
            let start = (page.get() - 1) * per_page;
            untrack(|| show(start..total.min(start + per_page)))
        };
        view! {
            <div class="stack" node_ref=top>
                {reactive(items)}
                {reactive(move || pager(page.get(), Some(pages), page.get() < pages, turn_to))}
            </div>
        }
        .into_any()
    }
    pages_of(total, per_page, Box::new(show))
}
