//! Changes that go straight to the project's files, and keeping the open documents and the index in step with them.

use super::notices::count_files;
use super::{Notices, OpenDocuments, ProjectIndex};
use crate::base::disk::with_line_ends_of;
use crate::documents::{DiskFile, DiskState};
use crate::project::references::{self, Fate, Moves, rewrite_text};
use crate::project::relocation::{Relocation, moves_of};
use crate::project::rewrites::Rewrites;
use crate::project::{model_colliders, root_of};
use cuelight_runtime::base::{Code, Error, Problem, ProjectPath};
use cuelight_runtime::files::PROJECT_FILE;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone)]
pub(super) enum FileChange {
    Create {
        path: ProjectPath,
        text: String,
        /// Whether a file that is there already will do, because undoing its making had to leave it.
        was_kept: bool,
    },
    /// Takes back the making of a file. It goes to the trash, unless it has been changed or anything uses it.
    Remove {
        path: ProjectPath,
        text: String,
    },
    Replace {
        path: ProjectPath,
        from: String,
        to: String,
    },
    /// Moves a file or a folder, and rewrites all that refers to it.
    Move {
        from: ProjectPath,
        to: ProjectPath,
    },
    /// Makes the `users` of a missing file name another. Each comes with the number of times that it named the file.
    Relink {
        from: ProjectPath,
        to: ProjectPath,
        users: BTreeMap<ProjectPath, usize>,
    },
}

impl FileChange {
    pub fn create(path: &ProjectPath, text: String) -> Self {
        Self::Create { path: path.clone(), text, was_kept: false }
    }

    /// The file that this change writes, if the new text names `file`.
    pub fn makes_user_of(&self, file: &ProjectPath) -> Option<&ProjectPath> {
        let (Self::Create { path, text, .. } | Self::Replace { path, to: text, .. }) = self else { return None };
        references::text_names(path, text, |named| named == file).then_some(path)
    }

    /// Keeps a change that waits in the history true to where files are now.
    pub fn follow_moves(&mut self, moves: &Moves) {
        let rewrite = |path: &ProjectPath, text: &mut String| {
            *text = rewrite_text(path, text, &mut |named| moves.get(named).cloned());
        };
        let path = match self {
            Self::Create { path, text, .. } | Self::Remove { path, text } => {
                rewrite(path, text);
                path
            }
            Self::Replace { path, from, to } => {
                rewrite(path, from);
                rewrite(path, to);
                path
            }
            Self::Move { .. } | Self::Relink { .. } => return,
        };
        if let Some(moved) = moves.get(path) {
            *path = moved.clone();
        }
    }
}

/// What has come of a change.
pub(super) struct Applied {
    pub inverse: FileChange,
    pub moves: Moves,
}

/// The parts of the workspace that a change to a file concerns.
pub(super) struct FileChanger<'a> {
    pub documents: &'a mut OpenDocuments,
    pub index: &'a mut ProjectIndex,
    pub notices: &'a mut Notices,
}

fn listed<'a>(paths: impl IntoIterator<Item = &'a ProjectPath>) -> String {
    paths.into_iter().map(ProjectPath::as_str).collect::<Vec<_>>().join(", ")
}

impl FileChanger<'_> {
    /// Brings everything up to date with files and folders that have changed on disk.
    pub fn notice_changes(&mut self, changed: Vec<ProjectPath>) {
        self.notices.report_all(&self.documents.notice_changes(&changed));
        self.index.rescan(self.documents.project(), self.documents.assets(), changed);
    }

    pub fn apply(&mut self, change: FileChange) -> Result<Applied, Problem> {
        let mut moves = Moves::new();
        let inverse = match change {
            FileChange::Create { path, text, was_kept } => {
                if !(was_kept && path.on_disk(root_of(self.documents.files())).exists()) {
                    self.write(&path, None, text.clone())?;
                }
                FileChange::Remove { path, text }
            }
            FileChange::Remove { path, text } => self.take_back(path, text, BTreeSet::new()),
            FileChange::Replace { path, from, to } => {
                self.write(&path, Some(from.clone()), to.clone())?;
                FileChange::Replace { path, from: to, to: from }
            }
            FileChange::Move { from, to } => {
                moves = self.relocate(&from, &to)?;
                FileChange::Move { from: to, to: from }
            }
            FileChange::Relink { from, to, users } => {
                let users = self.relink(&from, &to, users)?;
                FileChange::Relink { from: to, to: from, users }
            }
        };
        Ok(Applied { inverse, moves })
    }

    /// [`Self::apply`], for Undo and Redo. Unlike a move that the designer asks for, they never break a script. A file
    /// is not removed if it has `later_users`.
    pub fn apply_again(&mut self, change: FileChange, later_users: BTreeSet<ProjectPath>) -> Result<Applied, Problem> {
        if let FileChange::Remove { path, text } = change {
            return Ok(Applied { inverse: self.take_back(path, text, later_users), moves: Moves::new() });
        }
        if let FileChange::Move { from, to } = &change {
            let moves = moves_of(self.documents.files().list(), from, to);
            let scripts = self.documents.scripts_broken_by(|path| Some(moves.get(path).unwrap_or(path).clone()));
            if !scripts.is_empty() {
                let remedy = format!("move it to `{to}` in Assets, and then mend the strings that are listed");
                let message = format!("this was not moved, because that would break {}; {remedy}", listed(&scripts));
                return Err(Problem::error(Code::Refused, from, message));
            }
        }
        self.apply(change)
    }

    fn write(&mut self, path: &ProjectPath, old: Option<String>, new: String) -> Result<(), Problem> {
        let written = DiskFile::new(self.documents.files(), path.clone(), old).replace(new);
        self.notice_changes(vec![path.clone()]);
        written
    }

    /// Moves a file or a folder to the trash. Documents in it stay open only if they have unsaved changes.
    pub fn trash(&mut self, place: &ProjectPath) -> Result<(), Problem> {
        let files = self.documents.files();
        let gone: Vec<ProjectPath> = files.list().into_iter().filter(|path| path.is_within(place)).collect();
        if let Err(error) = self.documents.trash().put(&place.on_disk(root_of(files))) {
            let remedy = "delete it with your file manager";
            let message = format!("this could not be put in the trash, so it was kept: {error}; {remedy}");
            return Err(Problem::error(Code::UnwritableFile, place, message));
        }
        for path in &gone {
            // A material keeps its steps, since Redo may bring its file back.
            if self.documents.get_mut(path).is_some_and(|it| !it.is_modified() && !it.is_saved_at_once()) {
                self.documents.close(path, self.notices);
            }
        }
        self.notice_changes(gone);
        self.notices.tell(format!("{place} is in the trash"));
        Ok(())
    }

    /// Carries out a [`FileChange::Remove`], and gives its inverse.
    fn take_back(&mut self, path: ProjectPath, text: String, later_users: BTreeSet<ProjectPath>) -> FileChange {
        let was_kept = !self.remove_if_unused(&path, &text, later_users);
        FileChange::Create { path, text, was_kept }
    }

    /// Returns whether the file is gone. `users` has those that the open documents and the files do not tell of.
    fn remove_if_unused(&mut self, path: &ProjectPath, text: &str, mut users: BTreeSet<ProjectPath>) -> bool {
        let is_changed = match DiskFile::new(self.documents.files(), path.clone(), Some(text.to_owned())).inspect() {
            DiskState::Deleted => return true,
            DiskState::Unchanged => self.documents.unsaved().any(|unsaved| unsaved == path),
            DiskState::Changed(_) | DiskState::Unreadable(_) => true,
        };
        if is_changed {
            self.notices.tell(format!("{path} was kept, because it has been edited since it was made"));
            return false;
        }
        users.extend(self.documents.all_that_may_need(path));
        if !users.is_empty() {
            self.notices.tell(format!("{path} was kept, because it is still used by {}", listed(&users)));
            return false;
        }
        // A recovery copy from before this undo still names the file.
        _ = self.documents.write_recovery_now().recv();
        if let Err(problem) = self.trash(path) {
            self.notices.report(&problem);
            return false;
        }
        // The folder may have been made for this file. It stays if anything else is in it.
        _ = std::fs::remove_dir(path.folder().on_disk(root_of(self.documents.files())));
        true
    }

    fn relocate(&mut self, from: &ProjectPath, to: &ProjectPath) -> Result<Moves, Problem> {
        let files = self.documents.files().clone();
        let open = self.documents.iter().map(|document| document.file().path().clone());
        let moves = moves_of(files.list().into_iter().chain(open), from, to);
        let not_moved = |code, cause| Problem::error(code, from, format!("`{from}` was not moved: {cause}"));
        let targets: BTreeSet<&ProjectPath> = moves.values().collect();
        if let Some(unsaved) = self.documents.unsaved().find(|path| targets.contains(path)) {
            return Err(not_moved(Code::Refused, format!("`{unsaved}` is open with unsaved changes; close it first")));
        }
        let mut suspect_paths = references::suspect_paths(&files, from, Fate::Moved);
        let rewritten = Relocation::begin(&files, from, to, &moves)
            .and_then(Relocation::finish)
            .map_err(|error| not_moved(error.code(), error.to_string()))?;
        // A document whose file was deleted from such a place would share its path with the one that arrives.
        for target in targets {
            if self.documents.get_mut(target).is_some() {
                self.documents.close(target, self.notices);
            }
        }
        self.notices.tell(format!("Moved {from} to {to}, and updated {}", count_files(rewritten.len())));

        let mut changed = vec![from.clone(), to.clone()];
        changed.extend(rewritten.into_iter().filter(|path| !moves.contains_key(path)));
        self.follow(&moves, changed, |_| true);
        if let Err(problem) = self.move_model_colliders(from, to) {
            self.notices.report(&problem);
        }
        for problem in &mut suspect_paths {
            if let Some(moved) = moves.get(problem.file.as_str()) {
                problem.file = moved.to_string();
            }
        }
        self.notices.set_suspect_paths(suspect_paths);
        Ok(moves)
    }

    /// This setting may name folders, which the rewriting of paths does not follow.
    fn move_model_colliders(&mut self, from: &ProjectPath, to: &ProjectPath) -> Result<(), Problem> {
        let project = self.documents.project().clone();
        let Some(settings) = model_colliders::after_move(&project.settings, from, to) else { return Ok(()) };
        let text = with_line_ends_of(project.text(), project.with_settings(&settings)?.text().into());
        self.write(&ProjectPath::new(PROJECT_FILE).unwrap_or_default(), Some(project.text().into()), text)
    }

    /// Gives the users that were changed. One that names `from` more often than it did is left alone, since there is
    /// no telling which of its references are meant.
    fn relink(
        &mut self,
        from: &ProjectPath,
        to: &ProjectPath,
        mut users: BTreeMap<ProjectPath, usize>,
    ) -> Result<BTreeMap<ProjectPath, usize>, Problem> {
        let is_ambiguous = |user: &ProjectPath, count: &mut usize| self.documents.count_mentions(user, from) > *count;
        let skipped: BTreeMap<ProjectPath, usize> = users.extract_if(.., is_ambiguous).collect();
        let moves = Moves::from([(from.clone(), to.clone())]);
        let not_relinked =
            |error: Error| Problem::error(error.code(), from, format!("`{from}` was not relinked: {error}"));
        let mut rewrites =
            Rewrites::plan(self.documents.files(), &moves, |path| users.contains_key(path)).map_err(not_relinked)?;
        rewrites.write_all().map_err(not_relinked)?;
        self.notices.tell(if skipped.is_empty() {
            format!("{from} is now {to} in {}", listed(users.keys()))
        } else {
            format!("{from} was left in {}, since it has other uses there", listed(skipped.keys()))
        });
        self.follow(&moves, rewrites.paths(), |path| users.contains_key(path) && path != from);
        Ok(users)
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
