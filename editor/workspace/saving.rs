//! What Save and Save all write.

use super::Workspace;
use crate::documents::AnyDocument;
use crate::play::Run;
use cuelight_runtime::base::ProjectPath;

impl Workspace {
    /// Returns whether all these documents are saved. Each is tried, even after one has failed.
    pub fn save(&mut self, paths: &[ProjectPath]) -> bool {
        let are_saved = self.documents.save(paths, &mut self.notices);
        let scene = self.documents.scene().path();
        if are_saved && paths.contains(scene) && self.run().is_some_and(Run::has_live_edits) {
            self.notices.tell(format!("Saved {scene}, without the edits from Play: Stop offers those"));
        }
        are_saved
    }

    /// Saves the current scene and all scripts. Returns whether they are saved.
    pub fn save_current(&mut self) -> bool {
        let mut paths = self.documents.unsaved_scripts();
        if paths.is_empty() || self.scene().is_modified() {
            paths.push(self.scene().path().clone());
        }
        self.save(&paths)
    }

    /// Returns whether all scripts are saved.
    pub fn save_scripts(&mut self) -> bool {
        self.documents.save_scripts(&mut self.notices)
    }

    /// Returns whether all documents are saved.
    pub fn save_all(&mut self) -> bool {
        let unsaved: Vec<ProjectPath> = self.documents.unsaved().cloned().collect();
        self.save(&unsaved)
    }
}
