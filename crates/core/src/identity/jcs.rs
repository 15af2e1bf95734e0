use serde_json::Value;

use crate::{Result, error};

/// The canonical form of RFC 8785. An integer that this form would round is refused, since a
/// signature over it would vouch for another number.
pub fn canonicalize(value: &Value) -> Result<String> {
    if let Some(number) = rounded_integer(value) {
        return Err(error!(
            InvalidInput,
            "{number} is too large to be signed exactly. Write it as a string."
        ));
    }
    serde_jcs::to_string(value)
        .map_err(|cause| error!(InvalidInput, "The value has no canonical form: {cause}").caused_by(cause))
}

fn rounded_integer(value: &Value) -> Option<String> {
    match value {
        Value::Array(items) => items.iter().find_map(rounded_integer),
        Value::Object(members) => members.values().find_map(rounded_integer),
        Value::Number(number) if !number.is_f64() => Some(number.to_string())
            .filter(|digits| serde_jcs::to_string(number).ok().as_ref() != Some(digits)),
        _ => None,
    }
}
