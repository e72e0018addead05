//! Notices files that another program has saved.

use crate::base::ProjectPath;
use notify_debouncer_full::notify::{self, RecommendedWatcher, RecursiveMode};
use notify_debouncer_full::{DebounceEventResult, Debouncer, RecommendedCache, new_debouncer};
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// Editors save in several steps, so the steps within this time are reported as one change.
const DEBOUNCE_TIME: Duration = Duration::from_millis(80);

pub struct Watcher {
    _debouncer: Debouncer<RecommendedWatcher, RecommendedCache>,
    changes: Receiver<Vec<ProjectPath>>,
}

impl Watcher {
    /// `wake` is called on another thread whenever [`Self::changed`] has something new.
    pub fn new(root: &Path, wake: impl Fn() + Send + 'static) -> notify::Result<Self> {
        let (sender, changes) = channel();
        let watched = root.to_owned();
        let mut debouncer = new_debouncer(DEBOUNCE_TIME, None, move |events: DebounceEventResult| {
            let writes = events.iter().flatten().filter(|event| !event.kind.is_access());
            let paths = writes.flat_map(|event| &event.paths).filter_map(|file| ProjectPath::of_file(&watched, file));
            let paths: Vec<ProjectPath> = paths.filter(|path| !path.is_hidden()).collect();
            if !paths.is_empty() && sender.send(paths).is_ok() {
                wake();
            }
        })?;
        debouncer.watch(root, RecursiveMode::Recursive)?;
        Ok(Self { _debouncer: debouncer, changes })
    }

    /// The files and folders that have changed since the last call, sorted.
    pub fn changed(&mut self) -> Vec<ProjectPath> {
        Vec::from_iter(BTreeSet::from_iter(self.changes.try_iter().flatten()))
    }
}
