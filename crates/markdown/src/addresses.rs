//! Which addresses may be links, and finding bare ones in a text.

const SAFE_STARTS: [&str; 3] = ["https://", "http://", "mailto:"];

/// The address, if it is of a kind that is safe to link to.
pub fn safe_link(address: &str) -> Option<&str> {
    let starts_with =
        |start: &&str| address.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start));
    SAFE_STARTS.iter().any(starts_with).then_some(address)
}

/// The text before the first bare web address, that address, and the rest.
pub fn around_address(text: &str) -> Option<(&str, &str, &str)> {
    let starts_address = |&(at, _): &(usize, &str)| {
        text.get(at..).is_some_and(|rest| rest.starts_with("https://") || rest.starts_with("http://"))
    };
    let (before, rest) = text.split_at_checked(text.match_indices("http").find(starts_address)?.0)?;
    let word = rest.split(|letter: char| !letter.is_ascii_graphic() || "<>\"".contains(letter)).next()?;
    let closes_own_bracket = word.contains('(');
    let address =
        word.trim_end_matches(|letter| ".,;:!?'".contains(letter) || (letter == ')' && !closes_own_bracket));
    Some((before, address, rest.strip_prefix(address)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_web_and_mail_addresses_are_links() {
        for safe in ["https://a.test/x", "HTTP://a.test", "mailto:team@a.test"] {
            assert_eq!(safe_link(safe), Some(safe));
        }
        for unsafe_ in
            ["javascript:x", " javascript:x", "java\tscript:x", "data:text/html,x", "//a.test", "#/x", ""]
        {
            assert_eq!(safe_link(unsafe_), None, "{unsafe_:?}");
        }
    }

    #[test]
    fn a_bare_address_ends_before_punctuation_and_korean_particles() {
        assert_eq!(around_address("(see https://a.test/x_y)."), Some(("(see ", "https://a.test/x_y", ").")));
        assert_eq!(around_address("http://a.test에서"), Some(("", "http://a.test", "에서")));
        assert_eq!(around_address("httpd"), None);
    }
}
