//! The files that are selected.

use super::Workspace;
use cuelight_runtime::base::ProjectPath;

#[derive(Default)]
pub(super) struct Inspection {
    /// Files and folders, in the order in which they were chosen.
    assets: Vec<ProjectPath>,
}

impl Workspace {
    /// The selected files and folders, in the order in which they were chosen.
    pub fn selected_assets(&self) -> &[ProjectPath] {
        &self.inspection.assets
    }

    pub fn select_assets(&mut self, paths: Vec<ProjectPath>) {
        self.inspection.assets = paths;
    }
}
