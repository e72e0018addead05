//! Keeps the saved game in the browser's local storage, where a path is a key.

use super::{Changes, RETRY_INTERVAL, Values, apply, text_of};
use crate::files::Settings;
use std::io;
use std::path::{Path, PathBuf};
use web_sys::wasm_bindgen::{JsCast, JsValue};
use web_sys::{DomException, Storage};
use web_time::Instant;

pub(super) const REMEDY: &str = "free some of this site's data in the browser's settings";
pub(super) const REMEDY_FOR_UNREADABLE: &str =
    "allow this site to keep data, or clear its data, in the browser's settings";

/// It goes by the name and not by the page's address, which some hosts change with each upload.
pub(super) fn path_of(settings: &Settings) -> Option<PathBuf> {
    Some(format!("Saved game of {}", settings.name).into())
}

fn storage() -> io::Result<Storage> {
    let storage = web_sys::window().and_then(|window| window.local_storage().ok()?);
    storage.ok_or_else(|| io::Error::other("the browser does not let this page keep data"))
}

fn explain(error: JsValue) -> io::Error {
    let is_full = error.dyn_ref::<DomException>().is_some_and(|error| error.name() == "QuotaExceededError");
    io::Error::other(if is_full { "the browser's storage is full" } else { "the browser's storage has failed" })
}

pub(super) fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let text = storage()?.get_item(&path.to_string_lossy()).map_err(explain)?;
    Ok(text.ok_or(io::ErrorKind::NotFound)?.into_bytes())
}

pub(super) fn write_file(path: &Path, values: &Values) -> io::Result<()> {
    storage()?.set_item(&path.to_string_lossy(), &text_of(values)).map_err(explain)
}

/// Writes each frame's changes at once, since a phone may end a hidden page without notice.
pub(super) struct Writer {
    path: PathBuf,
    values: Values,
    /// When the last write failed, if it did.
    failed_at: Option<Instant>,
    failure: Option<io::Error>,
}

impl Writer {
    /// Begins by writing `values`.
    pub fn start(path: PathBuf, values: Values) -> io::Result<Self> {
        let mut writer = Self { path, values, failed_at: None, failure: None };
        writer.write();
        Ok(writer)
    }

    fn write(&mut self) {
        match write_file(&self.path, &self.values) {
            Ok(()) => self.failed_at = None,
            Err(error) => {
                if self.failed_at.replace(Instant::now()).is_none() {
                    self.failure = Some(error);
                }
            }
        }
    }

    pub fn send(&mut self, changes: Changes) {
        apply(&mut self.values, changes);
        if self.failed_at.is_none() {
            self.write();
        }
    }

    /// Tries a failed write again when that is due, and says why one has failed. Of several failures in a row, only
    /// the first is given.
    pub fn take_failure(&mut self) -> Option<io::Error> {
        if self.failed_at.is_some_and(|failed_at| failed_at.elapsed() >= RETRY_INTERVAL) {
            self.write();
        }
        self.failure.take()
    }

    /// Returns whether the storage holds every change, and a failure that has not been taken.
    pub fn finish(self) -> (bool, Option<io::Error>) {
        (self.failed_at.is_none(), self.failure)
    }
}
