//! Small files that are edited in a form, and written as soon as each step ends: settings, materials and clips.

mod cached;
mod material;
mod settings;

pub use cached::{CachedAsset, CachedText};
pub use material::{MaterialDocument, MaterialText};
pub use settings::{ProjectSettings, SettingsDocument};

use super::file::changed_elsewhere;
use crate::base::disk::with_line_ends_of;
use cuelight_runtime::base::Result;

/// A change of a whole text. It applies only to the text that it was made from, so undoing it never discards what
/// another program has written since.
pub struct Replacement {
    from: String,
    to: String,
}

impl Replacement {
    pub(super) fn new(from: &str, to: String) -> Self {
        Self { from: from.to_owned(), to }
    }

    /// A change to a text that the editor has written out, which takes on the old text's line ends.
    pub(super) fn edit(from: &str, to: String) -> Self {
        Self::new(from, with_line_ends_of(from, to))
    }

    /// The text that replaces `current`.
    pub(super) fn new_text(&self, current: &str) -> Result<&str> {
        if self.from == current { Ok(&self.to) } else { Err(changed_elsewhere()) }
    }

    pub(super) fn inverse(self) -> Self {
        Self { from: self.to, to: self.from }
    }

    /// See [`super::Content::merge`].
    pub(super) fn merge(&mut self, later: Self) {
        self.from = later.from;
    }
}
