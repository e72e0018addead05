//! A clip's file, which is written as soon as each step ends.

mod keys;
mod parts;

pub use keys::{ClipEdits, HandleRef, KeyRef, KeySelection, Lane, tidy_time};
pub use parts::{changed_parts, keyable_parts};

use super::asset::{CachedAsset, CachedText, Replacement};
use super::{Action, Document};
use cuelight_runtime::assets::Assets;
use cuelight_runtime::assets::clip::Clip;
use cuelight_runtime::base::Result;

pub type ClipDocument = Document<ClipText>;
pub type ClipText = CachedText<Clip>;

impl CachedAsset for Clip {
    fn cached_text(assets: &Assets, path: &str) -> String {
        assets.clip(path).source.text.to_string()
    }

    fn provide(assets: &Assets, path: &str, text: String) {
        assets.provide_clip(path, text);
    }
}

impl ClipDocument {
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
