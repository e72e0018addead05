//! Copies of unsaved documents, for after a crash or a kill. They are written on a thread, so that editing never waits.

mod store;

pub use store::{RecoveryCopy, SinceCopy};

use super::{AnyDocument, LazyText};
use crate::base::Home;
use crate::base::tasks::spawn_thread;
use cuelight_runtime::base::{Code, Problem, ProjectPath};
use cuelight_runtime::files::Files;
use cuelight_runtime::player::STACK_BYTES;
use rustc_hash::FxHashMap;
use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};
use store::Claim;

/// Copies are written at most this often.
const INTERVAL: Duration = Duration::from_secs(3);

enum Request {
    /// `base` is the text of the document's file.
    Write {
        location: PathBuf,
        base: Option<Arc<String>>,
        text: LazyText,
    },
    Remove(PathBuf),
    /// Removes another editor's copy, provided that this editor's own has been written.
    Supersede {
        abandoned: PathBuf,
        own: PathBuf,
    },
    Confirm(Sender<()>),
    /// Gives up this editor's folder, so that what is left in it is offered the next time.
    Release,
}

pub struct Recovery {
    folder: PathBuf,
    requests: Sender<Request>,
    report_failure: Sender<Problem>,
    failures: Receiver<Problem>,
    /// The documents that have a copy, each with the state that the copy holds, or `None` if it is out of date.
    copied: FxHashMap<ProjectPath, Option<u64>>,
    last_update: Instant,
    /// The folders of the copies that this editor offers, so that no other offers them too.
    abandoned: Vec<Claim>,
}

fn not_written(file: &Path, cause: impl Display) -> Problem {
    let message = format!("no recovery copy could be written: {cause}; save your work often");
    Problem::warning(Code::UnwritableFile, file.display(), message)
}

fn serve(folder: &Path, requests: Receiver<Request>, failures: Sender<Problem>) {
    let mut claim = None;
    for request in requests {
        match request {
            Request::Write { location, base, text } => {
                let write = || -> io::Result<()> {
                    if claim.is_none() {
                        claim = Some(Claim::take(folder)?);
                    }
                    store::write_copy(&location, base.as_deref().map(String::as_str), &text())
                };
                if let Err(error) = write() {
                    _ = failures.send(not_written(&location, error));
                }
            }
            Request::Remove(location) => _ = std::fs::remove_file(location),
            Request::Supersede { abandoned, own } => {
                if own.exists() {
                    _ = std::fs::remove_file(abandoned);
                }
            }
            Request::Confirm(done) => _ = done.send(()),
            Request::Release => claim = None,
        }
    }
}

impl Recovery {
    /// Also gives the copies that editors which no longer run have left, as far as they differ from their files.
    pub fn open(home: &Home, project: &Files) -> (Self, Vec<RecoveryCopy>) {
        let (requests, inbox) = channel();
        let (report_failure, failures) = channel();
        let report = report_failure.clone();
        let folder = store::new_folder(home, project);
        let served = folder.clone();
        // If the thread cannot start, each request to write fails and is reported.
        _ = spawn_thread("recovery", STACK_BYTES, move || serve(&served, inbox, report));
        let (abandoned, copies) = store::claim_abandoned(home, project);
        let copied = FxHashMap::default();
        (Self { folder, requests, report_failure, failures, copied, last_update: Instant::now(), abandoned }, copies)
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
        let base = document.file().text.clone();
        if self.requests.send(Request::Write { location: file.clone(), base, text: document.recovery_text() }).is_err()
        {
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

    /// Removes a copy that another editor has left.
    pub fn decline(&self, copy: &RecoveryCopy) {
        _ = self.requests.send(Request::Remove(copy.location.clone()));
    }

    /// Removes a copy that has been recovered. [`Self::update`] must have been called since.
    pub fn supersede(&self, copy: &RecoveryCopy) {
        let own = copy.path.on_disk(&self.folder);
        _ = self.requests.send(Request::Supersede { abandoned: copy.location.clone(), own });
    }

    /// Lets other editors offer whatever is left of the copies that this one has offered.
    pub fn release_abandoned(&mut self) {
        _ = self.confirmation().recv();
        self.abandoned.clear();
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
        _ = self.requests.send(Request::Release);
        _ = self.confirmation().recv();
    }
}
