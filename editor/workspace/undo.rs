//! Changes that go straight to the project's files, and undoing across them and the document.

use super::Workspace;
use crate::stage::next_serial;
use cuelight_runtime::files::write_atomically;
use cuelight_runtime::problem::Problem;

#[derive(Clone)]
pub(super) enum FileChange {
    /// `None` is no file.
    Text {
        path: String,
        from: Option<String>,
        to: Option<String>,
    },
    /// Of a file or a folder, with all that refers to it.
    Move {
        from: String,
        to: String,
    },
    Relink {
        from: String,
        to: String,
        users: Vec<String>,
    },
}

impl FileChange {
    fn reversed(self) -> Self {
        match self {
            Self::Text { path, from, to } => Self::Text { path, from: to, to: from },
            Self::Move { from, to } => Self::Move { from: to, to: from },
            Self::Relink { from, to, users } => Self::Relink { from: to, to: from, users },
        }
    }
}

struct FileStep {
    serial: u64,
    label: String,
    /// The scene whose step of the same serial number goes with it.
    scene: Option<String>,
    /// What takes it back, or brings it again.
    change: FileChange,
}

#[derive(Default)]
pub(super) struct FileHistory {
    done: Vec<FileStep>,
    undone: Vec<FileStep>,
}

impl FileHistory {
    pub fn follow_moves(&mut self, moves: &crate::assets::references::Moves) {
        let scenes = self.done.iter_mut().chain(&mut self.undone).flat_map(|step| &mut step.scene);
        scenes.for_each(|scene| *scene = moves.get(scene).unwrap_or(scene).clone());
    }
}

impl Workspace {
    /// Refuses to replace a text that it has not seen.
    pub(super) fn change_file(&mut self, change: &FileChange) -> Result<(), Problem> {
        let (path, from, to) = match change {
            FileChange::Move { from, to } => return self.relocate(from, to),
            FileChange::Relink { from, to, users } => return self.rewrite_users(from, to, users),
            FileChange::Text { path, from, to } => (path, from, to),
        };
        let (file, now) = (self.root().join(path), self.project.files.read_text(path).ok());
        let written = match to {
            _ if now != *from || now.is_none() && file.exists() => {
                Err("something else has changed it since; mend it or reload it, then try again".into())
            }
            Some(text) => file
                .parent()
                .map_or(Ok(()), std::fs::create_dir_all)
                .and_then(|()| write_atomically(&file, text.as_bytes()))
                .map_err(advice),
            // Its folder goes too, if nothing else is in it.
            None => std::fs::remove_file(&file).map(|()| _ = file.parent().map(std::fs::remove_dir)).map_err(advice),
        };
        self.notice_changes(vec![path.clone()]);
        written.map_err(|error| Problem::error(path, format!("this file was left as it is: {error}")))
    }

    pub(super) fn commit_file(&mut self, label: &str, change: FileChange) -> Result<(), Problem> {
        self.change_file(&change)?;
        self.file_history.done.push(FileStep {
            serial: next_serial(),
            label: label.into(),
            scene: None,
            change: change.reversed(),
        });
        self.file_history.undone.clear();
        Ok(())
    }

    /// Changes a file and then the document, as one step. If either fails, neither is changed.
    pub(super) fn commit_both(
        &mut self,
        label: &str,
        change: FileChange,
        edit: impl FnOnce(&mut crate::document::Document) -> cuelight_runtime::Result,
    ) -> Result<(), Problem> {
        self.document_mut().end_gesture();
        self.commit_file(label, change)?;
        let (before, edited) = (self.document().history.state(), edit(self.document_mut()));
        self.document_mut().end_gesture();
        let (scene, serial) = (self.document().path.clone(), self.document().history.state());
        if let Err(error) = edited {
            self.file_history.done.pop().map_or(Ok(()), |step| self.change_file(&step.change))?;
            return Err(Problem::error(scene, error));
        }
        if let Some(step) = self.file_history.done.last_mut().filter(|_| serial != before) {
            (step.serial, step.scene) = (serial, Some(scene));
        }
        Ok(())
    }

    /// The step that is next in one direction: its label, whether the document has a part in it, and the index of the
    /// files' part.
    fn next_step(&self, is_undo: bool) -> Option<(&str, bool, Option<usize>)> {
        let (document, files) = (self.document(), &self.file_history);
        let (own, steps) = if is_undo {
            (document.history.done.last(), &files.done)
        } else {
            (document.history.undone.last(), &files.undone)
        };
        let is_here = |step: &FileStep| {
            step.scene
                .as_ref()
                .is_none_or(|it| *it == document.path && own.is_some_and(|own| own.serial == step.serial))
        };
        let index = steps.iter().rposition(is_here);
        match (own, index.map(|index| &steps[index])) {
            (Some(own), Some(step)) if own.serial == step.serial => Some((&step.label, true, index)),
            (Some(own), step) if step.is_none_or(|it| (own.serial > it.serial) == is_undo) => {
                Some((&own.label, true, None))
            }
            (_, step) => Some((&step?.label, false, index)),
        }
    }

    pub fn next_undo(&self) -> Option<&str> {
        Some(self.next_step(true)?.0)
    }

    pub fn next_redo(&self) -> Option<&str> {
        Some(self.next_step(false)?.0)
    }

    /// A file's step that can no longer be taken is reported and dropped.
    fn take_step(&mut self, is_undo: bool) -> bool {
        let Some((_, in_document, index)) = self.next_step(is_undo) else { return false };
        if let Some(index) = index {
            let step = if is_undo { &mut self.file_history.done } else { &mut self.file_history.undone }.remove(index);
            if let Err(problem) = self.change_file(&step.change) {
                self.report(&problem);
                return false;
            }
            let other_way = if is_undo { &mut self.file_history.undone } else { &mut self.file_history.done };
            other_way.push(FileStep { change: step.change.reversed(), ..step });
        }
        match (in_document, is_undo) {
            (true, true) => self.document_mut().undo(),
            (true, false) => self.document_mut().redo(),
            _ => {}
        }
        true
    }

    pub fn undo(&mut self) {
        self.take_step(true);
    }

    pub fn redo(&mut self) {
        self.take_step(false);
    }

    /// Undoes or redoes until this many of the document's steps are done.
    pub fn travel(&mut self, steps: usize) {
        while self.document().history.done.len() != steps && self.take_step(self.document().history.done.len() > steps)
        {
        }
    }
}

fn advice(error: std::io::Error) -> String {
    format!("{error}; check that the disk has room and the folder can be written to")
}
