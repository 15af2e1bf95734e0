//! Writing the tools' input schemas, and holding arguments to them.

use regex_lite::Regex;
use serde_json::{Map, Value, json};

use crate::wire::ValueExt;

/// One argument of a tool.
pub struct Field {
    name: &'static str,
    required: bool,
    schema: Value,
}

impl Field {
    fn new(name: &'static str, kind: &str) -> Self {
        Self { name, required: true, schema: json!({ "type": kind }) }
    }

    pub fn with(self, keyword: &str, value: impl Into<Value>) -> Self {
        Self { schema: self.schema.and(json!({ keyword: value.into() })), ..self }
    }

    pub fn optional(self) -> Self {
        Self { required: false, ..self }
    }

    pub fn default(self, value: impl Into<Value>) -> Self {
        self.optional().with("default", value)
    }

    pub fn max_length(self, max: u32) -> Self {
        self.with("maxLength", max)
    }

    pub fn length(self, min: u32, max: u32) -> Self {
        self.with("minLength", min).max_length(max)
    }

    pub fn range(self, min: u32, max: u32) -> Self {
        self.with("minimum", min).with("maximum", max)
    }

    pub fn one_of(self, values: &[&str]) -> Self {
        self.with("enum", values)
    }
}

pub fn string(name: &'static str) -> Field {
    Field::new(name, "string")
}

pub fn integer(name: &'static str) -> Field {
    Field::new(name, "integer")
}

pub fn boolean(name: &'static str) -> Field {
    Field::new(name, "boolean")
}

pub fn object(name: &'static str) -> Field {
    Field::new(name, "object")
}

pub fn array(name: &'static str) -> Field {
    Field::new(name, "array")
}

/// The schema of an object that has these fields and no others.
pub fn input(fields: impl IntoIterator<Item = Field>) -> Value {
    let mut properties = Map::new();
    let mut required = Vec::new();
    for field in fields {
        required.extend(field.required.then_some(field.name));
        properties.insert(field.name.into(), field.schema);
    }
    let schema = json!({ "type": "object", "properties": properties, "additionalProperties": false });
    if required.is_empty() { schema } else { schema.and(json!({ "required": required })) }
}

/// Checks arguments against a schema made by [`input`].
pub fn check(schema: &Value, arguments: &Value) -> Result<(), String> {
    let given = arguments.as_object().ok_or("arguments must be an object")?;
    let mut required = schema.list("required").iter().filter_map(Value::as_str);
    if let Some(missing) = required.find(|name| !given.contains_key(*name)) {
        return Err(format!("{missing} is required"));
    }
    given.iter().try_for_each(|(name, value)| {
        let field =
            schema.at("properties").get(name).ok_or(format!("{name} is not an argument of this tool"))?;
        let mut keywords = field.as_object().into_iter().flatten();
        match keywords.find(|(keyword, bound)| !satisfies(value, keyword, bound)) {
            Some((keyword, bound)) => Err(format!("{name} must have {keyword} {bound}")),
            None => Ok(()),
        }
    })
}

fn satisfies(value: &Value, keyword: &str, bound: &Value) -> bool {
    let text = value.as_str().unwrap_or_default();
    let length = || Some(text.chars().count() as u64);
    match (keyword, bound.as_str()) {
        ("type", Some("string")) => value.is_string(),
        ("type", Some("integer")) => value.as_f64().is_some_and(|number| number.fract() == 0.0),
        ("type", Some("boolean")) => value.is_boolean(),
        ("type", Some("array")) => value.is_array(),
        ("type", _) => value.is_object(),
        ("enum", _) => bound.as_array().is_some_and(|allowed| allowed.contains(value)),
        ("minLength", _) if value.is_string() => length() >= bound.as_u64(),
        ("maxLength", _) if value.is_string() => length() <= bound.as_u64(),
        ("pattern", Some(pattern)) if value.is_string() => {
            Regex::new(pattern).is_ok_and(|re| re.is_match(text))
        }
        ("minimum", _) if value.is_number() => value.as_f64() >= bound.as_f64(),
        ("maximum", _) if value.is_number() => value.as_f64() <= bound.as_f64(),
        _ => true,
    }
}
