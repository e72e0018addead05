//! Writes the saved game on a thread of its own, since waiting for the disk would hold up a frame.

use crate::files::ron::write_values;
use crate::files::write_atomically;
use crate::schema::Value;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

const RETRY_INTERVAL: Duration = Duration::from_millis(500);

pub(super) type Values = BTreeMap<String, Arc<Value>>;
/// The new value of each key that has changed, with `None` for one that was deleted.
pub(super) type Changes = BTreeMap<String, Option<Arc<Value>>>;

pub(super) fn write_file(path: &Path, values: &Values) -> io::Result<()> {
    let text = write_values("Save", values.iter().map(|(key, value)| (key.as_str(), &**value)));
    write_atomically(path, text.as_bytes())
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
    pub fn send(&self, changes: Changes) {
        _ = self.changes.send(changes);
    }

    /// Why a write has failed. Of several failures in a row, only the first is given.
    pub fn take_failure(&self) -> Option<io::Error> {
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
        for (key, value) in first.into_iter().chain(waiting.into_iter().flatten()) {
            match value {
                Some(value) => values.insert(key, value),
                None => values.remove(&key),
            };
        }
    }
}
