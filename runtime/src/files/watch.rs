//! Notices files that another program has saved.

use crate::base::ProjectPath;
use notify_debouncer_mini::notify::{self, RecommendedWatcher, RecursiveMode};
use notify_debouncer_mini::{DebounceEventResult, DebouncedEventBatch, DebouncedEventKind, Debouncer, new_debouncer};
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

/// Editors save in several steps, so a file counts as changed once it has been quiet for this long.
const DEBOUNCE_TIME: Duration = Duration::from_millis(80);

pub struct Watcher {
    _debouncer: Debouncer<RecommendedWatcher>,
    changes: Receiver<Vec<ProjectPath>>,
}

impl Watcher {
    /// `wake` is called on another thread whenever [`Self::changed`] has something new.
    pub fn new(root: &Path, wake: impl Fn() + Send + 'static) -> notify::Result<Self> {
        let (sender, changes) = channel();
        let watched = root.to_owned();
        let mut debouncer = new_debouncer(DEBOUNCE_TIME, move |batch: DebounceEventResult| {
            let Ok(DebouncedEventBatch::Events(events)) = batch else { return };
            // The other kind says that a file is still being written.
            let finished = events.iter().filter(|event| event.kind == DebouncedEventKind::Any);
            let paths = finished.filter_map(|event| ProjectPath::of_file(&watched, &event.path));
            let paths: Vec<ProjectPath> = paths.filter(|path| !path.is_hidden()).collect();
            if !paths.is_empty() && sender.send(paths).is_ok() {
                wake();
            }
        })?;
        debouncer.watcher().watch(root, RecursiveMode::Recursive)?;
        Ok(Self { _debouncer: debouncer, changes })
    }

    /// The files and folders that have changed since the last call, sorted.
    pub fn changed(&mut self) -> Vec<ProjectPath> {
        Vec::from_iter(BTreeSet::from_iter(self.changes.try_iter().flatten()))
    }
}
