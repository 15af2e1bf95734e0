//! Which control a JSON Schema calls for. Whatever is not understood is edited as JSON.

use endue_core::Json;
use endue_core::json::Kind;

/// A chain of `$ref`s may be a loop.
const MAX_REFERENCES: usize = 8;

#[derive(Debug, PartialEq)]
pub enum Shape<J> {
    Text,
    Number,
    /// One of these values, each with its label.
    Choice(Vec<(J, String)>),
    /// Any of them.
    Choices(Vec<(J, String)>),
    /// A list of texts.
    Lines,
    /// An object with named members.
    Group,
    Json,
}

pub struct Member<J> {
    pub name: String,
    /// With its references followed, and without its `null` alternative.
    pub schema: J,
    pub shape: Shape<J>,
    pub description: Option<String>,
    pub is_required: bool,
    pub is_nullable: bool,
}

/// The members of an object's schema, in the order in which it gives them.
pub fn members<J: Json>(root: &J, schema: &J) -> Vec<Member<J>> {
    let schema = resolved(root, schema);
    let properties = schema.field("properties").unwrap_or_else(J::object);
    let required: Vec<_> =
        schema.field("required").iter().flat_map(Json::items).filter_map(|name| name.to_text()).collect();
    let member = |key: J| {
        let (name, declared) = (key.to_text()?, properties.entry(&key)?);
        let (schema, is_nullable) = without_null(root, resolved(root, &declared));
        let description = declared.text("description").or_else(|| schema.text("description"));
        Some(Member {
            is_required: required.contains(&name),
            name,
            shape: shape(root, &schema),
            schema,
            description,
            is_nullable,
        })
    };
    properties.keys().items().filter_map(member).collect()
}

fn resolved<J: Json>(root: &J, schema: &J) -> J {
    let target = |schema: &J| {
        let mut segments = schema
            .text("$ref")?
            .strip_prefix('#')?
            .split('/')
            .skip(1)
            .map(|name| name.replace("~1", "/").replace("~0", "~"))
            .collect::<Vec<_>>()
            .into_iter();
        segments.try_fold(root.clone(), |place, name| place.entry(&J::string(&name)))
    };
    std::iter::successors(Some(schema.clone()), target)
        .take(MAX_REFERENCES)
        .last()
        .unwrap_or_else(|| schema.clone())
}

fn types<J: Json>(schema: &J) -> Vec<String> {
    schema.field("type").map_or_else(Vec::new, |kind| {
        kind.to_text().into_iter().chain(kind.items().filter_map(|kind| kind.to_text())).collect()
    })
}

fn alternatives<J: Json>(schema: &J) -> Vec<J> {
    schema.any_field(&["anyOf", "oneOf"]).iter().flat_map(Json::items).collect()
}

fn without_null<J: Json>(root: &J, schema: J) -> (J, bool) {
    let (nulls, others): (Vec<_>, Vec<_>) =
        alternatives(&schema).into_iter().partition(|one| types(one) == ["null"]);
    let lists_null =
        schema.field("enum").is_some_and(|values| values.items().any(|value| value.kind() == Kind::Null));
    let is_nullable = !nulls.is_empty()
        || lists_null
        || types(&schema).iter().any(|kind| kind == "null")
        || schema.flag("nullable") == Some(true);
    match others.as_slice() {
        [only] if only.field("const").is_none() => (resolved(root, only), is_nullable),
        _ => (schema, is_nullable),
    }
}

fn choices<J: Json>(schema: &J) -> Option<Vec<(J, String)>> {
    if let Some(values) = schema.field("enum") {
        let name = |index| schema.field("enumNames")?.at(index)?.to_text();
        let named = values.items().enumerate().filter(|(_, value)| value.kind() != Kind::Null);
        return Some(
            named
                .map(|(index, value)| (value.clone(), name(index).unwrap_or_else(|| value.to_plain_text())))
                .collect(),
        );
    }
    let titled = |one: &J| {
        one.field("const")
            .map(|value| (value.clone(), one.text("title").unwrap_or_else(|| value.to_plain_text())))
    };
    alternatives(schema)
        .iter()
        .filter(|one| types(*one) != ["null"])
        .map(titled)
        .collect::<Option<Vec<_>>>()
        .filter(|choices| !choices.is_empty())
}

fn shape<J: Json>(root: &J, schema: &J) -> Shape<J> {
    if let Some(choices) = choices(schema) {
        return Shape::Choice(choices);
    }
    let kinds = types(schema);
    match kinds.iter().map(String::as_str).filter(|kind| *kind != "null").collect::<Vec<_>>().as_slice() {
        ["string"] => Shape::Text,
        ["number" | "integer"] => Shape::Number,
        ["boolean"] => Shape::Choice([true, false].map(|flag| (J::boolean(flag), flag.to_string())).into()),
        ["object"] if schema.field("properties").is_some_and(|members| members.keys().count() > 0) => {
            Shape::Group
        }
        ["array"] => {
            match schema.field("items").map(|items| resolved(root, &items)) {
                Some(items) => choices(&items)
                    .map(Shape::Choices)
                    .unwrap_or(if types(&items) == ["string"] { Shape::Lines } else { Shape::Json }),
                None => Shape::Json,
            }
        }
        _ => Shape::Json,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::{Value, json};

    fn only(member: Value) -> (Shape<Value>, bool) {
        let definitions = json!({ "n": { "type": "integer" }, "loop": { "$ref": "#/$defs/loop" } });
        let root = json!({ "properties": { "a": member }, "$defs": definitions });
        let member = members(&root, &root).remove(0);
        (member.shape, member.is_nullable)
    }

    #[test]
    fn null_is_found_in_each_way_that_it_is_written() {
        assert_eq!(only(json!({ "type": ["string", "null"] })), (Shape::Text, true));
        assert_eq!(
            only(json!({ "anyOf": [{ "$ref": "#/$defs/n" }, { "type": "null" }] })),
            (Shape::Number, true)
        );
        assert_eq!(
            only(json!({ "enum": ["x", null] })),
            (Shape::Choice(vec![(json!("x"), "x".into())]), true)
        );
        assert_eq!(only(json!({ "type": "array", "items": { "type": "string" } })), (Shape::Lines, false));
    }

    #[test]
    fn what_is_not_understood_is_json() {
        for schema in [
            json!({ "$ref": "#/$defs/loop" }),
            json!({ "$ref": "#/nowhere" }),
            json!(true),
            json!({ "oneOf": [{ "type": "string" }, { "type": "number" }] }),
        ] {
            assert_eq!(only(schema).0, Shape::Json);
        }
    }
}
