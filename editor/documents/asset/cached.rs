//! The text of a file that the asset cache reads, such as a material or a clip.

use super::Replacement;
use crate::documents::{Content, DiskFile, Document, History, Saving};
use crate::project::references::Moves;
use cuelight_runtime::assets::Assets;
use cuelight_runtime::base::{Problem, ProjectPath, Result};
use std::marker::PhantomData;

pub trait CachedAsset {
    /// The text that the cache has for a file.
    fn cached_text(assets: &Assets, path: &str) -> String;

    fn provide(assets: &Assets, path: &str, text: String);
}

/// Each change goes straight into the asset cache, so that it shows before it is written.
pub struct CachedText<A> {
    pub(in crate::documents) assets: Assets,
    pub(in crate::documents) path: ProjectPath,
    pub(in crate::documents) text: String,
    kind: PhantomData<A>,
}

impl<A: CachedAsset> Content for CachedText<A> {
    type Change = Replacement;

    const SAVING: Saving = Saving::AtOnce { is_required: false };

    fn apply(&mut self, change: Replacement) -> Result<Replacement> {
        self.text = change.new_text(&self.text)?.to_owned();
        A::provide(&self.assets, &self.path, self.text.clone());
        Ok(change.inverse())
    }

    fn merge(earlier: &mut Replacement, later: Replacement) {
        earlier.merge(later);
    }

    /// Any text is accepted, since the asset cache reports a broken file.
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

impl<A: CachedAsset> Document<CachedText<A>> {
    /// Starts from the text that the panels show, so that a newer one on disk is not written over.
    pub fn open(assets: &Assets, path: ProjectPath) -> Self {
        let text = A::cached_text(assets, &path);
        let file = DiskFile::new(assets.files(), path.clone(), Some(text.clone()));
        Self::new(CachedText { assets: assets.clone(), path, text, kind: PhantomData }, file)
    }
}
