//! Checks values against JSON Schema 2020-12, 2019-09 and draft-07, without generating code.
//!
//! A schema is compiled into a table once, and the value is read where it lies, on the host's side.
//! `format` is an annotation, as the specification has it. Nothing is fetched for a `$ref`.

mod check;
mod compile;
mod patterns;
mod types;
pub mod typescript;

pub use compile::Schema;

use crate::{Issue, Json};

/// How `value` differs from `schema`: at most 20 issues, and none if it fits.
pub fn check<J: Json>(schema: &J, value: &J) -> Vec<Issue> {
    Schema::new(schema).check(value)
}

/// The part of `root` that a reference such as `#/$defs/item` points to.
fn resolve<J: Json>(root: &J, reference: &str) -> Option<J> {
    let (document, fragment) = reference.split_once('#').unwrap_or((reference, ""));
    if !document.is_empty() && root.text("$id").as_deref() != Some(document) {
        return None;
    }
    let pointer: Vec<u8> = percent_encoding::percent_decode_str(fragment).collect();
    let pointer = str::from_utf8(&pointer).ok()?;
    if !pointer.is_empty() && !pointer.starts_with('/') {
        let definitions = root.any_field(&["$defs", "definitions"])?;
        let mut all = definitions.keys().items().filter_map(|name| definitions.entry(&name));
        return all.find(|definition| definition.text("$anchor").as_deref() == Some(pointer));
    }
    pointer.split('/').skip(1).try_fold(root.clone(), |value, step| {
        let key = J::string(step).replace("~1", "/").replace("~0", "~");
        value.entry(&key).or_else(|| value.at(step.parse::<u32>().ok()? as usize))
    })
}
