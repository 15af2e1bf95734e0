//! What a table's cells mean, for sorting: numbers and dates as spreadsheets write them, or text.

use std::cmp::Ordering;

const MONTHS: &str = "january february march april may june july august september october november december";
/// As spreadsheets read a year of two digits: 29 is 2029, and 30 is 1930.
const FIRST_SHORT_YEAR_OF_1900S: u32 = 30;

/// How a column writes its values. One cell may not tell, so the whole column is asked.
#[derive(Clone, Copy)]
pub struct Notation {
    decimal_comma: bool,
    day_first: bool,
}

impl Notation {
    /// `day_first` stands where no date in the column settles it.
    pub fn of(cells: &[&str], day_first: bool) -> Self {
        Self {
            decimal_comma: cells.iter().any(|cell| shows_decimal_comma(cell)),
            day_first: shows_day_first(cells).unwrap_or(day_first),
        }
    }
}

/// A date such as `01/02/2027`, if nothing in its column tells its day from its month.
pub fn ambiguous_date<'a>(cells: &[&'a str]) -> Option<&'a str> {
    let example = cells.iter().copied().find(|cell| date(cell, true) != date(cell, false))?;
    shows_day_first(cells).is_none().then_some(example)
}

fn shows_day_first(cells: &[&str]) -> Option<bool> {
    cells.iter().find_map(|cell| {
        let (day_first, month_first) = (date(cell, true).is_some(), date(cell, false).is_some());
        (day_first != month_first).then_some(day_first)
    })
}

/// `1.234,5` and `79,80` do. `1,234` could be either.
fn shows_decimal_comma(cell: &str) -> bool {
    cell.rsplit_once(',').is_some_and(|(whole, fraction)| {
        !fraction.contains('.')
            && (whole.contains('.') || fraction.bytes().filter(u8::is_ascii_digit).count() != 3)
            && number(cell, true).is_some()
    })
}

#[derive(PartialEq, PartialOrd)]
pub enum Key {
    /// The float, and then the digits that it may have lost.
    Number(f64, i128),
    /// From the year down to the second. The text orders fractions of a second.
    Date([u32; 6], String),
    Text(String),
    Empty,
}

impl Key {
    pub fn of(cell: &str, notation: Notation) -> Self {
        let cell = cell.trim();
        if cell.is_empty() {
            Self::Empty
        } else if let Some(date) = date(cell, notation.day_first) {
            Self::Date(date, cell.into())
        } else if let Some(number) = number(cell, notation.decimal_comma) {
            Self::Number(number, cell.parse().unwrap_or(number as i128))
        } else {
            Self::Text(cell.to_lowercase())
        }
    }

    /// Empty cells come last either way.
    pub fn compare(&self, other: &Self, descending: bool) -> Ordering {
        let order = self.partial_cmp(other).unwrap_or(Ordering::Equal);
        if descending && *self != Self::Empty && *other != Self::Empty { order.reverse() } else { order }
    }
}

pub fn is_number(cell: &str) -> bool {
    number(cell, false).is_some()
}

/// Such as `-3.5`, `-$1,200`, `(1,200)`, `35-`, `12%` or `1 234,5`.
fn number(cell: &str, decimal_comma: bool) -> Option<f64> {
    let grouping = if decimal_comma { '.' } else { ',' };
    let kept = cell
        .chars()
        .map(plain)
        .filter(|&sign| sign != grouping && !sign.is_whitespace() && !"$€£₩¥%'’".contains(sign));
    let bare: String = kept.map(|sign| if sign == ',' { '.' } else { sign }).collect();
    let debit = bare.strip_suffix('-').or_else(|| bare.strip_prefix('(')?.strip_suffix(')'));
    let size: f64 = debit.unwrap_or(&bare).parse().ok().filter(|size: &f64| size.is_finite())?;
    Some(if debit.is_some() { -size } else { size })
}

/// The ASCII form of a typographic minus or a full-width character.
fn plain(sign: char) -> char {
    match sign {
        '−' => '-',
        '！'..='～' => char::from_u32(u32::from(sign) - u32::from('！') + u32::from('!')).unwrap_or(sign),
        other => other,
    }
}

/// Such as `2027-01-02T15:04:05Z`, `2027. 1. 2.`, `2.1.2027`, `1/2/27 3:04 PM` or `Jan 2, 2027`.
fn date(cell: &str, day_first: bool) -> Option<[u32; 6]> {
    let is_iso = cell.starts_with(|first: char| first.is_ascii_digit()) && cell.find('-') == Some(4);
    let separates = |sign: char| !sign.is_ascii_alphanumeric() || (is_iso && matches!(sign, 'T' | 'Z'));
    let mut words = cell.split(separates).filter(|word| !word.is_empty());
    let [first, second, third] = [words.next()?, words.next()?, words.next()?];
    let has_slashes = cell.contains('/');
    let is_day_first = day_first || cell.contains(&format!("{first}.")) || month_named(second).is_some();
    let (year, month, day) = match first.len() {
        _ if month_named(first).is_some() => (third, first, second),
        4 => (first, second, third),
        _ if is_day_first => (third, second, first),
        _ => (third, first, second),
    };
    let year = match (year.len(), year.parse().ok()?) {
        (4, year) => year,
        // Otherwise a version such as 1.2.10 would be a date.
        (2, _) if !has_slashes && month_named(month).is_none() => return None,
        (2, year @ ..FIRST_SHORT_YEAR_OF_1900S) => 2000 + year,
        (2, year) => 1900 + year,
        _ => return None,
    };
    let up_to = |last, word: &str| word.parse().ok().filter(|at| word.len() <= 2 && (1..=last).contains(at));
    let (month, day) = (month_named(month).or_else(|| up_to(12, month))?, up_to(31, day)?);

    let mut time = words.clone().map_while(|word| word.parse::<u32>().ok());
    let [hour, minute, second] = [(); 3].map(|()| time.next().unwrap_or(0));
    let hour = match words.next_back().map(str::to_ascii_lowercase).as_deref() {
        Some("am") => hour % 12,
        Some("pm") => hour % 12 + 12,
        _ => hour,
    };
    Some([year, month, day, hour, minute, second])
}

fn month_named(word: &str) -> Option<u32> {
    let begins =
        |name: &str| name.get(..word.len().max(3)).is_some_and(|start| start.eq_ignore_ascii_case(word));
    MONTHS.split(' ').zip(1..).find(|(name, _)| begins(name)).map(|(_, month)| month)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_ascending(cells: &[&str]) {
        let keys: Vec<_> = cells.iter().map(|cell| Key::of(cell, Notation::of(cells, false))).collect();
        assert!(keys.is_sorted_by(|left, right| left < right), "{cells:?}");
    }

    #[test]
    fn numbers_sort_by_value_however_a_column_writes_them() {
        assert_ascending(&[
            "(1,200)",
            "35.25-",
            "−5",
            "-$3.5",
            "9",
            "１０．５",
            "12%",
            "1'000",
            "$1,200",
            "n/a",
            "",
        ]);
        assert_ascending(&["79,80", "1.042", "2\u{a0}000,5"]);
        assert_ascending(&["1.042", "79.80", "1,042"]);
        assert_ascending(&["9007199254740992", "9007199254740993"]);
    }

    #[test]
    fn dates_sort_by_time_however_a_column_writes_them() {
        assert_ascending(&["2026-12-31", "2027-01-02T09:00:00.25Z", "2027-01-02T09:00:00.50Z"]);
        assert_ascending(&["2026. 9. 30.", "2026. 10. 1.", "2026년 10월 12일"]);
        assert_ascending(&["12/31/99", "2/1/27", "10/1/27 12:05 AM", "10/1/27 9:00 AM", "10/1/27 1:00 PM"]);
        assert_ascending(&["31/12/2026", "02/01/2027", "01/02/2027"]);
        assert_ascending(&["2.1.2027", "1.2.2027"]);
        assert_ascending(&["Dec 9, 2026", "2-Jan-27", "1 February 2027", "June 1, 2027"]);
        for other in ["1.2.10", "10.0.0.1", "1,234,567", "1 010,2500", "Marketing 12 2027"] {
            assert_eq!(date(other, true), None, "{other}");
        }
    }

    #[test]
    fn a_column_that_could_be_read_both_ways_is_pointed_out() {
        assert_eq!(ambiguous_date(&["1/1/2027", "01/02/2027", "02/01/2027"]), Some("01/02/2027"));
        for settled in [["01/02/2027", "13/01/2027"], ["1.2.2027", "2.1.2027"], ["2027-01-02", "text"]] {
            assert_eq!(ambiguous_date(&settled), None, "{settled:?}");
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_day_reads_the_same_in_each_notation(year in 1930..2030_u32, month in 1..=12_u32, day in 1..=28_u32) {
            let name = MONTHS.split(' ').nth(month as usize - 1).unwrap().split_at(3).0.to_uppercase();
            for (cell, day_first) in [
                (format!("{year}-{month:02}-{day:02}"), true),
                (format!("{month}/{day}/{:02}", year % 100), false),
                (format!("{day:02}/{month:02}/{year}"), true),
                (format!("{day}.{month}.{year}"), false),
                (format!("{name} {day}, {year}"), true),
                (format!("{day}-{name}-{year}"), false),
            ] {
                assert_eq!(date(&cell, day_first), Some([year, month, day, 0, 0, 0]), "{cell}");
            }
        }
    }
}
