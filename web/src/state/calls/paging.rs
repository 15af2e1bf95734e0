//! Finding the next page of any server's result, from the names of its fields.

use endue_core::json::Kind;

/// A result's `next_cursor` or `nextCursor` goes into the argument `cursor`, and likewise for any name.
/// Failing that, `page` counts up while the result says `has_more`.
pub fn next_arguments<J: endue_core::Json>(schema: &J, arguments: &J, data: &J) -> Option<J> {
    let (takes, has_more) = (
        schema.field("properties")?,
        data.any_field(&["has_more", "hasMore"]).and_then(|flag| flag.to_bool()),
    );
    let plain = |name: &J| name.to_plain_text().replace('_', "").to_lowercase();
    let carried = data.keys().items().find_map(|key| {
        let value = data
            .entry(&key)
            .filter(|value| value.kind() != Kind::Null && value.to_text().as_deref() != Some(""))?;
        Some((
            takes
                .keys()
                .items()
                .find(|argument| plain(&key).strip_prefix("next") == Some(&plain(argument)))?,
            value,
        ))
    });
    let counted = || {
        takes
            .field("page")
            .filter(|_| has_more == Some(true))
            .map(|_| (J::string("page"), J::number(arguments.float("page").unwrap_or(1.0) + 1.0)))
    };
    let (name, value) = carried.filter(|_| has_more != Some(false)).or_else(counted)?;
    let mut next = arguments.members();
    next.insert(&name, value);
    Some(next)
}

#[cfg(test)]
mod tests {
    use super::next_arguments;
    use serde_json::json;

    #[test]
    fn the_next_page_follows_from_names_that_match() {
        let schema = json!({ "properties": { "cursor": {}, "page": {}, "q": {} } });
        let next = |data| next_arguments(&schema, &json!({ "q": "x" }), &data);
        assert_eq!(next(json!({ "nextCursor": "c" })), Some(json!({ "q": "x", "cursor": "c" })));
        assert_eq!(next(json!({ "has_more": true })).and_then(|next| next["page"].as_f64()), Some(2.0));
        for last in [
            json!({ "next_cursor": null }),
            json!({ "next_cursor": "c", "has_more": false }),
            json!({ "next_after": "a" }),
        ] {
            assert_eq!(next(last), None);
        }
    }
}
