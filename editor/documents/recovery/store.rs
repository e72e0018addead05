//! Recovery copies on disk. Each editor has a folder of its own for a project, and holds a lock on a file beside that
//! folder while it runs. So the copies in a folder whose lock is free have been left behind.

use crate::base::Home;
use crate::base::disk::{Lock, stable_hash, with_unix_line_ends};
use crate::project::references::{Moves, rewrite_text};
use crate::project::root_of;
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::files::{Files, write_atomically};
use serde::{Deserialize, Serialize};
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Copies of version 1 are bare texts, in a folder that all editors of the project shared.
const VERSION: u32 = 2;

/// The first line of a copy, in JSON. The document's text follows it.
#[derive(Serialize, Deserialize)]
struct Header {
    cuelight_recovery: u32,
    /// The hash of the file's text that the edits began from, if there was a file.
    base: Option<u64>,
}

/// What has become of a file since a copy of its document was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SinceCopy {
    Unchanged,
    Changed,
    Deleted,
    Unreadable,
}

/// The unsaved text of a document, left by an editor that no longer runs.
pub struct RecoveryCopy {
    pub path: ProjectPath,
    pub text: String,
    pub file_since: SinceCopy,
    /// Whether another editor left an older copy of the same document. That is offered once this one is gone.
    pub has_older: bool,
    pub(super) location: PathBuf,
    written: Option<SystemTime>,
}

impl RecoveryCopy {
    pub fn follow_moves(&mut self, moves: &Moves) {
        self.text = rewrite_text(&self.path, &self.text, &mut |path| moves.get(path).cloned());
        if let Some(moved) = moves.get(&self.path) {
            self.path = moved.clone();
            self.file_since = SinceCopy::Changed;
        }
    }
}

/// A folder of copies that no other editor touches while this exists. If it is empty by then, it goes with this.
pub(super) struct Claim {
    folder: PathBuf,
    _lock: Lock,
}

fn lock_file_of(folder: &Path) -> PathBuf {
    folder.with_extension("lock")
}

impl Claim {
    /// Fails if another editor has the folder.
    pub fn take(folder: &Path) -> io::Result<Self> {
        std::fs::create_dir_all(folder.parent().unwrap_or(folder))?;
        let file = File::options().append(true).read(true).create(true).open(lock_file_of(folder))?;
        let lock = Lock::try_take(file).ok_or(io::ErrorKind::WouldBlock)?;
        Ok(Self { folder: folder.to_owned(), _lock: lock })
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        for entry in walkdir::WalkDir::new(&self.folder).contents_first(true).into_iter().flatten() {
            _ = std::fs::remove_dir(entry.path());
        }
        if !self.folder.exists() {
            _ = std::fs::remove_file(lock_file_of(&self.folder));
        }
    }
}

/// The names of all folders with copies of the project's documents begin with this.
fn project_key(project: &Files) -> String {
    format!("{:016x}", stable_hash(root_of(project).as_os_str().as_encoded_bytes()))
}

/// A folder that no other editor uses. It is not made yet.
pub(super) fn new_folder(home: &Home, project: &Files) -> PathBuf {
    home.0.join("recovery").join(format!("{}-{:016x}", project_key(project), fastrand::u64(..)))
}

pub(super) fn write_copy(location: &Path, base: Option<&str>, text: &str) -> io::Result<()> {
    let header = Header { cuelight_recovery: VERSION, base: base.map(|base| stable_hash(base.as_bytes())) };
    write_atomically(location, format!("{}\n{text}", serde_json::to_string(&header)?).as_bytes())
}

/// Claims the project's folders that have been left behind, and gives the latest copy of each document in them.
pub(super) fn claim_abandoned(home: &Home, project: &Files) -> (Vec<Claim>, Vec<RecoveryCopy>) {
    let key = project_key(project);
    let mut claims = Vec::new();
    let mut copies = Vec::new();
    for entry in std::fs::read_dir(home.0.join("recovery")).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(&key)
            && entry.path().is_dir()
            && let Ok(claim) = Claim::take(&entry.path())
            && let Ok(folder) = Files::folder(&claim.folder)
        {
            copies.extend(folder.list().into_iter().filter_map(|path| read_copy(&folder, path, project)));
            claims.push(claim);
        }
    }
    copies.sort_by(|a, b| a.path.cmp(&b.path).then(b.written.cmp(&a.written)));
    copies.dedup_by(|older, latest| {
        latest.has_older |= older.path == latest.path;
        older.path == latest.path
    });
    (claims, copies)
}

fn modified_time(file: &Path) -> Option<SystemTime> {
    file.metadata().ok()?.modified().ok()
}

/// A copy that equals its file is removed. One of a later version is left for that version.
fn read_copy(folder: &Files, path: ProjectPath, project: &Files) -> Option<RecoveryCopy> {
    let whole = folder.read_text(&path).ok()?;
    let (first_line, rest) = whole.split_once('\n').unwrap_or_default();
    let header = serde_json::from_str::<Header>(first_line).ok();
    let text = match &header {
        Some(header) if header.cuelight_recovery > VERSION => return None,
        Some(_) => rest,
        None => &whole,
    };
    let location = path.on_disk(root_of(folder));
    let written = modified_time(&location);
    let file = path.on_disk(root_of(project));
    let file_since = match (project.read_text(&path), header) {
        (Ok(now), _) if with_unix_line_ends(&now) == with_unix_line_ends(text) => {
            _ = std::fs::remove_file(location);
            return None;
        }
        (Ok(now), Some(Header { base, .. })) if base == Some(stable_hash(now.as_bytes())) => SinceCopy::Unchanged,
        (Ok(_), None) if modified_time(&file) <= written => SinceCopy::Unchanged,
        (Ok(_), _) => SinceCopy::Changed,
        (Err(_), _) if file.exists() => SinceCopy::Unreadable,
        (Err(_), Some(Header { base: Some(_), .. })) => SinceCopy::Deleted,
        (Err(_), _) => SinceCopy::Unchanged,
    };
    Some(RecoveryCopy { path, text: text.to_owned(), file_since, has_older: false, location, written })
}
