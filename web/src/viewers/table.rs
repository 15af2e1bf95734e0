//! CSV and TSV as a table that can be sorted and filtered.

use csv::{ReaderBuilder, StringRecord};
use endue_core::{Json, json::Kind};
use leptos::prelude::*;
use std::cmp::Ordering;

use crate::ui::{self, Tone, text};

const CELLS_PER_PAGE: usize = 800;
const MAX_COLUMNS: usize = 200;
const MAX_CELL_CHARACTERS: usize = 1000;

pub struct Table {
    header: StringRecord,
    rows: Vec<StringRecord>,
}

#[derive(Clone, Copy, PartialEq)]
struct Sort {
    column: usize,
    descending: bool,
}

impl Table {
    /// Spreadsheets in many countries write semicolons, so the first line decides among `delimiters`.
    pub fn parse(content: &str, delimiters: &[u8]) -> Self {
        let records = |delimiter| {
            let mut reader = ReaderBuilder::new();
            reader.delimiter(delimiter).has_headers(false).flexible(true);
            // Reading valid text from memory, with rows of any length, cannot fail.
            reader.from_reader(content.as_bytes()).into_records().flatten()
        };
        let width = |&delimiter: &u8| records(delimiter).next().map_or(0, |header| header.len());
        let mut records = records(delimiters.iter().copied().rev().max_by_key(width).unwrap_or(b','));
        Self { header: records.next().unwrap_or_default(), rows: records.collect() }
    }

    /// A list of JSON objects, with a column for each name that any of them has.
    pub fn of_objects<J: Json>(objects: &J) -> Self {
        let mut seen = J::object();
        objects
            .items()
            .flat_map(|object| object.keys().items())
            .for_each(|name| seen.insert(&name, J::null()));
        let names: Vec<_> = seen.keys().items().collect();
        let cell = |value: Option<J>| {
            value
                .filter(|value| value.kind() != Kind::Null)
                .map(|value| value.to_plain_text())
                .unwrap_or_default()
        };
        let rows = objects.items().map(|object| names.iter().map(|name| cell(object.entry(name))).collect());
        Self { rows: rows.collect(), header: names.iter().map(J::to_plain_text).collect() }
    }

    /// CSV for a spreadsheet: with the mark that tells Excel it is UTF-8, and with formulas kept as text.
    pub fn to_csv(&self) -> String {
        let harmless = |cell: &str| {
            let is_formula =
                cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with(['\t', '\r']);
            if is_formula && !cell.parse::<f64>().is_ok_and(f64::is_finite) {
                format!("'{cell}")
            } else {
                cell.to_owned()
            }
        };
        let mut writer = csv::WriterBuilder::new().flexible(true).from_writer("\u{feff}".as_bytes().to_vec());
        for row in std::iter::once(&self.header).chain(&self.rows) {
            // Writing to memory cannot fail.
            let _ = writer.write_record(row.iter().map(harmless));
        }
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into()
    }

    fn width(&self) -> usize {
        self.rows.iter().map(StringRecord::len).fold(self.header.len(), usize::max)
    }

    fn is_numeric(&self, column: usize) -> bool {
        let mut sample = self
            .rows
            .iter()
            .take(50)
            .filter_map(|row| row.get(column))
            .filter(|cell| !cell.trim().is_empty());
        sample.next().and_then(number).is_some() && sample.all(|cell| number(cell).is_some())
    }

    /// The positions of the rows that hold `words`, in order. Empty cells come last either way.
    fn arrange(&self, words: &str, sort: Option<Sort>) -> Vec<usize> {
        let words = words.trim().to_lowercase();
        let holds = |row: &StringRecord| {
            words.is_empty()
                || (row.as_slice().to_lowercase().contains(&words)
                    && row.iter().any(|cell| cell.to_lowercase().contains(&words)))
        };
        let rows = self.rows.iter().enumerate().filter(|(_, row)| holds(row));
        let Some(Sort { column, descending }) = sort else {
            return rows.map(|(position, _)| position).collect();
        };
        let mut keyed: Vec<_> =
            rows.map(|(position, row)| (Key::of(row.get(column).unwrap_or_default()), position)).collect();
        keyed.sort_by(|(left, _), (right, _)| left.compare(right, descending));
        keyed.into_iter().map(|(_, position)| position).collect()
    }
}

#[derive(PartialEq, PartialOrd)]
enum Key {
    Number(f64),
    Text(String),
    Empty,
}

impl Key {
    fn of(cell: &str) -> Self {
        match cell.trim() {
            "" => Self::Empty,
            cell => number(cell).map_or_else(|| Self::Text(cell.to_lowercase()), Self::Number),
        }
    }

    fn compare(&self, other: &Self, descending: bool) -> Ordering {
        let order = self.partial_cmp(other).unwrap_or(Ordering::Equal);
        if descending && *self != Self::Empty && *other != Self::Empty { order.reverse() } else { order }
    }
}

/// A number as spreadsheets write them: `-3.5`, `$1,200`, `12%`, `3,5`.
fn number(cell: &str) -> Option<f64> {
    let bare = cell.trim().trim_matches(['$', '€', '£', '₩', '¥', '%', ' ']);
    let parsed = match bare.rsplit_once(',') {
        None => bare.parse(),
        Some((_, last)) if last.len() == 3 || last.contains('.') => bare.replace(',', "").parse(),
        Some(_) => bare.replace('.', "").replace(',', ".").parse(),
    };
    parsed.ok().filter(|number: &f64| number.is_finite())
}

pub fn table(table: Table) -> AnyView {
    let (width, total) = (table.width(), table.rows.len());
    let classes: Vec<_> =
        (0..width.min(MAX_COLUMNS)).map(|column| table.is_numeric(column).then_some("align-right")).collect();
    let per_page = (CELLS_PER_PAGE / classes.len().max(1)).clamp(5, 50);
    let (table, classes) = (StoredValue::new(table), StoredValue::new(classes));
    let (words, sort, page) = (RwSignal::new(String::new()), RwSignal::new(None::<Sort>), RwSignal::new(1));
    let order = Memo::new(move |_| table.read_value().arrange(&words.read(), sort.get()));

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
            .and_then(text::filled)
            .unwrap_or_else(|| format!("Column {}", column + 1));
        view! {
            <th scope="col" class=class aria-sort=direction>
                <button type="button" on:click=turn>{ui::name(&text::shortened(&label, 80))}</button>
            </th>
        }
    };
    let row = move |row: &StringRecord| {
        let cell = |(column, class): (usize, &Option<&'static str>)| {
            view! { <td class=*class>{text::shortened(row.get(column).unwrap_or_default(), MAX_CELL_CHARACTERS)}</td> }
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
            <div class="toolbar">
                {ui::search_box("Filter rows", words.into(), filter)}
                <span class="muted small" role="status">{summary}</span>
            </div>
            {(width > MAX_COLUMNS).then(|| ui::notice(Tone::Info, cut, ()))}
            <div class="framed" tabindex="0">
                <table class="data">
                    <thead><tr>{classes.get_value().into_iter().enumerate().map(heading).collect_view()}</tr></thead>
                    <tbody>{rows}</tbody>
                </table>
            </div>
            {pager}
        </div>
    }
    .into_any()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cells(table: &Table) -> Vec<Vec<&str>> {
        std::iter::once(&table.header).chain(&table.rows).map(|row| row.iter().collect()).collect()
    }

    #[test]
    fn files_as_spreadsheets_save_them_give_the_same_table() {
        let expected = [["name", "note"], ["서울", "a, \"b\""]];
        for content in [
            "name,note\n서울,\"a, \"\"b\"\"\"",
            "\u{feff}name,note\r\n서울,\"a, \"\"b\"\"\"\r\n\r\n",
            "name;note\r서울;\"a, \"\"b\"\"\"\r",
        ] {
            assert_eq!(cells(&Table::parse(content, b",;")), expected, "{content:?}");
        }
    }

    #[test]
    fn numbers_sort_by_value_and_empty_cells_stay_last() {
        let table = Table::parse("n\tx\n$1,200\t\n\ty\n9\t\n-3,5\t\nn/a\t", b"\t");
        assert_eq!(table.arrange("", Some(Sort { column: 0, descending: false })), [3, 2, 0, 4, 1]);
        assert_eq!(table.arrange("", Some(Sort { column: 0, descending: true })), [4, 0, 2, 3, 1]);
    }

    #[test]
    fn exported_formulas_stay_text_and_numbers_stay_numbers() {
        let objects = serde_json::json!([{ "=a": "=1+1", "b": -2 }, { "b": " @x", "c": [1, 2] }]);
        assert_eq!(Table::of_objects(&objects).to_csv(), "\u{feff}'=a,b,c\n'=1+1,-2,\n,' @x,\"[1,2]\"\n");
    }

    #[test]
    fn a_filter_does_not_match_across_cells() {
        assert_eq!(Table::parse("a,b\nfo,od\nFood,x", b",").arrange("food", None), [1]);
    }
}
