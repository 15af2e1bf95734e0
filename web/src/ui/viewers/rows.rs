//! Rows and columns: read from CSV, TSV or JSON, put in order, and written as CSV.

use csv::{ReaderBuilder, StringRecord};
use endue_core::{Json, json::Kind};

use super::cells::{self, Key, Notation};
use crate::ui::sorted;

const SAMPLE_ROWS: usize = 50;

pub struct Table {
    /// Lines above the header.
    pub notes: Vec<String>,
    pub header: StringRecord,
    pub rows: Vec<StringRecord>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Sort {
    pub column: usize,
    pub descending: bool,
}

impl Table {
    /// Spreadsheets in many countries write semicolons, so the first lines decide among `delimiters`.
    pub fn parse(content: &str, delimiters: &[u8]) -> Self {
        let records = |delimiter| {
            let mut reader = ReaderBuilder::new();
            reader.delimiter(delimiter).has_headers(false).flexible(true);
            // Reading valid text from memory, with rows of any length, cannot fail.
            reader.from_reader(content.as_bytes()).into_records().flatten().filter(|row| used_width(row) > 0)
        };
        // The right delimiter splits the most rows, and of two that do, the first of them more finely.
        let fit = |&delimiter: &u8| {
            let split: Vec<_> = records(delimiter)
                .take(SAMPLE_ROWS)
                .filter(|row| used_width(row) > 1)
                .map(|row| row.len())
                .collect();
            (split.len(), split.first().copied())
        };
        let mut rows: Vec<_> =
            records(delimiters.iter().copied().rev().max_by_key(fit).unwrap_or(b',')).collect();
        // A title or a note above the table fills one cell only.
        let header_at = rows.iter().take(SAMPLE_ROWS).position(|row| used_width(row) > 1);
        let header_at =
            header_at.filter(|at| rows.get(at + 1).is_some_and(|next| used_width(next) > 1)).unwrap_or(0);
        let notes = rows.drain(..header_at).map(|row| row.as_slice().to_owned()).collect();
        let header = if rows.is_empty() { StringRecord::new() } else { rows.remove(0) };
        Self { notes, header, rows }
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
        Self { notes: Vec::new(), rows: rows.collect(), header: names.iter().map(J::to_plain_text).collect() }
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

    pub fn width(&self) -> usize {
        self.rows.iter().map(used_width).fold(used_width(&self.header), usize::max)
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.rows.iter().filter_map(move |row| row.get(column)).filter(|cell| !cell.trim().is_empty())
    }

    pub fn is_numeric(&self, column: usize) -> bool {
        self.cells(column).next().is_some() && self.cells(column).take(SAMPLE_ROWS).all(cells::is_number)
    }

    pub fn ambiguous_date(&self, column: usize) -> Option<&str> {
        cells::ambiguous_date(&self.cells(column).collect::<Vec<_>>())
    }

    /// The positions of the rows that hold `words`, in order. Empty cells come last either way.
    /// `day_first` decides for dates that their column leaves ambiguous.
    pub fn arrange(&self, words: &str, sort: Option<Sort>, day_first: bool) -> Vec<usize> {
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
        let notation = Notation::of(&self.cells(column).collect::<Vec<_>>(), day_first);
        let keyed: Vec<_> = rows
            .map(|(position, row)| (Key::of(row.get(column).unwrap_or_default(), notation), position))
            .collect();
        let sorted = sorted(&keyed, |(left, _), (right, _)| left.compare(right, descending));
        sorted.map(|&(_, position)| position).collect()
    }
}

/// How many cells a row has, up to its last that is not blank.
fn used_width(row: &StringRecord) -> usize {
    row.len() - row.iter().rev().take_while(|cell| cell.trim().is_empty()).count()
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
        let table = Table::parse("n\tx\n$1,200\t\n\ty\n9\t\n-3.5\t\nn/a\t", b"\t");
        assert_eq!(table.arrange("", Some(Sort { column: 0, descending: false }), false), [3, 2, 0, 4, 1]);
        assert_eq!(table.arrange("", Some(Sort { column: 0, descending: true }), false), [4, 0, 2, 3, 1]);
    }

    #[test]
    fn titles_and_blank_rows_and_columns_are_no_part_of_the_table() {
        let table = Table::parse("sep=;\nSales, by city\n\na;b;\n  \n1,5;2;\n;;\n", b",;");
        assert_eq!(table.notes, ["sep=", "Sales, by city"]);
        assert_eq!((table.width(), cells(&table)), (2, vec![vec!["a", "b", ""], vec!["1,5", "2", ""]]));
    }

    #[test]
    fn exported_formulas_stay_text_and_numbers_stay_numbers() {
        let objects = serde_json::json!([{ "=a": "=1+1", "b": -2 }, { "b": " @x", "c": [1, 2] }]);
        assert_eq!(Table::of_objects(&objects).to_csv(), "\u{feff}'=a,b,c\n'=1+1,-2,\n,' @x,\"[1,2]\"\n");
    }

    #[test]
    fn a_filter_does_not_match_across_cells() {
        assert_eq!(Table::parse("a,b\nfo,od\nFood,x", b",").arrange("food", None, false), [1]);
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_text_makes_a_table_that_sorts_and_exports_no_formula(content in "[a1,;.\"=@ 한\t\r\n-]{0,80}") {
            let table = Table::parse(&content, b",;\t");
            let order = table.arrange("", Some(Sort { column: 0, descending: true }), false);
            assert_eq!(order.len(), table.rows.len());
            let exported = table.to_csv();
            let mut reader = ReaderBuilder::new();
            for row in reader.has_headers(false).flexible(true).from_reader(exported.as_bytes()).records() {
                assert!(row.unwrap().iter().all(|cell| !cell.trim_start().starts_with(['=', '@'])));
            }
        }
    }
}
