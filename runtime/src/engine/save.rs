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
    /// It starts with these values, and is written nowhere.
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

pub(crate) struct SavedGame {
    slot: SaveSlot,
    file: SaveFile,
    changed: bool,
}

impl SavedGame {
    pub(super) fn new(slot: SaveSlot) -> Self {
        Self { slot, file: SaveFile::default(), changed: false }
    }

    /// A file that cannot be read is left untouched, and the game plays without it.
    pub(super) fn open(&mut self) -> Result<(), Problem> {
        self.file.values = self.slot.read().map_err(|problem| {
            self.slot = SaveSlot::default();
            let message = format!(
                "{}. The game plays without its saved game and saves nothing; mend or move the file",
                problem.message
            );
            Problem { message, ..problem }
        })?;
        Ok(())
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        lookup(&self.file.values, key)
    }

    pub fn set(&mut self, key: &str, value: Option<Value>) {
        self.changed |= store(&mut self.file.values, key, value.clone()) != value;
    }

    pub(super) fn flush(&mut self) -> Result<(), Problem> {
        let (true, SaveSlot::File(path)) = (std::mem::take(&mut self.changed), &self.slot) else { return Ok(()) };
        let text = write_record("Save", SaveFile::schema(), &self.file.values());
        let written = write_atomically(path, text.as_bytes());
        written.map_err(|error| Problem::error(Code::UnwritableFile, path.display(), format!("the game could not be saved: {error}; check that the disk has room and the folder can be written to")))
    }
}
