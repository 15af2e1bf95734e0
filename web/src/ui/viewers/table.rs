//! A table that can be sorted and filtered, a page at a time.

use csv::StringRecord;
use leptos::prelude::*;

use super::rows::{Sort, Table};
use crate::ui::{self, Tone, text};

const CELLS_PER_PAGE: usize = 800;
const MAX_COLUMNS: usize = 200;
const MAX_CELL_CHARACTERS: usize = 1000;

pub fn table(table: Table) -> AnyView {
    let (width, total) = (table.width(), table.rows.len());
    let classes: Vec<_> =
        (0..width.min(MAX_COLUMNS)).map(|column| table.is_numeric(column).then_some("align-right")).collect();
    let per_page = (CELLS_PER_PAGE / classes.len().max(1)).clamp(5, 50);
    let notes =
        text::non_blank(&table.notes.join("\n")).map(|notes| view! { <p class="typed muted">{notes}</p> });
    let (table, classes) = (StoredValue::new(table), StoredValue::new(classes));
    let (words, sort, page) = (RwSignal::new(String::new()), RwSignal::new(None::<Sort>), RwSignal::new(1));
    let day_first = RwSignal::new(false);
    let order = Memo::new(move |_| table.read_value().arrange(&words.read(), sort.get(), day_first.get()));
    let which_is_the_day = ui::reactive(move || {
        let table = table.read_value();
        let doubt = sort.get().and_then(|sort| table.ambiguous_date(sort.column)).map(|date| {
            let why = format!("Nothing in this column tells the day from the month in “{date}”.");
            ui::notice(Tone::Warning, why, ui::checkbox("The day comes first", day_first))
        });
        doubt.into_any()
    });

    let heading = |(column, class): (usize, Option<&'static str>)| {
        let descending = move || sort.get().filter(|sort| sort.column == column).map(|sort| sort.descending);
        let direction =
            move || descending().map(|descending| if descending { "descending" } else { "ascending" });
        let turn = move |_| {
            sort.set(Some(Sort { column, descending: untrack(descending) == Some(false) }));
            page.set(1);
        };
        let label = table
            .read_value()
            .header
            .get(column)
            .and_then(text::non_blank)
            .unwrap_or_else(|| format!("Column {}", column + 1));
        view! {
            <th scope="col" class=class aria-sort=direction>
                <button type="button" on:click=turn>
                    {ui::name(&text::shortened(&label, 80))}
                </button>
            </th>
        }
    };
    let row = move |row: &StringRecord| {
        let cell = |(column, class): (usize, &Option<&'static str>)| {
            let shown = text::shortened(row.get(column).unwrap_or_default(), MAX_CELL_CHARACTERS);
            view! { <td class=*class>{shown}</td> }
        };
        view! { <tr>{classes.read_value().iter().enumerate().map(cell).collect_view()}</tr> }
    };
    let rows = move || {
        let (order, table) = (order.read(), table.read_value());
        let shown = order.iter().skip((page.get() - 1) * per_page).take(per_page);
        shown.filter_map(|&position| table.rows.get(position)).map(row).collect_view()
    };
    let summary = move || match order.read().len() {
        shown if shown == total => text::count(total, "row"),
        shown => format!("{} of {}", text::grouped(shown), text::count(total, "row")),
    };
    let filter = move |typed| {
        words.set(typed);
        page.set(1);
    };
    let turn_to = Callback::new(move |to| page.set(to));
    let pager = move || {
        let pages = order.read().len().div_ceil(per_page);
        ui::pager(page.get(), Some(pages), page.get() < pages, turn_to)
    };
    let cut = format!(
        "Only the first {MAX_COLUMNS} of {} are shown. The source has them all.",
        text::count(width, "column")
    );
    view! {
        <div class="stack">
            {notes}
            <div class="toolbar">
                {ui::search_box("Filter rows", words.into(), filter)} <span class="muted small" role="status">
                    {ui::reactive(summary)}
                </span>
            </div> {(width > MAX_COLUMNS).then(|| ui::notice(Tone::Info, cut, ()))} {which_is_the_day}
            <div class="framed" tabindex="0">
                <table class="data">
                    <thead>
                        <tr>{classes.get_value().into_iter().enumerate().map(heading).collect_view()}</tr>
                    </thead>
                    <tbody>{ui::reactive(rows)}</tbody>
                </table>
            </div> {ui::reactive(pager)}
        </div>
    }
    .into_any()
}
