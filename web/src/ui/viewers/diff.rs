//! What changed between two texts, line by line.

use leptos::prelude::*;
use similar::{ChangeTag, TextDiff};
use std::time::Duration;

use crate::ui::{self, text};

const LINES_PER_PAGE: usize = 300;
const CONTEXT_LINES: usize = 3;
/// Past this, the diff is still right, but no longer the shortest.
const SEARCH_TIME: Duration = Duration::from_millis(50);

pub fn diff(old: &str, new: &str) -> AnyView {
    let diff = TextDiff::configure().timeout(SEARCH_TIME).diff_lines(old, new);
    let mut lines = Vec::new();
    for group in diff.grouped_ops(CONTEXT_LINES) {
        let start = group.first().map_or(0, |first| first.new_range().start);
        lines.push(("gap", "", format!("From line {}", start + 1)));
        for change in group.iter().flat_map(|operation| diff.iter_changes(operation)) {
            let (class, sign) = match change.tag() {
                ChangeTag::Insert => ("added", "+"),
                ChangeTag::Delete => ("removed", "−"),
                ChangeTag::Equal => ("", ""),
            };
            lines.push((class, sign, change.value().trim_end_matches(['\r', '\n']).to_owned()));
        }
    }
    if lines.is_empty() {
        return view! { <p class="muted">"The two texts are the same."</p> }.into_any();
    }
    let total = |wanted| lines.iter().filter(|(class, ..)| *class == wanted).count();
    let summary =
        format!("{} added, {} removed", text::count(total("added"), "line"), text::grouped(total("removed")));
    let pages = ui::paged(lines.len(), LINES_PER_PAGE, move |range| {
        let line = |(class, sign, line): &(&'static str, &'static str, String)| {
            view! {
                <div class=*class data-line=*sign>
                    <span>{text::with_bidi_controls_shown(line)}</span>
                </div>
            }
        };
        let lines = lines.get(range).unwrap_or_default().iter().map(line).collect_view();
        view! {
            <div class="framed source diff" tabindex="0" role="group" aria-label="Changes">
                {lines}
            </div>
        }
        .into_any()
    });
    view! {
        <p class="muted small">{summary}</p>
        {pages}
    }
    .into_any()
}
