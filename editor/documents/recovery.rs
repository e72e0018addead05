//! Copies of unsaved documents, for after a crash or a kill. They are written on a thread, so that editing never waits.

use super::{AnyDocument, LazyText};
use crate::base::Home;
use crate::base::tasks::spawn_thread;
use crate::project::root_of;
use cuelight_runtime::base::{Code, Problem, ProjectPath};
use cuelight_runtime::files::{Files, write_atomically};
use cuelight_runtime::player::STACK_BYTES;
use rustc_hash::FxHashMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

/// Copies are written at most this often.
const INTERVAL: Duration = Duration::from_secs(3);

/// The unsaved text of a document from an earlier time.
pub struct RecoveryCopy {
    pub path: ProjectPath,
    pub text: String,
}

enum Request {
    Write(PathBuf, LazyText),
    Remove(PathBuf),
    Confirm(Sender<()>),
}

pub struct Recovery {
    folder: PathBuf,
    requests: Sender<Request>,
    report_failure: Sender<Problem>,
    failures: Receiver<Problem>,
    /// The documents that have a copy, each with the state that the copy holds, or `None` if it is out of date.
    copied: FxHashMap<ProjectPath, Option<u64>>,
    last_update: Instant,
}

/// FNV-1a. The standard hashers may change between releases, and a copy must be found after an upgrade.
fn stable_hash(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

fn not_written(file: &Path, cause: impl Display) -> Problem {
    let message = format!("no recovery copy could be written: {cause}; save your work often");
    Problem::warning(Code::UnwritableFile, file.display(), message)
}

fn serve(requests: Receiver<Request>, failures: Sender<Problem>) {
    for request in requests {
        match request {
            Request::Write(file, text) => {
                if let Err(error) = write_atomically(&file, text().as_bytes()) {
                    _ = failures.send(not_written(&file, error));
                }
            }
            Request::Remove(file) => _ = std::fs::remove_file(file),
            Request::Confirm(done) => _ = done.send(()),
        }
    }
}

impl Recovery {
    pub fn new(home: &Home, project: &Files) -> Self {
        let (requests, inbox) = channel();
        let (report_failure, failures) = channel();
        let report = report_failure.clone();
        // If the thread cannot start, each request to write fails and is reported.
        _ = spawn_thread("recovery", STACK_BYTES, move || serve(inbox, report));
        let name = format!("{:016x}", stable_hash(root_of(project).as_os_str().as_encoded_bytes()));
        let folder = home.0.join("recovery").join(name);
        Self { folder, requests, report_failure, failures, copied: FxHashMap::default(), last_update: Instant::now() }
    }

    /// The copies on disk that differ from the project's files.
    pub fn find_copies(&self, project: &Files) -> Vec<RecoveryCopy> {
        let Ok(copies) = Files::folder(&self.folder) else { return Vec::new() };
        let read = |path: ProjectPath| Some(RecoveryCopy { text: copies.read_text(&path).ok()?, path });
        let differs = |copy: &RecoveryCopy| project.read_text(&copy.path).ok().as_ref() != Some(&copy.text);
        copies.list().into_iter().filter_map(read).filter(differs).collect()
    }

    fn is_up_to_date(&self, document: &dyn AnyDocument) -> bool {
        match self.copied.get(document.file().path()) {
            Some(&state) => document.is_modified() && state == Some(document.state()),
            None => !document.is_modified(),
        }
    }

    /// Updates the copies if it is time to. Otherwise, if any is out of date, returns how long it is until then.
    pub fn update_if_due<'a>(&mut self, documents: impl Iterator<Item = &'a dyn AnyDocument>) -> Option<Duration> {
        let outdated: Vec<_> = documents.filter(|&document| !self.is_up_to_date(document)).collect();
        if outdated.is_empty() {
            return None;
        }
        let wait = INTERVAL.checked_sub(self.last_update.elapsed());
        if wait.is_none() {
            self.update(outdated.into_iter());
        }
        wait
    }

    /// Gives each modified document a copy of its present state, and removes the copies of the others.
    pub fn update<'a>(&mut self, documents: impl Iterator<Item = &'a dyn AnyDocument>) {
        self.last_update = Instant::now();
        for document in documents {
            if !document.is_modified() {
                self.discard(document.file().path());
            } else if !self.is_up_to_date(document) {
                self.write(document);
            }
        }
    }

    fn write(&mut self, document: &dyn AnyDocument) {
        let path = document.file().path();
        self.copied.insert(path.clone(), Some(document.state()));
        let file = path.on_disk(&self.folder);
        if self.requests.send(Request::Write(file.clone(), document.recovery_text())).is_err() {
            _ = self.report_failure.send(not_written(&file, "the thread that writes them is not running"));
        }
    }

    /// Has every copy written again, after a change that is no step of any history.
    pub fn mark_outdated(&mut self) {
        for state in self.copied.values_mut() {
            *state = None;
        }
    }

    /// Removes the copy that was written for an open document, if there is one.
    pub fn discard(&mut self, path: &ProjectPath) {
        if self.copied.remove(path).is_some() {
            self.remove_file(path);
        }
    }

    pub fn discard_all(&mut self) {
        for path in std::mem::take(&mut self.copied).into_keys() {
            self.remove_file(&path);
        }
    }

    /// Removes a copy that [`Self::find_copies`] found.
    pub fn decline(&self, copy: &RecoveryCopy) {
        self.remove_file(&copy.path);
    }

    fn remove_file(&self, path: &ProjectPath) {
        _ = self.requests.send(Request::Remove(path.on_disk(&self.folder)));
    }

    /// Gets a message once all that has been requested so far is done.
    pub fn confirmation(&self) -> Receiver<()> {
        let (done, confirmation) = channel();
        _ = self.requests.send(Request::Confirm(done));
        confirmation
    }

    /// The latest failure to write a copy since the last call.
    pub fn take_failure(&self) -> Option<Problem> {
        self.failures.try_iter().last()
    }
}

impl Drop for Recovery {
    fn drop(&mut self) {
        _ = self.confirmation().recv();
    }
}
