//! Notices files that another program has saved.

use super::relative_path;
use notify::{EventKind, RecursiveMode, Watcher as _};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

/// Editors save in several steps, so a file counts as changed once it has been quiet for this long.
pub const SETTLE_TIME: Duration = Duration::from_millis(80);

pub struct Watcher {
    _watcher: notify::RecommendedWatcher,
    events: Receiver<(String, Instant)>,
    settling: BTreeMap<String, Instant>,
}

impl Watcher {
    /// `wake` is called on another thread whenever something changes.
    pub fn new(root: &Path, wake: impl Fn() + Send + 'static) -> notify::Result<Self> {
        let (sender, events) = channel();
        let base = root.to_owned();
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let Some(event) = event.ok().filter(|event| !matches!(event.kind, EventKind::Access(_))) else { return };
            for path in event.paths.iter().filter_map(|path| relative_path(&base, path)) {
                if !path.split('/').any(|part| part.starts_with('.')) && sender.send((path, Instant::now())).is_ok() {
                    wake();
                }
            }
        })?;
        watcher.watch(root, RecursiveMode::Recursive)?;
        Ok(Self { _watcher: watcher, events, settling: BTreeMap::new() })
    }

    /// The project paths that have changed since the last call.
    pub fn changed(&mut self) -> Vec<String> {
        self.settling.extend(self.events.try_iter());
        self.settling.extract_if(.., |_, last| last.elapsed() >= SETTLE_TIME).map(|(path, _)| path).collect()
    }

    pub fn is_settling(&self) -> bool {
        !self.settling.is_empty()
    }
}
