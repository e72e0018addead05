//! Moving a file or a folder. All that names it is rewritten first, and one rename ends the move. Meanwhile a journal
//! lies in the project, so that a move which a kill has interrupted is finished when the project is next opened.

use super::references::Moves;
use super::rewrites::Rewrites;
use super::root_of;
use crate::base::disk::{Lock, remedy_for, stable_hash};
use cuelight_runtime::base::{Code, Error, Problem, ProjectPath, Result};
use cuelight_runtime::files::Files;
use cuelight_runtime::schema::AssetKind;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// The journal's name. It is hidden, so it is neither listed nor exported.
pub const JOURNAL: &str = ".cuelight-move";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Journal {
    version: u32,
    from: String,
    to: String,
    /// The hash of each model that is rewritten, as it was before. A model's links are relative, so unlike a scene it
    /// must not be rewritten twice.
    models: BTreeMap<String, u64>,
}

/// A move that has begun. Dropping it before its last step leaves the project as a kill would.
pub struct Relocation {
    root: PathBuf,
    from: ProjectPath,
    to: ProjectPath,
    rewrites: Rewrites,
    /// Tells other editors that the journal's move is still going on. It is `None` once the move has ended.
    lock: Option<Lock>,
}

/// The new paths of those of `paths` that are `from` or lie in it.
pub fn moves_of(paths: impl IntoIterator<Item = ProjectPath>, from: &ProjectPath, to: &ProjectPath) -> Moves {
    let moving = paths.into_iter().filter(|path| path.is_within(from));
    moving.filter_map(|old| Some((old.clone(), to.join(&from.path_to(&old)).ok()?))).collect()
}

fn failed(error: io::Error) -> Error {
    Error::coded(Code::UnwritableFile, format!("{error}; {}", remedy_for(&error)))
}

fn check_free(root: &Path, from: &ProjectPath, to: &ProjectPath) -> Result {
    // Where names ignore case, a change of case alone finds the file itself there.
    let is_itself = || {
        let siblings = std::fs::read_dir(to.folder().on_disk(root)).into_iter().flatten().flatten();
        let spelt_alike = siblings.filter(|entry| entry.file_name() == to.file_name());
        from.to_lowercase() == to.to_lowercase() && (from.file_name() == to.file_name() || spelt_alike.count() == 0)
    };
    if to.on_disk(root).symlink_metadata().is_ok() && !is_itself() {
        return Err(format!("`{to}` exists already; move that away first").into());
    }
    Ok(())
}

/// The journal appears whole and locked, or not at all.
fn write_journal(root: &Path, journal: &Journal) -> io::Result<Lock> {
    let mut file = tempfile::NamedTempFile::new_in(root)?;
    let lock = Lock::try_take(file.as_file().try_clone()?).ok_or(io::ErrorKind::WouldBlock)?;
    file.write_all(&serde_json::to_vec(journal)?)?;
    file.as_file().sync_all()?;
    file.persist_noclobber(root.join(JOURNAL))?;
    Ok(lock)
}

impl Relocation {
    /// Checks all that can be checked beforehand, and writes the journal.
    pub fn begin(files: &Files, from: &ProjectPath, to: &ProjectPath, moves: &Moves) -> Result<Self> {
        let root = root_of(files);
        if root.join(JOURNAL).exists() {
            return Err("another move has not been finished; open the project again".into());
        }
        if from.on_disk(root).symlink_metadata().is_err() {
            return Err(Error::coded(Code::MissingFile, "it is no longer there; put it back first"));
        }
        check_free(root, from, to)?;
        let rewrites = Rewrites::plan(files, moves, |_| true)?;
        let models = rewrites.all.iter().filter(|it| AssetKind::of(&it.path) == Some(AssetKind::Model));
        let models = models.map(|model| (model.path.to_string(), stable_hash(&model.old))).collect();
        let journal = Journal { version: VERSION, from: from.to_string(), to: to.to_string(), models };
        let lock = write_journal(root, &journal).map_err(failed)?;
        Ok(Self { root: root.to_owned(), from: from.clone(), to: to.clone(), rewrites, lock: Some(lock) })
    }

    /// Changes one thing on disk. Returns whether there is more to do.
    pub fn step(&mut self) -> Result<bool> {
        if self.lock.is_none() {
            return Ok(false);
        }
        if self.rewrites.write_next()? {
            return Ok(true);
        }
        check_free(&self.root, &self.from, &self.to)?;
        std::fs::create_dir_all(self.to.folder().on_disk(&self.root)).map_err(failed)?;
        std::fs::rename(self.from.on_disk(&self.root), self.to.on_disk(&self.root)).map_err(failed)?;
        self.remove_journal();
        Ok(false)
    }

    /// Takes the remaining steps, and gives the rewritten files by their old paths. If one fails, all are put back.
    pub fn finish(mut self) -> Result<Vec<ProjectPath>> {
        loop {
            match self.step() {
                Ok(true) => {}
                Ok(false) => return Ok(self.rewrites.paths()),
                Err(error) => {
                    let error = self.rewrites.roll_back(error);
                    self.remove_journal();
                    return Err(error);
                }
            }
        }
    }

    fn remove_journal(&mut self) {
        _ = std::fs::remove_file(self.root.join(JOURNAL));
        self.lock = None;
    }
}

/// A move that was interrupted, and has now been finished.
pub struct FinishedMove {
    pub moves: Moves,
    /// A sentence for the user.
    pub summary: String,
}

/// Finishes the move in the project's journal, if there is one and no editor is still at it.
pub fn finish_interrupted(files: &Files) -> Result<Option<FinishedMove>, Problem> {
    let Some(lock) = File::open(root_of(files).join(JOURNAL)).ok().and_then(Lock::try_take) else { return Ok(None) };
    resume(files, lock).map_err(|error| {
        let message = format!(
            "a move was interrupted, and cannot be finished: {error}. Then open the project again, or delete this file \
             and relink what is missing"
        );
        Problem::error(error.code(), JOURNAL, message)
    })
}

fn resume(files: &Files, lock: Lock) -> Result<Option<FinishedMove>> {
    let root = root_of(files);
    let journal = match serde_json::from_reader(io::BufReader::new(lock.file())) {
        Ok(journal @ Journal { version: VERSION, .. }) => journal,
        _ => return Err(Error::coded(Code::UnreadableFile, "this version cannot read its journal; update Cuelight")),
    };
    let from = ProjectPath::new(&journal.from)?;
    let to = ProjectPath::new(&journal.to)?;
    if from.is_empty() || to.is_hidden() || to.is_within(&from) {
        return Err(Error::coded(Code::InvalidPath, format!("`{from}` cannot go to `{to}`; correct the journal")));
    }
    let moves = moves_of(files.list(), &from, &to);
    let is_due = |path: &ProjectPath| match journal.models.get(path.as_str()) {
        Some(&hash) => files.read(path).is_ok_and(|bytes| stable_hash(&bytes) == hash),
        None => true,
    };
    let rewrites = Rewrites::plan(files, &moves, is_due)?;
    let summary = format!("Finished moving {from} to {to}, which had been interrupted");
    let mut relocation = Relocation { root: root.to_owned(), from, to, rewrites, lock: Some(lock) };
    // With nothing left to move, the rename had been made.
    if moves.is_empty() {
        relocation.remove_journal();
        return Ok(None);
    }
    check_free(root, &relocation.from, &relocation.to)?;
    while relocation.step()? {}
    Ok(Some(FinishedMove { moves, summary }))
}
