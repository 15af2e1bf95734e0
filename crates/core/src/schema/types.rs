//! The `type` keyword.

use crate::Json;
use crate::json::Kind;

/// The types that a `type` keyword allows.
#[derive(Clone, Copy, Default)]
pub(super) struct AllowedTypes {
    null: bool,
    boolean: bool,
    number: bool,
    integer: bool,
    string: bool,
    array: bool,
    object: bool,
}

impl AllowedTypes {
    /// Looks for each name anywhere in the argument, so that one name, a list and `string|null` all work.
    pub fn named_in<J: Json>(argument: &J) -> Option<Self> {
        let names = argument.stringify()?;
        Some(Self {
            null: names.contains("null"),
            boolean: names.contains("boolean"),
            number: names.contains("number"),
            integer: names.contains("integer"),
            string: names.contains("string"),
            array: names.contains("array"),
            object: names.contains("object"),
        })
    }

    pub fn allow<J: Json>(self, value: &J, kind: Kind) -> bool {
        let is_whole = || value.to_f64().is_some_and(|number| number.fract() == 0.0);
        match kind {
            Kind::Null => self.null,
            Kind::Bool => self.boolean,
            Kind::Number => self.number || (self.integer && is_whole()),
            Kind::String => self.string,
            Kind::Array => self.array,
            Kind::Object => self.object,
        }
    }
}
