//! Code and plain text.

use leptos::prelude::*;

use super::highlight::Language;
use crate::ui::{self, text};

const ROWS_PER_PAGE: usize = 300;
/// A longer line, as in minified code, goes on in the next row.
const BYTES_PER_ROW: usize = 400;
/// Colouring costs an element for each token, so a longer snippet goes without.
const MAX_COLOURED_BYTES: usize = 10_000;

fn coloured(line: &str, language: Option<Language>) -> AnyView {
    let line = text::with_bidi_controls_shown(line);
    let Some(language) = language else { return line.into_any() };
    let piece = |(class, text): (Option<&'static str>, &str)| match class {
        Some(class) => view! { <span class=class>{text.to_owned()}</span> }.into_any(),
        None => text.to_owned().into_any(),
    };
    language.pieces(&line).into_iter().map(piece).collect_view().into_any()
}

/// A short piece of code under its label, with a button that copies it.
pub fn snippet(label: &str, language: &str, code: String) -> AnyView {
    let language = Language::named(language).filter(|_| code.len() <= MAX_COLOURED_BYTES);
    let lines = match language {
        Some(_) => code.split_inclusive('\n').map(|line| coloured(line, language)).collect_view().into_any(),
        None => coloured(&code, None),
    };
    view! {
        <div class="code-block">
            <div class="row">
                <span class="muted small grow clip">{text::without_bidi_controls(label)}</span>
                {ui::quiet_button("copy", "Copy", move || ui::copy(&code))}
            </div>
            <pre tabindex="0">
                <code>{lines}</code>
            </pre>
        </div>
    }
    .into_any()
}

/// A whole file, with line numbers.
pub fn source(content: &str, language: &str) -> AnyView {
    let (rows, language) = (rows(text::without_bom(content)), Language::named(language));
    ui::paged(rows.len(), ROWS_PER_PAGE, move |range| {
        let row = |(number, row): &(Option<usize>, String)| {
            view! {
                <div data-line=*number>
                    <span>{coloured(row, language)}</span>
                </div>
            }
        };
        let rows = rows.get(range).unwrap_or_default().iter().map(row).collect_view();
        view! { <div class="framed source">{rows}</div> }.into_any()
    })
}

/// Each row, with its line's number if it starts one.
fn rows(content: &str) -> Vec<(Option<usize>, String)> {
    let mut rows = Vec::new();
    for (index, mut line) in content.lines().enumerate() {
        let mut number = Some(index + 1);
        while number.is_some() || !line.is_empty() {
            let cut = (0..=BYTES_PER_ROW).rev().find_map(|at| line.split_at_checked(at.min(line.len())));
            let (row, rest) = cut.unwrap_or((line, ""));
            rows.push((number.take(), row.to_owned()));
            line = rest;
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    #[test]
    fn long_lines_are_cut_between_characters_and_numbered_once() {
        let long = "가".repeat(200);
        let rows = super::rows(&format!("a\r\n\r\n{long}"));
        assert_eq!(
            rows.iter().map(|(number, _)| *number).collect::<Vec<_>>(),
            [Some(1), Some(2), Some(3), None]
        );
        assert_eq!(format!("{}{}", rows[2].1, rows[3].1), long);
    }
}
