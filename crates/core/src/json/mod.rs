//! JSON documents that belong to the host.
//!
//! Copying a large reply into Rust costs several times what the host's own parser does, so the
//! core only looks into documents through [`Json`], and hands the same document back to the caller.

mod convert;
mod value;

pub use convert::{FromJson, ToJson};

/// The type of a JSON value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Kind {
    Null,
    Bool,
    Number,
    String,
    Array,
    Object,
}

/// A run of bytes that belongs to the host, such as one chunk of a response.
pub trait Bytes: Sized + 'static {
    /// A copy of `bytes` on the host's side.
    fn copy_of(bytes: &[u8]) -> Self;
    /// The number of bytes.
    fn size(&self) -> usize;
    /// A copy on Rust's side.
    fn to_vec(&self) -> Vec<u8>;
    /// The bytes from `start` up to `end`.
    fn slice(&self, start: usize, end: usize) -> Self;
    /// The bytes in padded standard base64.
    fn to_base64(&self) -> String;
}

/// A JSON value. Text is a JSON string, so that it can stay with the host as well.
///
/// A clone may share its contents with the original: change only what came from
/// [`object`](Json::object), [`array`](Json::array) or [`members`](Json::members).
/// No method may panic when it is called on a value of the wrong kind.
pub trait Json: Clone + 'static {
    /// The host's byte buffer.
    type Bytes: Bytes;

    /// `null`.
    fn null() -> Self;
    /// `true` or `false`.
    fn boolean(value: bool) -> Self;
    /// A number.
    fn number(value: f64) -> Self;
    /// A string.
    fn string(value: &str) -> Self;
    /// An empty array.
    fn array() -> Self;
    /// An empty object.
    fn object() -> Self;
    /// The string that `parts` spell together in UTF-8.
    fn from_utf8(parts: &[Self::Bytes]) -> Self;

    /// The value's type.
    fn kind(&self) -> Kind;
    /// The value, if it is a boolean.
    fn to_bool(&self) -> Option<bool>;
    /// The nearest float, if the value is a number.
    fn to_f64(&self) -> Option<f64>;
    /// A copy of the text, if the value is a string.
    fn to_text(&self) -> Option<String>;

    /// The member with a name known in advance. Null counts as absent.
    fn field(&self, name: &'static str) -> Option<Self>;
    /// The member named by a string or a number, even if it is null.
    fn entry(&self, key: &Self) -> Option<Self>;
    /// An object's member names, as an array.
    fn keys(&self) -> Self;
    /// An array's length, or zero.
    fn count(&self) -> usize;
    /// An array's element.
    fn at(&self, index: usize) -> Option<Self>;

    /// Sets the member with a name known in advance.
    fn set(&mut self, name: &'static str, value: Self);
    /// Sets the member named by a string or a number.
    fn insert(&mut self, key: &Self, value: Self);
    /// Appends to an array.
    fn push(&mut self, value: Self);

    /// The document that this string spells. Integers keep every digit.
    fn parse(&self) -> Option<Self>;
    /// The value as JSON text, unless it holds something that JSON cannot, such as a cycle.
    fn stringify(&self) -> Option<Self>;
    /// An array of strings as one string. Half a character at a seam meets its other half.
    fn join(&self, separator: &'static str) -> Self;
    /// Whether this string contains `needle`.
    fn contains(&self, needle: &str) -> bool;
    /// This string with each `needle` replaced.
    #[must_use]
    fn replace(&self, needle: &str, replacement: &str) -> Self;
    /// The bytes that this string spells in base64.
    fn decode_base64(&self) -> Option<Self::Bytes>;
    /// Whether this string matches a regular expression, or `None` if the expression is invalid.
    fn matches(&self, pattern: &str) -> Option<bool>;

    /// This object, with one more member.
    #[must_use]
    fn with(mut self, name: &'static str, value: Self) -> Self {
        self.set(name, value);
        self
    }

    /// This object, with one more member that is a string.
    #[must_use]
    fn with_text(self, name: &'static str, value: &str) -> Self {
        self.with(name, Self::string(value))
    }

    /// This object, with one more member if there is a value for it.
    #[must_use]
    fn with_some(self, name: &'static str, value: Option<Self>) -> Self {
        match value {
            Some(value) => self.with(name, value),
            None => self,
        }
    }

    /// The member's text, if it is a string.
    fn text(&self, name: &'static str) -> Option<String> {
        self.field(name)?.to_text()
    }

    /// The member's value, if it is a boolean.
    fn flag(&self, name: &'static str) -> Option<bool> {
        self.field(name)?.to_bool()
    }

    /// The member's value, if it is a number.
    fn float(&self, name: &'static str) -> Option<f64> {
        self.field(name)?.to_f64()
    }

    /// The first of several members that is present.
    fn any_field(&self, names: &[&'static str]) -> Option<Self> {
        names.iter().find_map(|name| self.field(name))
    }

    /// The value at the end of a path of members.
    fn path(&self, names: &[&'static str]) -> Option<Self> {
        names.iter().try_fold(self.clone(), |value, name| value.field(name))
    }

    /// An array's elements.
    fn items(&self) -> Items<Self> {
        Items { array: self.clone(), indices: 0..self.count() }
    }

    /// A new object with this one's members, which may be changed freely.
    fn members(&self) -> Self {
        let mut copy = Self::object();
        for key in self.keys().items() {
            if let Some(value) = self.entry(&key) {
                copy.insert(&key, value);
            }
        }
        copy
    }

    /// The value as JSON text on Rust's side.
    fn to_json_text(&self) -> String {
        self.stringify().and_then(|text| text.to_text()).unwrap_or_default()
    }

    /// A string's text, or any other value's JSON.
    fn to_plain_text(&self) -> String {
        self.to_text().unwrap_or_else(|| self.to_json_text())
    }

    /// The same value as another host's document, such as a `serde_json::Value`.
    fn convert<Other: Json>(&self) -> Other {
        Other::string(&self.to_json_text()).parse().unwrap_or_else(Other::null)
    }
}

/// The elements of an array.
pub struct Items<J> {
    array: J,
    indices: std::ops::Range<usize>,
}

impl<J: Json> Iterator for Items<J> {
    type Item = J;

    fn next(&mut self) -> Option<J> {
        self.array.at(self.indices.next()?)
    }
}
