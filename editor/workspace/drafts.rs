//! Settings and materials. They change at once, and are written when the pointer is released.

use super::Workspace;
use super::undo::FileChange;
use crate::field_edit::FieldEdit;
use cuelight_runtime::art::{Material, material};
use cuelight_runtime::components::Component;
use cuelight_runtime::format::{PROJECT_FILE, Project, Settings};
use cuelight_runtime::problem::Problem;
use cuelight_runtime::schema::{Id, Value};
use std::sync::Arc;

/// A change that has yet to be written.
pub(super) struct Draft {
    pub path: String,
    from: String,
    to: String,
}

impl Workspace {
    /// Uses a text in place of its file.
    fn adopt(&mut self, path: &str, text: &str) -> Result<(), Problem> {
        match path {
            PROJECT_FILE => self.project = Arc::new(Project::parse(self.project.files.clone(), text.into())?),
            _ => self.art.provide_material(path, text.into()),
        }
        self.revision += 1;
        Ok(())
    }

    fn change_draft(&mut self, path: &str, from: String, to: String) {
        if self.draft.as_ref().is_some_and(|draft| draft.path != path) {
            self.finish_draft();
        }
        match self.adopt(path, &to) {
            Ok(()) => {
                self.draft = Some(Draft { path: path.into(), from: self.draft.take().map_or(from, |it| it.from), to })
            }
            Err(problem) => self.refuse(problem.message),
        }
    }

    pub(super) fn finish_draft(&mut self) {
        let Some(Draft { path, from, to }) = self.draft.take() else { return };
        let label = if path == PROJECT_FILE { "Change settings" } else { "Change material" };
        // What is in use must be what the file holds, even if writing fails.
        _ = self.adopt(&path, &from);
        let written = self.commit_file(label, FileChange::Text { path, from: Some(from), to: Some(to) });
        written.unwrap_or_else(|problem| self.report(&problem));
    }

    /// Takes back the drag in progress. Returns whether there was one.
    pub fn cancel_gesture(&mut self) -> bool {
        let was_open = self.draft.is_some() || self.document().is_in_gesture();
        self.draft.take().map(|draft| self.adopt(&draft.path, &draft.from));
        self.document_mut().cancel_gesture();
        was_open
    }

    pub fn change_settings(&mut self, mut settings: Settings) {
        let layers: Vec<String> = settings.physics.layer_names().map(str::to_owned).collect();
        settings.physics.ignore.retain(|layer, ignored| {
            ignored.retain(|other| layers.contains(other));
            layers.contains(layer) && !ignored.is_empty()
        });
        match self.project.with_settings(&settings) {
            Ok(changed) => self.change_draft(PROJECT_FILE, self.project.text().into(), changed.text().into()),
            Err(problem) => self.refuse(problem.message),
        }
    }

    pub fn change_material(&mut self, path: &str, material: &Material) {
        let old = self.art.material(path).text.clone();
        self.change_draft(path, old.clone(), material.to_ron(&old));
    }

    /// Makes a material's file for these meshes or models, in the colour of the first.
    pub fn new_material(&mut self, components: &[(Id, usize)]) {
        let Some(first) = components.first().and_then(|(id, index)| self.document().component_at(id, *index).ok())
        else {
            return;
        };
        let mut material = Material::default();
        if let Component::Mesh(mesh) = &first.data {
            material.color = mesh.color;
        }
        let path = self.free_path("materials", &self.document().world()[first.entity].name, material::EXTENSION);
        let edits: Vec<_> = components
            .iter()
            .map(|(id, index)| FieldEdit::new(id, Some(*index), "material", Value::Text(path.clone())))
            .collect();
        let change = FileChange::Text { path, from: None, to: Some(material.to_ron("")) };
        let made = self.commit_both("New material", change, |document| {
            document.set_fields("New material", &edits, &Default::default())
        });
        made.unwrap_or_else(|problem| self.report(&problem));
    }

    /// A path that no file has, named after something in the scene.
    pub fn free_path(&self, folder: &str, name: &str, extension: &str) -> String {
        let words: Vec<&str> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let stem: String = if words.is_empty() {
            "untitled".into()
        } else {
            words.join("-").to_lowercase().chars().take(60).collect()
        };
        let mut names = [stem.clone()].into_iter().chain((2..).map(|number| format!("{stem}-{number}")));
        let path_of = |name: &String| format!("{folder}/{name}.{extension}");
        path_of(&names.find(|name| !self.root().join(path_of(name)).exists()).unwrap_or_default())
    }
}
