//! RFC 6570 templates, for values that are plain text.

use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};

const ALL_BUT_UNRESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const UNSAFE: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'\\')
    .add(b'^')
    .add(b'`')
    .add(b'{')
    .add(b'|')
    .add(b'}');
const OPERATORS: [char; 7] = ['+', '#', '.', '/', ';', '?', '&'];

/// Each stretch of literal text, with the expression after it.
fn parts(template: &str) -> impl Iterator<Item = (&str, &str)> {
    template
        .split_inclusive('}')
        .map(|part| part.strip_suffix('}').and_then(|part| part.split_once('{')).unwrap_or((part, "")))
}

fn names(expression: &str) -> impl Iterator<Item = &str> {
    expression
        .trim_start_matches(OPERATORS)
        .split(',')
        .filter_map(|name| name.split([':', '*']).next())
        .filter(|name| !name.is_empty())
}

/// The variables, each with whether the address needs it.
pub fn variables(template: &str) -> Vec<(&str, bool)> {
    parts(template)
        .flat_map(|(_, expression)| {
            names(expression).map(|name| (name, !expression.starts_with(['?', '&', ';', '#'])))
        })
        .collect()
}

pub fn expand(template: &str, value_of: impl Fn(&str) -> Option<String>) -> String {
    let mut uri = String::new();
    for (literal, expression) in parts(template) {
        uri.push_str(literal);
        let operator = expression.chars().next().filter(|first| OPERATORS.contains(first));
        let escaped = if matches!(operator, Some('+' | '#')) { UNSAFE } else { ALL_BUT_UNRESERVED };
        let values = names(expression).filter_map(|name| Some((name, value_of(name)?)));
        for (index, (name, value)) in values.enumerate() {
            uri.extend(match (operator, index) {
                (None | Some('+'), 0) => None,
                (None | Some('+' | '#'), 1..) => Some(','),
                (Some('?'), 1..) => Some('&'),
                (other, _) => other,
            });
            if matches!(operator, Some(';' | '?' | '&')) {
                uri.extend([name, "="]);
            }
            uri.extend(utf8_percent_encode(&value, escaped));
        }
    }
    uri
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_operator_expands_as_the_standard_says() {
        let value_of = |name: &str| (name != "none").then(|| format!("{name} /"));
        for (template, uri) in [
            ("x://{a}/{a,b}", "x://a%20%2F/a%20%2F,b%20%2F"),
            ("file:///{+a}{#b}", "file:///a%20/#b%20/"),
            ("x:{/a,none}{?none,a,b*}", "x:/a%20%2F?a=a%20%2F&b=b%20%2F"),
            ("x://plain}{", "x://plain}{"),
        ] {
            assert_eq!(expand(template, value_of), uri);
        }
        assert_eq!(variables("x://{id}{?q,n:3}"), [("id", true), ("q", false), ("n", false)]);
    }

    proptest::proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_value_cannot_leave_its_place_in_any_template(template in "[a{}+?,*:1/한]{0,16}", value in "\\PC{0,8}") {
            assert!(variables(&template).iter().all(|(name, _)| template.contains(name)));
            assert!(!expand(&template, |_| Some(format!("{value}\n"))).contains('\n'));
            assert!(!expand("{a}", |_| Some(value.clone())).contains(['/', '?', '#']));
        }
    }
}
