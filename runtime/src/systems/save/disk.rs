//! Keeps the saved game in a file. It is written on a thread, since waiting for the disk would hold up a frame.

use super::{Changes, RETRY_INTERVAL, Values, apply, text_of};
use crate::files::{Settings, write_atomically};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;

pub(super) const REMEDY: &str = "check that the disk has room and the folder can be written to";
pub(super) const REMEDY_FOR_UNREADABLE: &str = "mend or move the file";

pub(super) fn path_of(settings: &Settings) -> Option<PathBuf> {
    Some(settings.data_folder()?.join("save.ron"))
}

pub(super) fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    std::fs::read(path)
}

pub(super) fn write_file(path: &Path, values: &Values) -> io::Result<()> {
    write_atomically(path, text_of(values).as_bytes())
}

pub(super) struct Writer {
    changes: Sender<Changes>,
    failures: Receiver<io::Error>,
    thread: JoinHandle<bool>,
}

impl Writer {
    /// Begins by writing `values`.
    pub fn start(path: PathBuf, values: Values) -> io::Result<Self> {
        let (changes, received) = channel();
        let (failed, failures) = channel();
        let write = move || keep_written(&path, values, &received, &failed);
        Ok(Self { changes, failures, thread: std::thread::Builder::new().name("saved game".into()).spawn(write)? })
    }

    /// One frame's changes go together, so that the file never holds only some of them.
    pub fn send(&mut self, changes: Changes) {
        _ = self.changes.send(changes);
    }

    /// Why a write has failed. Of several failures in a row, only the first is given.
    pub fn take_failure(&mut self) -> Option<io::Error> {
        self.failures.try_recv().ok()
    }

    /// Waits for the thread. Returns whether the file holds every change, and a failure that has not been taken.
    pub fn finish(self) -> (bool, Option<io::Error>) {
        drop(self.changes);
        (self.thread.join().unwrap_or(false), self.failures.try_recv().ok())
    }
}

/// Runs until no more changes can come, and returns whether the last write succeeded.
fn keep_written(path: &Path, mut values: Values, received: &Receiver<Changes>, failed: &Sender<io::Error>) -> bool {
    let mut is_written = true;
    loop {
        match write_file(path, &values) {
            Ok(()) => is_written = true,
            Err(error) => {
                if is_written {
                    _ = failed.send(error);
                }
                is_written = false;
            }
        }
        let next = if is_written {
            received.recv().map_err(RecvTimeoutError::from)
        } else {
            received.recv_timeout(RETRY_INTERVAL)
        };
        let first = match next {
            Ok(changes) => changes,
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => return is_written,
        };
        // The frames that passed during a write share the next one.
        let waiting: Vec<Changes> = received.try_iter().collect();
        for changes in [first].into_iter().chain(waiting) {
            apply(&mut values, changes);
        }
    }
}
