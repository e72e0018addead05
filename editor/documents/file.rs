//! What the editor knows of one file on disk. All writing of documents goes through here.

use cuelight_runtime::base::{Code, Error, Problem, ProjectPath};
use cuelight_runtime::files::{Files, write_atomically};
use std::io;
use std::path::PathBuf;

pub struct DiskFile {
    files: Files,
    pub(super) path: ProjectPath,
    /// The file's text when it was last read or written, if there was a file.
    pub(super) text: Option<String>,
    pub(super) has_conflict: bool,
    pub(super) unreadable: Option<Problem>,
}

impl DiskFile {
    /// A file that is believed to hold `text`, or with `None`, not to exist.
    pub fn new(files: &Files, path: ProjectPath, text: Option<String>) -> Self {
        Self { files: files.clone(), path, text, has_conflict: false, unreadable: None }
    }

    pub fn path(&self) -> &ProjectPath {
        &self.path
    }

    /// Whether another program has changed the file while its document had unsaved edits.
    pub fn has_conflict(&self) -> bool {
        self.has_conflict
    }

    /// Why the file could not be opened. Its document is blank then, and can be neither edited nor saved.
    pub fn unreadable(&self) -> Option<&Problem> {
        self.unreadable.as_ref()
    }

    /// The text that is on disk now.
    pub(super) fn read(&self) -> Result<String, Problem> {
        self.files.read_text(&self.path).map_err(|error| Problem::in_file(&self.path, &error))
    }

    fn location(&self) -> PathBuf {
        self.path.on_disk(crate::project::root_of(&self.files))
    }

    pub(super) fn write(&mut self, text: String) -> io::Result<()> {
        write_atomically(&self.location(), text.as_bytes())?;
        self.text = Some(text);
        Ok(())
    }

    /// Writes the file, or with `None` removes it, but only if it is exactly as it is believed to be.
    pub fn replace(&mut self, text: Option<String>) -> Result<(), Problem> {
        let now = self.read().ok();
        if now != self.text || now.is_none() && self.location().exists() {
            return Err(Problem::in_file(&self.path, &changed_elsewhere()));
        }
        let written = match text {
            Some(text) => self.write(text),
            None => self.remove(),
        };
        written.map_err(|error| {
            let remedy = "check that the disk has room and the folder can be written to";
            Problem::error(Code::UnwritableFile, &self.path, format!("this file was left as it is: {error}; {remedy}"))
        })
    }

    /// The file's folder goes too, if nothing else is in it.
    fn remove(&mut self) -> io::Result<()> {
        let location = self.location();
        std::fs::remove_file(&location)?;
        self.text = None;
        if let Some(folder) = location.parent() {
            _ = std::fs::remove_dir(folder);
        }
        Ok(())
    }
}

/// The refusal to replace a text that is not the one an edit began from.
pub(super) fn changed_elsewhere() -> Error {
    let cause = "something else has changed it since; mend it or reload it, then try again";
    Error::coded(Code::ChangedOnDisk, format!("this file was left as it is: {cause}"))
}
