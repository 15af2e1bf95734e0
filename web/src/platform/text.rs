//! Wording and tidying of text.

/// Without a bound, deep nesting would make indented JSON quadratic in size.
const MAX_INDENT: usize = 40;

fn changes_direction(character: char) -> bool {
    matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// A name without the characters that could make `gpj.exe` read as `exe.jpg`.
pub fn without_bidi_controls(text: &str) -> String {
    text.replace(changes_direction, "")
}

/// Source text with its direction-changing characters spelled out, so that it reads as it runs.
pub fn with_bidi_controls_shown(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if changes_direction(character) {
            shown.push_str(&format!("‹U+{:04X}›", u32::from(character)));
        } else {
            shown.push(character);
        }
    }
    shown
}

pub fn without_bom(text: &str) -> &str {
    text.strip_prefix('\u{feff}').unwrap_or(text)
}

/// At most `limit` characters, with an ellipsis if there were more.
pub fn shortened(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit).and_then(|(end, _)| text.get(..end)) {
        Some(start) => format!("{}…", start.trim_end()),
        None => text.into(),
    }
}

/// `awaiting_approval` as "Awaiting approval".
pub fn humanized(word: &str) -> String {
    let spaced = word.replace('_', " ");
    let mut characters = spaced.chars();
    characters.next().into_iter().map(|first| first.to_ascii_uppercase()).chain(characters).collect()
}

/// Whether each of the words occurs somewhere in the texts, in any case.
pub fn matches(words: &str, texts: &[&str]) -> bool {
    let all = texts.join("\n").to_lowercase();
    words.to_lowercase().split_whitespace().all(|word| all.contains(word))
}

pub fn grouped(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// "1 file", "2,000 files".
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

pub fn bytes(size: u64) -> String {
    match size {
        0..1000 => format!("{size} B"),
        1000..999_500 => format!("{} KB", (size + 500) / 1000),
        _ => {
            let tenths = size.saturating_add(50_000) / 100_000;
            format!("{}.{} MB", tenths / 10, tenths % 10)
        }
    }
}

/// The trimmed text, unless nothing is left: for optional inputs.
pub fn non_blank(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

/// A short label for something that a server may send as a word, a flag or an object.
pub fn label_of(value: &serde_json::Value) -> String {
    use serde_json::Value;
    let named = || ["name", "title", "label", "id"].iter().find_map(|key| value.get(key)?.as_str());
    match value {
        Value::String(text) => text.clone(),
        Value::Bool(flag) => if *flag { "Yes" } else { "No" }.into(),
        Value::Object(members) => named().map(str::to_owned).unwrap_or_else(|| {
            let given = members.iter().filter(|(_, member)| !member.is_null());
            given
                .map(|(key, member)| format!("{}: {}", humanized(key), label_of(member)))
                .collect::<Vec<_>>()
                .join(", ")
        }),
        other => other.to_string(),
    }
}

/// A title as the start of a file's name.
pub fn file_stem(title: &str) -> String {
    let words = title.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty());
    non_blank(&words.take(8).collect::<Vec<_>>().join("-").to_lowercase())
        .unwrap_or_else(|| "untitled".into())
}

/// JSON with each member on a line of its own. Keys keep their order, and numbers every digit.
pub fn pretty<J: endue_core::Json>(value: &J) -> String {
    let (compact, mut pretty) = (value.to_json_text(), String::new());
    let (mut depth, mut in_string, mut escaped, mut previous) = (0usize, false, false, ' ');
    for character in compact.chars() {
        let (after_opening, closes) = (matches!(previous, '{' | '['), matches!(character, '}' | ']'));
        if !in_string {
            depth = (depth + usize::from(after_opening)).saturating_sub(usize::from(closes));
            if previous == ',' || after_opening != closes {
                pretty.push('\n');
                pretty.extend(std::iter::repeat_n("  ", depth.min(MAX_INDENT)));
            } else if previous == ':' {
                pretty.push(' ');
            }
        }
        in_string ^= character == '"' && !escaped;
        (escaped, previous) = (in_string && character == '\\' && !escaped, character);
        pretty.push(character);
    }
    pretty
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn direction_changes_are_dropped_from_names_and_shown_in_source() {
        assert_eq!(without_bidi_controls("photo\u{202e}gpj.exe"), "photogpj.exe");
        assert_eq!(with_bidi_controls_shown("a\u{2066}b"), "a‹U+2066›b");
    }

    #[test]
    fn shortening_counts_characters() {
        assert_eq!(shortened("안녕하세요", 2), "안녕…");
        assert_eq!(shortened("안녕", 2), "안녕");
    }

    #[test]
    fn a_title_cannot_name_a_folder() {
        assert_eq!(file_stem("../Q3 보고서: draft?"), "q3-보고서-draft");
        assert_eq!(file_stem("👍"), "untitled");
    }

    #[test]
    fn json_is_indented_as_serde_would() {
        let value = serde_json::json!({ "a": [1, [], {}, { "b": "{,:\"\\" }], "c": [[null]] });
        assert_eq!(pretty(&value), format!("{value:#}"));
    }

    #[test]
    fn numbers_read_well() {
        assert_eq!(count(1_002_003, "row"), "1,002,003 rows");
        assert_eq!([999, 1499, 999_499, 999_500].map(bytes), ["999 B", "1 KB", "999 KB", "1.0 MB"]);
    }
}
