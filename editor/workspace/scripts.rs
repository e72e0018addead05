//! The scripts that are open in the built-in editor.

use super::Workspace;
use super::undo::FileChange;
use crate::scripts::{ScriptFile, template};
use cuelight_runtime::components::{Component, Script};
use cuelight_runtime::schema::Id;

impl Workspace {
    /// Gives its index.
    pub fn open_script(&mut self, path: &str) -> usize {
        self.current_script = self.scripts.iter().position(|it| it.path == path).unwrap_or_else(|| {
            self.scripts.push(ScriptFile::open(&self.project.files, path));
            self.scripts.len() - 1
        });
        self.current_script
    }

    pub fn shown_script(&self) -> Option<&ScriptFile> {
        self.scripts.get(self.current_script).or(self.scripts.last())
    }

    /// Its unsaved changes are given up.
    pub fn close_script(&mut self, path: &str) {
        self.scripts.retain(|script| script.path != path);
        self.discard_recovery(path);
    }

    /// Makes a file from the template, and adds it to these entities. Gives its path.
    pub fn new_script(&mut self, typed: &str, owners: &[Id]) -> cuelight_runtime::Result<String> {
        let path = self.new_path(typed, "luau")?;
        let script = Component::Script(Script { source: path.clone(), ..Script::default() });
        let change = FileChange::Text { path: path.clone(), from: None, to: Some(template(&path)) };
        self.commit_both("New script", change, |document| document.add_component(owners, &script))
            .map_err(|problem| problem.message)?;
        Ok(path)
    }

    /// Returns whether all are saved. Each is tried, even after one has failed.
    pub fn save_scripts(&mut self) -> bool {
        let modified: Vec<String> =
            self.scripts.iter().filter(|it| it.is_modified()).map(|it| it.path.clone()).collect();
        modified.iter().filter(|path| !self.save_file(path)).count() == 0
    }

    /// An open scene or script. Returns whether it is saved.
    pub fn save_file(&mut self, path: &str) -> bool {
        let Some(script) = self.scripts.iter_mut().find(|it| it.path == path) else {
            return self.documents.iter().position(|it| it.path == path).is_some_and(|index| self.save(index));
        };
        if let Err(problem) = script.save(&self.project.files) {
            let tried_to_write = !script.has_conflict;
            self.report_failed_save(&problem, tried_to_write);
            return false;
        }
        self.discard_recovery(path);
        self.tell(format!("Saved {path}"));
        true
    }
}
