//! Putting the project's files to use in the current scene.

use super::Workspace;
use crate::base::{FieldEdit, Selection};
use crate::documents::scene::{Destination, Placeable, owner_of};
use crate::project::references::visit_text;
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::components::{Component, Script};
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::schema::{AssetKind, Id, Value};

/// The model that an edit puts in a field, if it does.
pub(super) fn model_named_by(edit: &FieldEdit) -> Option<ProjectPath> {
    let text = edit.value.as_text().filter(|text| AssetKind::of(text) == Some(AssetKind::Model))?;
    ProjectPath::new(text).ok()
}

impl Workspace {
    /// Adds a model or a prefab to the current scene. A model comes with the collider that the project gives it.
    pub fn place(&mut self, path: &ProjectPath, destination: &Destination, position: Vec3) {
        let asset = Placeable::new(path, &self.project().settings);
        let destination = destination.clone();
        self.once_loaded(vec![path.clone()], move |work| work.edit(|scene| scene.place(asset, &destination, position)));
    }

    /// Puts a model or a prefab in the place of each selected entity.
    pub fn replace_selection(&mut self, path: &ProjectPath) {
        let asset = Placeable::new(path, &self.project().settings);
        let selection = self.selection().clone();
        self.once_loaded(vec![path.clone()], move |work| work.edit(|scene| scene.replace(selection.ids(), &asset)));
    }

    /// Adds copied entities to the current scene.
    pub fn paste_entities(&mut self, text: String) {
        let mut named = Vec::new();
        visit_text(self.scene().path(), &text, |path| named.push(path.clone()));
        self.once_loaded(named, move |work| work.edit(|scene| scene.paste(&text)));
    }

    /// Puts a model or a prefab under an entity, a script on it, or a material on whatever draws it.
    pub fn use_asset_on(&mut self, path: &ProjectPath, id: &Id) {
        let world = self.scene().world();
        let Some(key) = world.by_id(id) else { return };
        match AssetKind::of(path) {
            Some(AssetKind::Model | AssetKind::Scene) => {
                let position = world.world_position(key);
                self.place(path, &Destination::Under(Some(id.clone())), position);
            }
            Some(AssetKind::Script) => {
                let owner = Id::from(owner_of(id));
                let script = Component::Script(Script { source: path.clone().into(), ..Script::default() });
                self.edit(|scene| scene.add_component(std::slice::from_ref(&owner), &script));
                self.select(Selection::of(&owner));
            }
            Some(AssetKind::Clip) => {
                self.edit(|scene| scene.add_clip(id, path));
                self.show_clip(id, path);
            }
            Some(AssetKind::Machine) => {
                self.edit(|scene| scene.set_machine(id, path));
                self.select(Selection::of(id));
            }
            Some(AssetKind::Material) if let Some((id, index)) = self.scene().material_holder(key) => {
                let edit = FieldEdit::new(&id, Some(index), "material", Value::Text(path.to_string()));
                self.set_fields("Set material", vec![edit]);
            }
            _ => self.notices.refuse(format_args!("{path} cannot go there; drop it on a field of the Inspector")),
        }
    }
}
