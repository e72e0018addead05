//! The project's settings, and undoing across them and the document.

use super::Workspace;
use crate::stage::next_serial;
use cuelight_runtime::files::write_atomically;
use cuelight_runtime::format::{PROJECT_FILE, Project, Settings};
use cuelight_runtime::problem::Problem;
use std::sync::Arc;

/// Each step has its serial number, and the settings on its other side.
#[derive(Default)]
pub(super) struct SettingsHistory {
    done: Vec<(u64, Settings)>,
    undone: Vec<(u64, Settings)>,
    /// A change has yet to be written. Until it is, further changes join its step.
    is_open: bool,
}

impl Workspace {
    fn adopt(&mut self, settings: &Settings) -> Option<Settings> {
        let adopted = self.project.with_settings(settings).inspect_err(|problem| self.refuse(&problem.message)).ok()?;
        self.revision += 1;
        Some(std::mem::replace(&mut self.project, Arc::new(adopted)).settings.clone())
    }

    /// They are written as soon as the pointer is released.
    pub fn change_settings(&mut self, mut settings: Settings) {
        let layers: Vec<String> = settings.physics.layer_names().map(str::to_owned).collect();
        settings.physics.ignore.retain(|layer, ignored| {
            ignored.retain(|other| layers.contains(other));
            layers.contains(layer) && !ignored.is_empty()
        });
        if let Some(old) = self.adopt(&settings)
            && !std::mem::replace(&mut self.settings.is_open, true)
        {
            self.settings.done.push((next_serial(), old));
            self.settings.undone.clear();
        }
    }

    pub(super) fn finish_settings(&mut self) {
        let Some(root) = self.project.files.root().filter(|_| std::mem::take(&mut self.settings.is_open)) else {
            return;
        };
        if let Err(error) = write_atomically(&root.join(PROJECT_FILE), self.project.text().as_bytes()) {
            let message =
                format!("the settings were not saved: {error}; make the folder writable, and change one again");
            self.report(&Problem::error(PROJECT_FILE, message));
        }
    }

    pub(super) fn reload_settings(&mut self) -> Result<(), Problem> {
        if !self.settings.is_open {
            (self.project, self.revision) = (Arc::new(Project::load(self.project.files.clone())?), self.revision + 1);
        }
        Ok(())
    }

    /// Takes back the drag in progress. Returns whether there was one.
    pub fn cancel_gesture(&mut self) -> bool {
        let was_open = self.settings.is_open || self.document().is_in_gesture();
        if std::mem::take(&mut self.settings.is_open) {
            self.settings.done.pop().map(|(_, old)| self.adopt(&old));
        }
        self.document_mut().cancel_gesture();
        was_open
    }

    /// The label of what Undo would take back, and whether that is a change of settings.
    pub fn next_undo(&self) -> Option<(&str, bool)> {
        let own = self.document().history.done.last().map(|step| (step.serial, &*step.label, false));
        own.max(self.settings.done.last().map(|step| (step.0, "Change settings", true))).map(|it| (it.1, it.2))
    }

    pub fn next_redo(&self) -> Option<(&str, bool)> {
        let own = self.document().history.undone.last().map(|step| (step.serial, &*step.label, false));
        own.into_iter()
            .chain(self.settings.undone.last().map(|step| (step.0, "Change settings", true)))
            .min()
            .map(|it| (it.1, it.2))
    }

    pub fn undo(&mut self) {
        if !self.next_undo().is_some_and(|(_, is_settings)| is_settings) {
            return self.document_mut().undo();
        }
        let step = self.settings.done.pop().and_then(|step| self.swap_settings(step));
        self.settings.undone.extend(step);
    }

    pub fn redo(&mut self) {
        if !self.next_redo().is_some_and(|(_, is_settings)| is_settings) {
            return self.document_mut().redo();
        }
        let step = self.settings.undone.pop().and_then(|step| self.swap_settings(step));
        self.settings.done.extend(step);
    }

    fn swap_settings(&mut self, (serial, settings): (u64, Settings)) -> Option<(u64, Settings)> {
        let old = self.adopt(&settings)?;
        self.settings.is_open = true;
        self.finish_settings();
        Some((serial, old))
    }
}
