//! Changes that go straight to the project's files, and keeping the open documents and the index in step with them.

use super::notices::count_files;
use super::{Notices, OpenDocuments, ProjectIndex};
use crate::documents::DiskFile;
use crate::project::references::{self, Fate, Moves};
use crate::project::root_of;
use cuelight_runtime::base::{Problem, ProjectPath};
use std::collections::BTreeSet;
use std::io;
use std::path::Path;

#[derive(Clone)]
pub(super) enum FileChange {
    /// Makes, replaces or removes a file. `None` stands for no file.
    Text { path: ProjectPath, from: Option<String>, to: Option<String> },
    /// Moves a file or a folder, and rewrites all that refers to it.
    Move { from: ProjectPath, to: ProjectPath },
    /// Makes the `users` of a missing file name another.
    Relink { from: ProjectPath, to: ProjectPath, users: BTreeSet<ProjectPath> },
}

impl FileChange {
    pub fn create(path: &ProjectPath, text: String) -> Self {
        Self::Text { path: path.clone(), from: None, to: Some(text) }
    }

    pub fn inverse(self) -> Self {
        match self {
            Self::Text { path, from, to } => Self::Text { path, from: to, to: from },
            Self::Move { from, to } => Self::Move { from: to, to: from },
            Self::Relink { from, to, users } => Self::Relink { from: to, to: from, users },
        }
    }
}

/// The parts of the workspace that a change to a file concerns.
pub(super) struct FileChanger<'a> {
    pub documents: &'a mut OpenDocuments,
    pub index: &'a mut ProjectIndex,
    pub notices: &'a mut Notices,
}

impl FileChanger<'_> {
    /// Brings everything up to date with files and folders that have changed on disk.
    pub fn notice_changes(&mut self, changed: Vec<ProjectPath>) {
        self.notices.report_all(&self.documents.notice_changes(&changed));
        self.index.rescan(self.documents.project(), self.documents.assets(), changed);
    }

    /// Gives the files that have moved.
    pub fn apply(&mut self, change: &FileChange) -> Result<Moves, Problem> {
        match change {
            FileChange::Text { path, from, to } => {
                let replaced = DiskFile::new(self.documents.files(), path.clone(), from.clone()).replace(to.clone());
                self.notice_changes(vec![path.clone()]);
                replaced?;
            }
            FileChange::Relink { from, to, users } => self.relink(from, to, users)?,
            FileChange::Move { from, to } => return self.relocate(from, to),
        }
        Ok(Moves::new())
    }

    fn relocate(&mut self, from: &ProjectPath, to: &ProjectPath) -> Result<Moves, Problem> {
        let files = self.documents.files().clone();
        let open = self.documents.scenes().all().iter().map(|scene| scene.path().clone());
        let moving = files.list().into_iter().chain(open).filter(|path| path.is_within(from));
        let moves: Moves = moving.filter_map(|old| Some((old.clone(), to.join(&from.path_to(&old)).ok()?))).collect();
        let mut suspect_paths = references::suspect_paths(&files, from, Fate::Moved);
        let rewritten = references::rewrite_all(&files, &moves, |_| true, || rename(root_of(&files), from, to))
            .map_err(|error| Problem::error(error.code(), from, format!("`{from}` was not moved: {error}")))?;
        self.notices.tell(format!("Moved {from} to {to}, and updated {}", count_files(rewritten.len())));

        let mut changed = vec![from.clone(), to.clone()];
        changed.extend(rewritten.into_iter().filter(|path| !moves.contains_key(path)));
        self.follow(&moves, changed, |_| true);
        for problem in &mut suspect_paths {
            if let Some(moved) = moves.get(problem.file.as_str()) {
                problem.file = moved.to_string();
            }
        }
        self.notices.set_suspect_paths(suspect_paths);
        Ok(moves)
    }

    fn relink(&mut self, from: &ProjectPath, to: &ProjectPath, users: &BTreeSet<ProjectPath>) -> Result<(), Problem> {
        let moves = Moves::from([(from.clone(), to.clone())]);
        let rewritten = references::rewrite_all(self.documents.files(), &moves, |path| users.contains(path), || Ok(()))
            .map_err(|error| Problem::in_file(from, &error))?;
        let names: Vec<&str> = users.iter().map(ProjectPath::as_str).collect();
        self.notices.tell(format!("{from} is now {to} in {}", names.join(", ")));
        self.follow(&moves, rewritten, |path| users.contains(path) && path != from);
        Ok(())
    }

    fn follow(&mut self, moves: &Moves, changed: Vec<ProjectPath>, is_included: impl Fn(&ProjectPath) -> bool) {
        // Scenes rebuild their previews as they follow, and must not do so from outdated models.
        for path in &changed {
            self.documents.assets().invalidate(path);
        }
        self.documents.follow_moves(moves, is_included);
        self.notice_changes(changed);
    }
}

fn rename(root: &Path, from: &ProjectPath, to: &ProjectPath) -> io::Result<()> {
    let target = to.on_disk(root);
    // Where names ignore case, a change of case alone finds the file itself there.
    if target.exists() && from.to_lowercase() != to.to_lowercase() {
        return Err(io::Error::other(format!("`{to}` exists already")));
    }
    std::fs::create_dir_all(to.folder().on_disk(root))?;
    std::fs::rename(from.on_disk(root), target)
}
