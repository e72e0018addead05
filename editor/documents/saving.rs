//! How a document that is saved on request meets its file, which may have been changed, deleted or made unreadable.

use super::{AnyDocument, Content, DiskState, Document};
use crate::base::disk::{remedy_for, with_line_ends_of};
use cuelight_runtime::base::{Code, Problem, ProjectPath};

#[derive(Clone, Debug, PartialEq)]
pub enum SaveError {
    /// What is in the file stands in the way, so a change to the file may remedy this.
    Refused(Problem),
    /// Only saving again can remedy this.
    WriteFailed(Problem),
}

impl SaveError {
    pub fn problem(&self) -> &Problem {
        let (Self::Refused(problem) | Self::WriteFailed(problem)) = self;
        problem
    }
}

impl<C: Content> Document<C> {
    /// Looks at the file now, since the watcher may not have told of a change yet.
    pub(super) fn save_on_request(&mut self, noun: &str) -> Result<(), SaveError> {
        let not_saved = |code, path: &ProjectPath, cause: &str| {
            Problem::error(code, path, format!("the {noun} was not saved, and its file is unchanged: {cause}"))
        };
        self.file.state = self.file.inspect();
        let (code, message) = match &self.file.state {
            DiskState::Unreadable(problem) => {
                return Err(SaveError::Refused(not_saved(problem.code, self.path(), &problem.message)));
            }
            DiskState::Unchanged | DiskState::Changed(_) if !self.is_modified() => {
                return self.notice_change().map_err(SaveError::Refused);
            }
            DiskState::Unchanged => {
                let text = with_line_ends_of(self.file.known_text().unwrap_or_default(), self.content.to_text());
                return self.file.write(text).map_err(|error| {
                    let cause = format!("{error}; {}, then save again", remedy_for(&error));
                    SaveError::WriteFailed(not_saved(Code::UnwritableFile, self.path(), &cause))
                });
            }
            DiskState::Changed(_) => {
                (Code::ChangedOnDisk, "another program has changed this file; choose which version to keep")
            }
            DiskState::Deleted => {
                (Code::MissingFile, "this file has been deleted or renamed; choose whether to keep your version")
            }
        };
        self.file.has_conflict = true;
        Err(SaveError::Refused(Problem::error(code, self.path(), message)))
    }

    /// [`AnyDocument::notice_change`], for a document that is saved on request and has been loaded.
    pub(super) fn follow_file(&mut self) -> Result<(), Problem> {
        let found = self.file.inspect();
        let is_news = found != self.file.state;
        self.file.state = found;
        match &self.file.state {
            DiskState::Unchanged => self.file.has_conflict = false,
            DiskState::Changed(_) | DiskState::Deleted if self.is_modified() => self.file.has_conflict = true,
            DiskState::Changed(_) => self.reload()?,
            DiskState::Deleted if is_news => {
                let message = "this file has been deleted or renamed; close its tab, or save it to have it back";
                return Err(Problem::warning(Code::MissingFile, self.path(), message));
            }
            DiskState::Deleted => {}
            DiskState::Unreadable(problem) => {
                self.file.has_conflict = false;
                return Err(problem.clone());
            }
        }
        Ok(())
    }
}
