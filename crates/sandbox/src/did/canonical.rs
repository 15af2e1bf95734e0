//! RFC 8785, written here so that the sandbox does not check the client with the client's own library.

use serde_json::Value;

pub fn canonical(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(canonical).collect::<Vec<_>>().join(",")),
        Value::Object(members) => {
            let mut members: Vec<_> = members.iter().collect();
            members.sort_by(|(a, _), (b, _)| a.encode_utf16().cmp(b.encode_utf16()));
            let pair =
                |(key, value): (&String, _)| format!("{}:{}", Value::from(key.as_str()), canonical(value));
            format!("{{{}}}", members.into_iter().map(pair).collect::<Vec<_>>().join(","))
        }
        Value::Number(number) => as_ecmascript(number.as_f64().unwrap_or_default()),
        _ => value.to_string(),
    }
}

fn as_ecmascript(number: f64) -> String {
    match number.abs() {
        0.0 => "0".into(),
        ..1e-6 => format!("{number:e}"),
        1e21.. => format!("{number:e}").replace('e', "e+"),
        _ => number.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::canonical;

    #[test]
    fn writes_numbers_as_javascript_does() {
        let numbers = json!([333333333.3333333, 1e30, 4.50, 2e-3, 1e-27, -0.0, 1e20, 1e-6]);
        assert_eq!(
            canonical(&numbers),
            "[333333333.3333333,1e+30,4.5,0.002,1e-27,0,100000000000000000000,0.000001]"
        );
    }

    #[test]
    fn sorts_keys_by_utf16_units() {
        assert_eq!(
            canonical(&json!({ "\u{fb33}": 1, "😀": 2, "\r": 3 })),
            "{\"\\r\":3,\"😀\":2,\"\u{fb33}\":1}"
        );
    }
}
