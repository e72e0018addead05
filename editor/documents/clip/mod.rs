//! A clip's file, which is written as soon as each step ends.

mod keys;
mod parts;

pub use keys::{ClipEdits, HandleRef, KeyRef, KeySelection, Lane, tidy_time};
pub use parts::{changed_parts, keyable_parts};

use super::asset::Replacement;
use super::{Action, Content, DiskFile, Document, History, Saving};
use crate::project::references::Moves;
use cuelight_runtime::assets::Assets;
use cuelight_runtime::assets::clip::Clip;
use cuelight_runtime::base::{Problem, ProjectPath, Result};

pub type ClipDocument = Document<ClipText>;

/// Each change goes straight into the asset cache, so that it shows before it is written.
pub struct ClipText {
    assets: Assets,
    path: ProjectPath,
    text: String,
}

impl Content for ClipText {
    type Change = Replacement;

    const SAVING: Saving = Saving::AtOnce { is_required: false };

    fn apply(&mut self, change: Replacement) -> Result<Replacement> {
        self.text = change.new_text(&self.text)?.to_owned();
        self.assets.provide_clip(&self.path, self.text.clone());
        Ok(change.inverse())
    }

    fn merge(earlier: &mut Replacement, later: Replacement) {
        earlier.merge(later);
    }

    /// Any text is accepted, since the asset cache reports a broken clip.
    fn parse(&self, _: &ProjectPath, text: String) -> Result<Replacement, Problem> {
        Ok(Replacement::new(&self.text, text))
    }

    fn to_text(&self) -> String {
        self.text.clone()
    }

    fn follow_moves(&mut self, path: &ProjectPath, _: &Moves, _: &mut History<Replacement>) {
        self.path = path.clone();
    }
}

impl ClipDocument {
    /// Starts from the text that the Animation panel shows, so that a newer one on disk is not written over.
    pub fn open(assets: &Assets, path: ProjectPath) -> Self {
        let text = assets.clip(&path).source.text.clone();
        let file = DiskFile::new(assets.files(), path.clone(), Some(text.clone()));
        Self::new(ClipText { assets: assets.clone(), path, text }, file)
    }

    pub fn set(&mut self, action: Action, clip: &Clip) -> Result {
        let file = self.assets.clip(&self.path);
        if let Some(problem) = &file.problem {
            return Err(format!("{} cannot be edited until it is mended: {}", problem.place(), problem.message).into());
        }
        if file.clip == *clip {
            return Ok(());
        }
        let change = Replacement::edit(&self.text, clip.to_ron(&self.text));
        self.commit(action, change)
    }
}
