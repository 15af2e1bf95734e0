//! Colours for code, by what most languages share. A library of grammars would outweigh the whole app.

const KEYWORDS: &str = "and as async await break case catch class const continue def elif else enum except export \
    false False fn for from func function if impl import in interface let match mut new None not null or pub \
    return struct switch throw true True try type use var while with yield \
    AND AS BY DESC FROM GROUP JOIN LIMIT ON OR ORDER SELECT WHERE";

#[derive(Clone, Copy)]
pub struct Language {
    comment: &'static str,
    quotes: &'static str,
}

impl Language {
    /// By a file's extension or the name on a fenced block.
    pub fn named(name: &str) -> Option<Self> {
        let (comment, quotes) = match name.to_ascii_lowercase().as_str() {
            "js" | "mjs" | "jsx" | "ts" | "tsx" | "javascript" | "typescript" | "go" | "c" | "h" | "cpp"
            | "cs" | "java" | "kt" | "swift" | "php" => ("//", "\"'`"),
            "rs" | "rust" | "json" | "jsonl" => ("//", "\""),
            "py" | "python" | "rb" | "ruby" | "sh" | "bash" | "shell" | "toml" | "yaml" | "yml" | "r" => {
                ("#", "\"'")
            }
            "sql" | "lua" => ("--", "\"'"),
            _ => return None,
        };
        Some(Self { comment, quotes })
    }

    /// Cuts a line into pieces, each with its CSS class if it has a colour.
    pub fn pieces(self, line: &str) -> Vec<(Option<&'static str>, &str)> {
        let mut pieces = Vec::new();
        let (mut plain_from, mut at) = (0, 0);
        while let Some(rest) = line.get(at..).filter(|rest| !rest.is_empty()) {
            let (class, length) = self.first_token(rest);
            if class.is_some() {
                pieces.extend(
                    line.get(plain_from..at).filter(|plain| !plain.is_empty()).map(|plain| (None, plain)),
                );
                pieces.extend(rest.get(..length).map(|token| (class, token)));
                plain_from = at + length;
            }
            at += length;
        }
        pieces.extend(line.get(plain_from..).filter(|plain| !plain.is_empty()).map(|plain| (None, plain)));
        pieces
    }

    fn first_token(self, text: &str) -> (Option<&'static str>, usize) {
        let in_word = |character: char| character.is_alphanumeric() || character == '_';
        match text.chars().next() {
            _ if text.starts_with(self.comment) => (Some("token-comment"), text.len()),
            Some(quote) if self.quotes.contains(quote) => (Some("token-string"), quoted_length(text, quote)),
            Some(first) if in_word(first) => {
                let word = text.split(|character| !in_word(character)).next().unwrap_or(text);
                let keyword = KEYWORDS.split(' ').any(|keyword| keyword == word).then_some("token-keyword");
                (first.is_ascii_digit().then_some("token-number").or(keyword), word.len())
            }
            other => (None, other.map_or(1, char::len_utf8)),
        }
    }
}

fn quoted_length(text: &str, quote: char) -> usize {
    let mut escaped = false;
    let closing = text.char_indices().skip(1).find(|&(_, character)| {
        let closes = character == quote && !escaped;
        escaped = character == '\\' && !escaped;
        closes
    });
    closing.map_or(text.len(), |(at, _)| at + 1)
}

#[cfg(test)]
mod tests {
    use super::Language;

    #[test]
    fn a_line_is_cut_into_coloured_pieces_that_add_up_to_it() {
        let line = r#"let 값 = "a \" // b" + 12; // 끝"#;
        let pieces = Language::named("JS").unwrap().pieces(line);
        assert_eq!(pieces.iter().map(|(_, text)| *text).collect::<String>(), line);
        let coloured: Vec<_> =
            pieces.iter().filter(|(class, _)| class.is_some()).map(|(_, text)| *text).collect();
        assert_eq!(coloured, ["let", r#""a \" // b""#, "12", "// 끝"]);
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_pieces_of_any_line_add_up_to_it(line in "[a1./#\"'`\\\\ 한😀-]{0,30}", name in "js|py|sql|rs") {
            let pieces = Language::named(&name).unwrap().pieces(&line);
            assert_eq!(pieces.iter().map(|(_, text)| *text).collect::<String>(), line);
        }
    }
}
