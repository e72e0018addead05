//! The saved game: a small store of named values.

#[cfg_attr(not(target_family = "wasm"), path = "disk.rs")]
#[cfg_attr(target_family = "wasm", path = "browser.rs")]
mod storage;

use crate::base::{Code, Problem, Source};
use crate::files::ron::{read_record, write_values};
use crate::files::{Settings, decode};
use crate::schema::{FieldType, Fields, Value, record};
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use storage::{REMEDY, REMEDY_FOR_UNREADABLE, Writer, write_file};

const RETRY_INTERVAL: Duration = Duration::from_millis(500);

type Values = BTreeMap<String, Arc<Value>>;
/// The new value of each key that has changed, with `None` for one that was deleted.
type Changes = BTreeMap<String, Option<Arc<Value>>>;

fn apply(values: &mut Values, changes: Changes) {
    for (key, value) in changes {
        match value {
            Some(value) => values.insert(key, value),
            None => values.remove(&key),
        };
    }
}

fn text_of(values: &Values) -> String {
    write_values("Save", values.iter().map(|(key, value)| (key.as_str(), &**value)))
}

record! {
    SaveFile {
        /// What scripts have stored.
        values: Fields = Fields::new();
    }
}

/// Where the saved game is kept.
#[derive(Clone, Debug, PartialEq)]
pub enum SaveSlot {
    /// The saved game starts with these values, and is never written.
    Memory(Fields),
    File(PathBuf),
}

impl Default for SaveSlot {
    fn default() -> Self {
        Self::Memory(Fields::new())
    }
}

impl SaveSlot {
    /// The game's own file in the user's data folder, or its entry in the browser's storage.
    pub fn of_user(settings: &Settings) -> Self {
        storage::path_of(settings).map_or_else(Self::default, Self::File)
    }

    pub fn read(&self) -> Result<Fields, Problem> {
        let path = match self {
            Self::Memory(values) => return Ok(values.clone()),
            Self::File(path) => path,
        };
        let text = match storage::read_file(path) {
            Ok(bytes) => decode(&bytes)
                .ok_or_else(|| Problem::error(Code::UnreadableFile, path.display(), "this is not text"))?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Fields::new()),
            Err(error) => return Err(Problem::error(Code::UnreadableFile, path.display(), error)),
        };
        let file = read_record(&Source::new(&path.display().to_string(), text), "Save", SaveFile::schema())?;
        Ok(SaveFile::from_value(file).unwrap_or_default().values)
    }
}

pub struct SavedGame {
    slot: SaveSlot,
    values: Values,
    /// What has changed since the writer was last told.
    changes: Changes,
    /// Started by the first change.
    writer: Option<Writer>,
}

impl SavedGame {
    pub fn new(slot: SaveSlot) -> Self {
        Self { slot, values: Values::new(), changes: Changes::new(), writer: None }
    }

    /// Reads the slot. A file that cannot be read is left untouched, and the game plays without it.
    pub fn open(&mut self) -> Result<(), Problem> {
        match self.slot.read() {
            Ok(values) => {
                self.values = values.into_iter().map(|(key, value)| (key.into_owned(), Arc::new(value))).collect();
                Ok(())
            }
            Err(problem) => {
                self.slot = SaveSlot::default();
                let consequence = "The game plays without its saved game and saves nothing";
                Err(Problem {
                    message: format!("{}. {consequence}; {REMEDY_FOR_UNREADABLE}", problem.message),
                    ..problem
                })
            }
        }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.values.get(key).map(Arc::as_ref)
    }

    /// Stores a value, or with `None` removes it.
    pub fn set(&mut self, key: String, value: Option<Value>) {
        let value = value.map(Arc::new);
        let old = match &value {
            Some(value) => self.values.insert(key.clone(), value.clone()),
            None => self.values.remove(&key),
        };
        let is_same = match (&old, &value) {
            (Some(old), Some(new)) => is_identical(old, new),
            (old, new) => old == new,
        };
        if !is_same && matches!(self.slot, SaveSlot::File(_)) {
            self.changes.insert(key, value);
        }
    }

    /// Has the changes written, without waiting for that. An error is of a write that failed and will be tried again.
    pub fn flush(&mut self) -> Result<(), Problem> {
        let SaveSlot::File(path) = &self.slot else { return Ok(()) };
        if !self.changes.is_empty() {
            match &mut self.writer {
                Some(writer) => writer.send(std::mem::take(&mut self.changes)),
                None => {
                    let started = Writer::start(path.clone(), self.values.clone());
                    self.writer = Some(started.map_err(|error| delayed(path, &error))?);
                    self.changes.clear();
                }
            }
        }
        match self.writer.as_mut().and_then(Writer::take_failure) {
            Some(error) => Err(delayed(path, &error)),
            None => Ok(()),
        }
    }

    /// Waits until the file holds every change. If the last write failed, this tries once more.
    pub fn finish(&mut self) -> Result<(), Problem> {
        let SaveSlot::File(path) = &self.slot else { return Ok(()) };
        let (is_written, failure) = self.writer.take().map_or((true, None), Writer::finish);
        let has_changes = !std::mem::take(&mut self.changes).is_empty();
        if (has_changes || !is_written)
            && let Err(error) = write_file(path, &self.values)
        {
            let message = format!("the game could not be saved: {error}; {REMEDY}");
            return Err(Problem::error(Code::UnwritableFile, path.display(), message));
        }
        failure.map_or(Ok(()), |error| Err(delayed(path, &error)))
    }
}

impl Drop for SavedGame {
    /// A run that ends without closing, as after a panic, still saves the frames that it finished, and no others.
    fn drop(&mut self) {
        if self.changes.is_empty() {
            _ = self.finish();
        } else if let Some(writer) = self.writer.take() {
            writer.finish();
        }
    }
}

fn delayed(path: &Path, error: &io::Error) -> Problem {
    let message = format!("saving the game failed, and is tried again until it works: {error}; {REMEDY}");
    Problem::warning(Code::UnwritableFile, path.display(), message)
}

/// Equality that tells 0 from -0.
fn is_identical(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.to_bits() == b.to_bits(),
        (Value::Vector(a), Value::Vector(b)) => a.to_array().map(f32::to_bits) == b.to_array().map(f32::to_bits),
        (Value::List(a), Value::List(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_identical(a, b)),
        (Value::Map(a), Value::Map(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.0 == b.0 && is_identical(&a.1, &b.1))
        }
        _ => a == b,
    }
}
