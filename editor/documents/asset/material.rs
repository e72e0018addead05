//! A material's file.

use super::Replacement;
use crate::documents::{Action, Content, DiskFile, Document, Gesture, History, Saving};
use crate::project::references::Moves;
use cuelight_runtime::assets::{Assets, Material};
use cuelight_runtime::base::{Problem, ProjectPath, Result};

pub type MaterialDocument = Document<MaterialText>;

/// Each change goes straight into the asset cache, so that it shows before it is written.
pub struct MaterialText {
    assets: Assets,
    path: ProjectPath,
    text: String,
}

impl Content for MaterialText {
    type Change = Replacement;

    const SAVING: Saving = Saving::AtOnce { is_required: false };

    fn apply(&mut self, change: Replacement) -> Result<Replacement> {
        self.text = change.new_text(&self.text)?.to_owned();
        self.assets.provide_material(&self.path, self.text.clone());
        Ok(change.inverse())
    }

    fn merge(earlier: &mut Replacement, later: Replacement) {
        earlier.merge(later);
    }

    /// Any text is accepted, since the asset cache reports a broken material.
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

impl MaterialDocument {
    /// Starts from the text that the Inspector shows, so that a newer one on disk is not written over.
    pub fn open(assets: &Assets, path: ProjectPath) -> Self {
        let text = assets.material(&path).text.clone();
        let file = DiskFile::new(assets.files(), path.clone(), Some(text.clone()));
        Self::new(MaterialText { assets: assets.clone(), path, text }, file)
    }

    pub fn set(&mut self, material: &Material) -> Result {
        if self.assets.material(&self.path).material.as_ref() == Some(material) {
            return Ok(());
        }
        let change = Replacement::edit(&self.text, material.to_ron(&self.text));
        self.commit(Action::in_gesture("Change material", Gesture::AssetValue), change)
    }
}
