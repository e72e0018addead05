//! A material's file.

use super::{CachedAsset, CachedText, Replacement};
use crate::documents::{Action, Document, Gesture};
use cuelight_runtime::assets::{Assets, Material};
use cuelight_runtime::base::Result;

pub type MaterialDocument = Document<MaterialText>;
pub type MaterialText = CachedText<Material>;

impl CachedAsset for Material {
    fn cached_text(assets: &Assets, path: &str) -> String {
        assets.material(path).text.clone()
    }

    fn provide(assets: &Assets, path: &str, text: String) {
        assets.provide_material(path, text);
    }
}

impl MaterialDocument {
    pub fn set(&mut self, material: &Material) -> Result {
        if self.assets.material(&self.path).material.as_ref() == Some(material) {
            return Ok(());
        }
        let change = Replacement::edit(&self.text, material.to_ron(&self.text));
        self.commit(Action::in_gesture("Change material", Gesture::AssetValue), change)
    }
}
