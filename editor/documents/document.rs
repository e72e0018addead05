//! The one way in which every kind of document is edited, undone, saved, reloaded and recovered.

use super::{Action, Direction, DiskFile, DiskState, History, SaveError, StepInfo};
use crate::project::references::{Moves, rewrite_text};
use cuelight_runtime::base::{Problem, ProjectPath, Result};
use std::ops::Deref;

/// A document's text, made when it is called. Writing out a large scene is slow, so it is left to another thread.
pub type LazyText = Box<dyn FnOnce() -> String + Send>;

/// When a kind of document is written to its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Saving {
    /// When the user saves. Until then, it has a recovery copy. The noun goes into the message of a failed save.
    OnRequest { noun: &'static str },
    /// At the end of each step, and after each undo and redo. It follows changes on disk without asking.
    AtOnce {
        /// Whether it is a problem for the file to disappear.
        is_required: bool,
    },
}

/// What is particular to one kind of document.
pub trait Content {
    type Change;

    const SAVING: Saving;

    /// Makes the whole change or none of it, and gives its inverse.
    fn apply(&mut self, change: Self::Change) -> Result<Self::Change>;

    /// Extends the inverse of an earlier change, so that it also takes back a later one.
    fn merge(earlier: &mut Self::Change, later: Self::Change);

    /// The change that replaces the whole content with that of a file's text.
    fn parse(&self, path: &ProjectPath, text: String) -> Result<Self::Change, Problem>;

    fn to_text(&self) -> String;

    /// [`Self::to_text`] for a recovery copy. A kind that is slow to write out should put that off.
    fn to_lazy_text(&self) -> LazyText {
        let text = self.to_text();
        Box::new(|| text)
    }

    /// Whether the content equals a file's text, for a kind that can tell cheaply. Other kinds count as modified until
    /// their edits are undone or saved.
    fn is_known_to_match(&self, _text: &str) -> bool {
        false
    }

    /// What a change is about to be made to, for the History panel.
    fn subject_of(&self, _change: &Self::Change) -> String {
        String::new()
    }

    /// Updates the paths in the content and in its history after files have moved. `_path` is the document's new one.
    fn follow_moves(&mut self, _path: &ProjectPath, _moves: &Moves, _history: &mut History<Self::Change>) {}
}

/// A file that is open for editing. It dereferences to its content, which changes only through [`Self::commit`].
pub struct Document<C: Content> {
    pub(super) content: C,
    pub(super) file: DiskFile,
    pub(super) history: History<C::Change>,
    /// The state of the history that the file holds, if it holds any.
    saved_state: Option<u64>,
}

impl<C: Content> Deref for Document<C> {
    type Target = C;

    fn deref(&self) -> &C {
        &self.content
    }
}

impl<C: Content> Document<C> {
    /// A document whose content is already that of the file's text. If there is no file, it counts as modified.
    pub fn new(content: C, file: DiskFile) -> Self {
        Self { saved_state: file.text.is_some().then_some(0), content, file, history: History::default() }
    }

    /// Fills a blank content from its file. If that fails, [`DiskFile::load_error`] says why.
    pub fn load(blank: C, file: DiskFile) -> Self {
        let mut document = Self::new(blank, file);
        document.saved_state = Some(0);
        document.file.load_error = document.load_without_step().err();
        document
    }

    pub fn path(&self) -> &ProjectPath {
        self.file.path()
    }

    pub fn history(&self) -> &History<C::Change> {
        &self.history
    }

    /// Makes a change that can be undone. Its step stays open until [`AnyDocument::end_gesture`].
    pub fn commit(&mut self, action: impl Into<Action>, change: C::Change) -> Result {
        self.check_editable()?;
        let subject = self.content.subject_of(&change);
        let inverse = self.content.apply(change)?;
        self.history.record(action.into(), subject, inverse, C::merge);
        Ok(())
    }

    pub(super) fn check_editable(&self) -> Result {
        match &self.file.load_error {
            Some(problem) => {
                Err(format!("{} cannot be edited until it is mended: {}", problem.place(), problem.message).into())
            }
            None => Ok(()),
        }
    }

    fn load_without_step(&mut self) -> Result<(), Problem> {
        let text = self.file.read()?;
        let change = self.content.parse(self.path(), text.clone())?;
        self.content.apply(change).map_err(|error| Problem::in_file(self.file.path(), &error))?;
        self.file.accept(Some(text));
        Ok(())
    }

    fn replace_content(&mut self, label: &str, text: String) -> Result<(), Problem> {
        let change = self.content.parse(self.path(), text)?;
        self.file.load_error = None;
        self.commit(label, change).map_err(|error| Problem::in_file(self.path(), &error))?;
        self.history.close_step();
        Ok(())
    }
}

/// A document of any kind.
pub trait AnyDocument {
    fn file(&self) -> &DiskFile;

    fn is_saved_at_once(&self) -> bool;

    /// Whether there are edits that the user has yet to save.
    fn is_modified(&self) -> bool;

    /// See [`History::state`].
    fn state(&self) -> u64;

    fn next_step(&self, direction: Direction) -> Option<&StepInfo>;

    /// Undoes or redoes one step, if there is one. A step that can no longer be taken is dropped.
    fn take_step(&mut self, direction: Direction) -> Result<(), Problem>;

    fn clear_redo(&mut self);

    /// Whether the latest step is open, so that changes can join it and it can be cancelled.
    fn is_in_gesture(&self) -> bool;

    fn end_gesture(&mut self);

    /// Takes back the open step, and leaves no trace of it.
    fn cancel_gesture(&mut self);

    /// Never replaces bytes that the document has not read, and writes nothing if there are no edits.
    fn save(&mut self) -> Result<(), SaveError>;

    /// Reacts to a change of the file on disk: reloads it, or marks a conflict if that would lose edits.
    fn notice_change(&mut self) -> Result<(), Problem>;

    /// Takes the file's version, as a step that can be undone.
    fn reload(&mut self) -> Result<(), Problem>;

    /// Settles a conflict by letting the next save replace the version that caused it, or make a deleted file again.
    fn keep_own_version(&mut self);

    fn recovery_text(&self) -> LazyText;

    /// Takes the text of a recovery copy, as a step that can be undone.
    fn recover(&mut self, text: String) -> Result<(), Problem>;

    /// Follows files that have moved, its own among them. The paths in its file must have been rewritten already.
    fn follow_moves(&mut self, moves: &Moves);
}

impl<C: Content> AnyDocument for Document<C> {
    fn file(&self) -> &DiskFile {
        &self.file
    }

    fn is_saved_at_once(&self) -> bool {
        matches!(C::SAVING, Saving::AtOnce { .. })
    }

    fn is_modified(&self) -> bool {
        !self.is_saved_at_once()
            && self.saved_state != Some(self.history.state())
            && !self.file.known_text().is_some_and(|text| self.content.is_known_to_match(text))
    }

    fn state(&self) -> u64 {
        self.history.state()
    }

    fn next_step(&self, direction: Direction) -> Option<&StepInfo> {
        self.history.next(direction)
    }

    fn take_step(&mut self, direction: Direction) -> Result<(), Problem> {
        let Some(last) = self.history.steps(direction).len().checked_sub(1) else { return Ok(()) };
        let is_saved_at_once = self.is_saved_at_once();
        self.history.take_step(direction, last, |change| {
            let inverse = self.content.apply(change).map_err(|error| Problem::in_file(self.file.path(), &error))?;
            if is_saved_at_once && let Err(problem) = self.file.replace(self.content.to_text()) {
                _ = self.content.apply(inverse);
                return Err(problem);
            }
            Ok(inverse)
        })
    }

    fn clear_redo(&mut self) {
        self.history.clear_redo();
    }

    fn is_in_gesture(&self) -> bool {
        self.history.has_open_step()
    }

    fn end_gesture(&mut self) {
        self.history.close_step();
    }

    fn cancel_gesture(&mut self) {
        if let Some(inverse) = self.history.cancel_open_step() {
            _ = self.content.apply(inverse);
        }
    }

    fn save(&mut self) -> Result<(), SaveError> {
        if let Some(problem) = &self.file.load_error {
            return Err(SaveError::Refused(problem.clone()));
        }
        match C::SAVING {
            Saving::OnRequest { noun } => self.save_on_request(noun)?,
            Saving::AtOnce { .. } => {
                if let Err(problem) = self.file.replace(self.content.to_text()) {
                    // What is in use must be what the file holds.
                    self.cancel_gesture();
                    return Err(SaveError::Refused(problem));
                }
            }
        }
        self.history.close_step();
        self.saved_state = Some(self.history.state());
        Ok(())
    }

    fn notice_change(&mut self) -> Result<(), Problem> {
        match C::SAVING {
            Saving::AtOnce { is_required } => match self.file.inspect() {
                DiskState::Unchanged => Ok(()),
                DiskState::Deleted if !is_required => Ok(()),
                _ => self.load_without_step(),
            },
            Saving::OnRequest { .. } if self.file.load_error.is_some() => {
                let loaded = self.load_without_step();
                self.file.load_error = loaded.clone().err();
                loaded
            }
            Saving::OnRequest { .. } => self.follow_file(),
        }
    }

    fn reload(&mut self) -> Result<(), Problem> {
        self.file.has_conflict = false;
        let text = self.file.read()?;
        self.replace_content("Reload from disk", text.clone())?;
        self.file.accept(Some(text));
        self.saved_state = Some(self.history.state());
        Ok(())
    }

    fn keep_own_version(&mut self) {
        match self.file.state.clone() {
            DiskState::Changed(text) => self.file.accept(Some(text)),
            DiskState::Deleted => self.file.accept(None),
            DiskState::Unchanged | DiskState::Unreadable(_) => return,
        }
        self.saved_state = None;
    }

    fn recovery_text(&self) -> LazyText {
        self.content.to_lazy_text()
    }

    fn recover(&mut self, text: String) -> Result<(), Problem> {
        self.replace_content("Recover unsaved changes", text)
    }

    fn follow_moves(&mut self, moves: &Moves) {
        self.history.close_step();
        // A document that is saved at once has nothing to lose, so it just reads its rewritten file again.
        if !self.is_saved_at_once()
            && let Some(text) = &mut self.file.text
        {
            *text = rewrite_text(&self.file.path, text, &mut |path| moves.get(path).cloned()).into();
        }
        if let Some(new_path) = moves.get(&self.file.path) {
            self.file.path = new_path.clone();
        }
        self.content.follow_moves(&self.file.path, moves, &mut self.history);
    }
}
