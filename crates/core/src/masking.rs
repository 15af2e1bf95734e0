//! Keeping secrets out of whatever is shown, logged, stored or exported.

use std::error::Error as _;
use std::marker::PhantomData;

use crate::json::Kind;
use crate::{Error, Json};

/// What stands in place of a secret.
pub const MASK: &str = "[redacted]";

/// A shorter text would turn up in ordinary words by chance.
const SHORTEST_SECRET: usize = 8;
/// Bounds the recursion. In a document that holds a secret, whatever lies deeper is masked whole.
const MAX_DEPTH: usize = 100;

/// Masks a set of secrets. It searches on the side of the host whose documents are `J`.
///
/// A document is masked value by value, and so is still JSON afterwards.
pub struct Masker<J> {
    secrets: Vec<String>,
    documents: PhantomData<J>,
}

impl<J> Default for Masker<J> {
    fn default() -> Self {
        Self { secrets: Vec::new(), documents: PhantomData }
    }
}

impl<J: Json> Masker<J> {
    /// This masker with one more secret, unless that is too short to be told from ordinary text.
    #[must_use]
    pub fn with(mut self, secret: &str) -> Self {
        if secret.len() >= SHORTEST_SECRET {
            self.secrets.push(secret.into());
        }
        self
    }

    /// This masker with the secret in a header's value, which may follow a scheme such as `Bearer`.
    #[must_use]
    pub fn with_header(self, value: &str) -> Self {
        match value.split_once(' ') {
            Some((_scheme, rest)) => self.with(rest).with(rest.rsplit_once(' ').map_or("", |(_, last)| last)),
            None => self.with(value),
        }
    }

    /// Whether the two have a secret in common.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.secrets.iter().any(|secret| other.secrets.contains(secret))
    }

    /// Whether a string holds one of the secrets, as it is or as JSON would escape it.
    pub fn is_revealed_by(&self, text: &J) -> bool {
        self.secrets.iter().any(|secret| {
            let quoted = J::string(secret).to_json_text();
            let escaped = quoted.get(1..quoted.len().saturating_sub(1)).unwrap_or(secret);
            text.contains(secret) || (escaped != secret && text.contains(escaped))
        })
    }

    /// Plain text, such as a message, with the secrets masked.
    pub fn text(&self, text: &str) -> String {
        self.string(J::string(text)).to_plain_text()
    }

    /// A copy of a document with the secrets masked in its strings and its members' names. A number whose
    /// digits hold one becomes a string.
    pub fn json(&self, value: &J) -> J {
        let text = value.stringify();
        match (text.as_ref().and_then(J::parse), text) {
            // Few documents hold a secret, and the host copies one far faster than a walk would.
            (Some(copy), Some(text)) if !self.is_revealed_by(&text) => copy,
            (copy, _) => self.walk(copy.as_ref().unwrap_or(value), 0),
        }
    }

    /// Text that may be JSON, with the secrets masked. JSON that holds none keeps its layout.
    pub fn json_or_text(&self, text: &str) -> String {
        let Some(document) = J::string(text).parse() else { return self.text(text) };
        // Parsing undoes escapes, and drops all but the last of the members that share a name.
        let spellings = [document.stringify(), Some(J::string(text))];
        if spellings.iter().flatten().any(|spelling| self.is_revealed_by(spelling)) {
            self.walk(&document, 0).to_json_text()
        } else {
            text.into()
        }
    }

    /// The error with the secrets masked. A source cannot be changed, so one that shows a secret is dropped.
    pub fn error(&self, mut error: Error) -> Error {
        error.message = self.text(&error.message);
        error.result = error.result.as_deref().map(|result| self.json_or_text(result));
        let mut sources = std::iter::successors(error.source(), |&source| source.source());
        if sources.any(|source| self.is_revealed_by(&J::string(&source.to_string()))) {
            error.source = None;
        }
        error
    }

    fn string(&self, text: J) -> J {
        self.secrets.iter().fold(text, |text, secret| text.replace(secret, MASK))
    }

    fn walk(&self, value: &J, depth: usize) -> J {
        match value.kind() {
            Kind::Array | Kind::Object if depth > MAX_DEPTH => J::string(MASK),
            Kind::Array => {
                let mut items = J::array();
                value.items().for_each(|item| items.push(self.walk(&item, depth + 1)));
                items
            }
            Kind::Object => {
                let mut members = J::object();
                for name in value.keys().items() {
                    let member = self.walk(&value.entry(&name).unwrap_or_else(J::null), depth + 1);
                    members.insert(&self.string(name), member);
                }
                members
            }
            Kind::String => self.string(value.clone()),
            Kind::Number => match value.stringify().filter(|digits| self.is_revealed_by(digits)) {
                Some(digits) => self.string(digits),
                None => value.clone(),
            },
            Kind::Null | Kind::Bool => value.clone(),
        }
    }
}
