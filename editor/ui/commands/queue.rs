//! What the panels want done.

use super::Command;
use crate::base::Selection;
use crate::documents::scene::SceneDocument;
use crate::play::Run;
use crate::workspace::Workspace;

type Change = Box<dyn FnOnce(&mut Workspace)>;

/// Collects changes and commands while the panels are drawn, so that all of them are drawn from the same state.
#[derive(Default)]
pub struct Queue {
    changes: Vec<Change>,
    commands: Vec<Command>,
}

impl Queue {
    pub fn push(&mut self, command: impl Into<Command>) {
        self.commands.push(command.into());
    }

    /// Changes the workspace at the end of the frame.
    pub fn later(&mut self, change: impl FnOnce(&mut Workspace) + 'static) {
        self.changes.push(Box::new(change));
    }

    /// Edits the current scene at the end of the frame.
    pub fn edit(&mut self, edit: impl FnOnce(&mut SceneDocument) -> cuelight_runtime::Result + 'static) {
        self.later(|work| work.edit(edit));
    }

    /// Changes the run at the end of the frame, if there still is one.
    pub fn change_run(&mut self, change: impl FnOnce(&mut Run) + 'static) {
        self.later(|work| {
            if let Some(run) = work.session_mut().run_mut() {
                change(run);
            }
        });
    }

    pub fn select(&mut self, selection: Selection) {
        self.later(|work| work.select(selection));
    }

    pub fn is_empty(&self) -> bool {
        self.changes.is_empty() && self.commands.is_empty()
    }

    pub fn take_changes(&mut self) -> Vec<Change> {
        std::mem::take(&mut self.changes)
    }

    pub fn take_commands(&mut self) -> Vec<Command> {
        std::mem::take(&mut self.commands)
    }
}
