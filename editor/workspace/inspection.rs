//! The files that are selected, and what the Inspector shows: those, the selected entities, or ones that are pinned.

use super::Workspace;
use crate::base::Selection;
use crate::documents::scene::FieldRef;
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::schema::Value;

#[derive(Default)]
pub(super) struct Inspection {
    /// Files and folders, in the order in which they were chosen.
    assets: Vec<ProjectPath>,
    /// The entities that were selected when a file was inspected. The file is shown until they change.
    covered: Option<Selection>,
    /// Entities that are shown whatever is selected, with the path of their scene.
    pinned: Option<(ProjectPath, Selection)>,
    /// The index's revision when the files were last seen to exist.
    checked: u64,
}

impl Workspace {
    /// The selected files and folders, in the order in which they were chosen.
    pub fn selected_assets(&self) -> &[ProjectPath] {
        &self.inspection.assets
    }

    pub fn select_assets(&mut self, paths: Vec<ProjectPath>) {
        self.inspection.assets = paths;
        self.session.stop_audition();
    }

    /// The selected files if `path` is one of them, and otherwise `path` alone. One inside another is left out.
    pub fn assets_with(&self, path: &ProjectPath) -> Vec<ProjectPath> {
        let mut paths = self.selected_assets().to_vec();
        if !paths.contains(path) {
            return vec![path.clone()];
        }
        let folders: Vec<ProjectPath> =
            paths.iter().filter(|it| self.catalog().folders.contains(it)).cloned().collect();
        paths.retain(|path| !folders.iter().any(|folder| path != folder && path.is_within(folder)));
        paths
    }

    /// Has the Inspector show the file that was selected last, or else go back to the entities.
    pub fn inspect_assets(&mut self, is_wanted: bool) {
        self.inspection.covered = is_wanted.then(|| self.selection().clone());
    }

    /// The file that the Inspector shows in place of entities.
    pub fn inspected_asset(&self) -> Option<&ProjectPath> {
        if self.inspection.covered.is_none() || self.is_inspector_pinned() {
            return None;
        }
        self.selected_assets().last().filter(|path| self.catalog().files.binary_search(path).is_ok())
    }

    /// The entities that the Inspector shows and edits.
    pub fn inspected(&self) -> &Selection {
        self.inspection.pinned.as_ref().map_or(self.selection(), |(_, entities)| entities)
    }

    pub fn is_inspector_pinned(&self) -> bool {
        self.inspection.pinned.is_some()
    }

    pub fn pin_inspector(&mut self, is_pinned: bool) {
        self.inspection.pinned = is_pinned.then(|| (self.scene().path().clone(), self.selection().clone()));
        self.inspection.covered = None;
    }

    /// A field's value in the world that is shown.
    pub fn shown_value(&self, field: FieldRef) -> Option<Value> {
        match self.mirror() {
            Some(mirror) => mirror.value_of(field.entity, field.component, field.field),
            None => self.scene().value_of(field, self.catalog()).ok()?,
        }
    }

    /// Lets go of whatever has gone, or has been replaced by a newer selection.
    pub(super) fn refresh_inspection(&mut self) {
        let mut inspection = std::mem::take(&mut self.inspection);
        inspection.covered.take_if(|entities| entities != self.selection());
        inspection.pinned.take_if(|(scene, entities)| {
            let is_gone = self.is_editing() && entities.primary().is_none_or(|id| self.world().by_id(id).is_none());
            scene != self.scene().path() || is_gone
        });
        if inspection.checked != self.index.revision() {
            inspection.checked = self.index.revision();
            inspection.assets.retain(|path| path.on_disk(self.root()).exists());
        }
        self.inspection = inspection;
        if self.inspected_asset().is_none() {
            self.session.stop_audition();
        }
    }
}
