//! The one kind of change to a text.

use std::ops::Range;

/// Replaces a range of bytes with other text.
pub struct Splice {
    range: Range<usize>,
    inserted: String,
}

/// How many bytes two sequences of letters have in common at their start.
fn shared_bytes(a: impl Iterator<Item = char>, b: impl Iterator<Item = char>) -> usize {
    a.zip(b).take_while(|(a, b)| a == b).map(|(letter, _)| letter.len_utf8()).sum()
}

impl Splice {
    /// The smallest splice that turns `old` into `new`.
    pub(super) fn between(old: &str, new: &str) -> Self {
        let prefix = shared_bytes(old.chars(), new.chars());
        let suffix = shared_bytes(old[prefix..].chars().rev(), new[prefix..].chars().rev());
        Self { range: prefix..old.len() - suffix, inserted: new[prefix..new.len() - suffix].to_owned() }
    }

    /// Changes the text, and gives the splice that changes it back.
    pub(super) fn apply(self, text: &mut String) -> Self {
        let removed = text[self.range.clone()].to_owned();
        text.replace_range(self.range.clone(), &self.inserted);
        Self { range: self.range.start..self.range.start + self.inserted.len(), inserted: removed }
    }

    pub(super) fn end(&self) -> usize {
        self.range.end
    }
}
