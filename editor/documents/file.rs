//! What the editor knows of one file on disk. All writing of documents goes through here.

use crate::base::disk::{remedy_for, write_text};
use cuelight_runtime::base::{Code, Error, Problem, ProjectPath};
use cuelight_runtime::files::Files;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::sync::Arc;

/// How a file compares with what the editor last read from it or wrote to it.
#[derive(Clone, Debug, PartialEq)]
pub enum DiskState {
    Unchanged,
    /// It holds this other text.
    Changed(String),
    /// It has been deleted, renamed or moved.
    Deleted,
    /// It is there, but what it holds cannot be read.
    Unreadable(Problem),
}

pub struct DiskFile {
    files: Files,
    pub(super) path: ProjectPath,
    /// The file's text when it was last read or written, if there was a file.
    pub(super) text: Option<Arc<String>>,
    pub(super) state: DiskState,
    pub(super) has_conflict: bool,
    pub(super) load_error: Option<Problem>,
}

impl DiskFile {
    /// A file that is believed to hold `text`, or with `None`, not to exist.
    pub fn new(files: &Files, path: ProjectPath, text: Option<String>) -> Self {
        let text = text.map(Arc::new);
        Self { files: files.clone(), path, text, state: DiskState::Unchanged, has_conflict: false, load_error: None }
    }

    pub fn path(&self) -> &ProjectPath {
        &self.path
    }

    /// The state in which the file was last found.
    pub fn state(&self) -> &DiskState {
        &self.state
    }

    /// Whether the user has to choose between the document and what another program has done to its file.
    pub fn has_conflict(&self) -> bool {
        self.has_conflict
    }

    /// Why the file could not be opened. Its document is blank then, and can be neither edited nor saved.
    pub fn load_error(&self) -> Option<&Problem> {
        self.load_error.as_ref()
    }

    /// The file's name for a tab, which says so if the file is deleted or unreadable.
    pub fn title(&self) -> String {
        let remark = match self.state {
            DiskState::Deleted => " (deleted)",
            DiskState::Unreadable(_) => " (unreadable)",
            DiskState::Unchanged | DiskState::Changed(_) => "",
        };
        format!("{}{remark}", self.path.file_name())
    }

    pub(super) fn known_text(&self) -> Option<&str> {
        Some(self.text.as_ref()?)
    }

    /// Notes that the file holds this text, or with `None`, that there is no file.
    pub(super) fn accept(&mut self, text: Option<String>) {
        self.text = text.map(Arc::new);
        self.state = DiskState::Unchanged;
        self.has_conflict = false;
    }

    /// The text that is on disk now.
    pub(super) fn read(&self) -> Result<String, Problem> {
        self.files.read_text(&self.path).map_err(|error| Problem::in_file(&self.path, &error))
    }

    /// Reads the file, and tells which state it is in now.
    pub fn inspect(&self) -> DiskState {
        let found = self.location().symlink_metadata();
        if found.is_err_and(|error| matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)) {
            return if self.text.is_some() { DiskState::Deleted } else { DiskState::Unchanged };
        }
        match self.read() {
            Ok(text) if self.known_text() == Some(&text) => DiskState::Unchanged,
            Ok(text) => DiskState::Changed(text),
            Err(problem) => DiskState::Unreadable(problem),
        }
    }

    fn location(&self) -> PathBuf {
        self.path.on_disk(crate::project::root_of(&self.files))
    }

    /// The caller must just have found the file [`DiskState::Unchanged`]. The same text is not written again.
    pub(super) fn write(&mut self, text: String) -> io::Result<()> {
        if self.known_text() != Some(&text) {
            write_text(&self.location(), &text)?;
        }
        self.accept(Some(text));
        Ok(())
    }

    /// Writes the file, but only if it is exactly as it is believed to be.
    pub fn replace(&mut self, text: String) -> Result<(), Problem> {
        let (code, cause) = match self.inspect() {
            DiskState::Unchanged => match self.write(text) {
                Ok(()) => return Ok(()),
                Err(error) => (Code::UnwritableFile, format!("{error}; {}", remedy_for(&error))),
            },
            DiskState::Changed(_) => return Err(Problem::in_file(&self.path, &changed_elsewhere())),
            DiskState::Deleted => (Code::MissingFile, "it has been deleted or renamed; put it back first".into()),
            DiskState::Unreadable(problem) => (problem.code, problem.message),
        };
        Err(Problem::error(code, &self.path, format!("this file was left as it is: {cause}")))
    }
}

/// The refusal to replace a text that is not the one an edit began from.
pub(super) fn changed_elsewhere() -> Error {
    let cause = "something else has changed it since; mend it or reload it, then try again";
    Error::coded(Code::ChangedOnDisk, format!("this file was left as it is: {cause}"))
}
