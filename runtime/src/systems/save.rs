//! The saved game: a small store of named values.

use crate::base::{Code, Problem, Source};
use crate::files::ron::{read_record, write_record};
use crate::files::{Settings, decode, write_atomically};
use crate::schema::{FieldType, Fields, Record, Value, lookup, record, store};
use std::path::PathBuf;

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
    /// The game's own file in the user's data folder.
    pub fn of_user(settings: &Settings) -> Self {
        settings.data_folder().map_or_else(Self::default, |folder| Self::File(folder.join("save.ron")))
    }

    pub fn read(&self) -> Result<Fields, Problem> {
        let path = match self {
            Self::Memory(values) => return Ok(values.clone()),
            Self::File(path) => path,
        };
        let text = match std::fs::read(path) {
            Ok(bytes) => decode(&bytes)
                .ok_or_else(|| Problem::error(Code::UnreadableFile, path.display(), "this is not text"))?,
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(Fields::new()),
            Err(error) => return Err(Problem::error(Code::UnreadableFile, path.display(), error)),
        };
        let file = read_record(&Source::new(&path.display().to_string(), text), "Save", SaveFile::schema())?;
        Ok(SaveFile::from_value(file).unwrap_or_default().values)
    }
}

pub struct SavedGame {
    slot: SaveSlot,
    file: SaveFile,
    /// Whether a value has changed since the file was last written.
    is_dirty: bool,
}

impl SavedGame {
    pub fn new(slot: SaveSlot) -> Self {
        Self { slot, file: SaveFile::default(), is_dirty: false }
    }

    /// Reads the slot. A file that cannot be read is left untouched, and the game plays without it.
    pub fn open(&mut self) -> Result<(), Problem> {
        match self.slot.read() {
            Ok(values) => {
                self.file.values = values;
                Ok(())
            }
            Err(problem) => {
                self.slot = SaveSlot::default();
                let consequence = "The game plays without its saved game and saves nothing; mend or move the file";
                Err(Problem { message: format!("{}. {consequence}", problem.message), ..problem })
            }
        }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        lookup(&self.file.values, key)
    }

    /// Stores a value, or with `None` removes it.
    pub fn set(&mut self, key: &str, value: Option<Value>) {
        self.is_dirty |= store(&mut self.file.values, key, value.clone()) != value;
    }

    /// Writes the file, if there is one and a value has changed.
    pub fn flush(&mut self) -> Result<(), Problem> {
        if !std::mem::take(&mut self.is_dirty) {
            return Ok(());
        }
        let SaveSlot::File(path) = &self.slot else { return Ok(()) };
        let text = write_record("Save", SaveFile::schema(), &self.file.values());
        write_atomically(path, text.as_bytes()).map_err(|error| {
            let remedy = "check that the disk has room and the folder can be written to";
            Problem::error(
                Code::UnwritableFile,
                path.display(),
                format!("the game could not be saved: {error}; {remedy}"),
            )
        })
    }
}
