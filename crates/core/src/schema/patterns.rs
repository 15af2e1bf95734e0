//! A server writes both the pattern and the text, and the host's engine backtracks, so one match
//! could freeze the thread. Only matches that are sure to be quick are made.

use std::cell::Cell;

use crate::Json;

const MAX_CHOICES: usize = 2;
const MAX_TEXT_BYTES: usize = 256;
/// The sum of the squares of the texts' lengths.
const BUDGET: usize = 4_000_000;

/// Who wrote a schema, which says whether its patterns are known to run quickly.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Author {
    ThisCrate,
    Server,
}

pub(super) struct Patterns {
    /// `None` for a schema of our own.
    budget: Option<Cell<usize>>,
}

impl Patterns {
    pub fn new(author: Author) -> Self {
        Self { budget: (author == Author::Server).then(|| Cell::new(BUDGET)) }
    }

    /// Whether `text` matches, or `None` if that is not known.
    pub fn test<J: Json>(&self, text: &J, pattern: &J) -> Option<bool> {
        let pattern = pattern.to_text()?;
        if let Some(budget) = &self.budget {
            let choices = pattern.bytes().filter(|byte| b"*+?|,".contains(byte)).count();
            let repeats_group =
                pattern.as_bytes().windows(2).any(|pair| matches!(pair, [b')', b'*' | b'+' | b'{']));
            let length = text.to_text()?.len();
            if choices > MAX_CHOICES || repeats_group || length.max(pattern.len()) > MAX_TEXT_BYTES {
                return None;
            }
            budget.set(budget.get().checked_sub(length * length)?);
        }
        text.matches(&pattern)
    }
}
