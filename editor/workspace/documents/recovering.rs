//! Writing the recovery copies of the open documents, and taking up those that an earlier editor has left.

use super::OpenDocuments;
use crate::documents::{AnyDocument, RecoveryCopy, SinceCopy};
use crate::workspace::Notices;
use cuelight_runtime::base::Problem;
use cuelight_runtime::schema::AssetKind;
use std::sync::mpsc::Receiver;
use std::time::Duration;

impl OpenDocuments {
    /// Writes recovery copies if they are due. Otherwise, if any is out of date, returns how long it is until then.
    pub fn write_recovery_if_due(&mut self) -> Option<Duration> {
        self.recovery.update_if_due(self.open.iter())
    }

    /// Writes recovery copies at once. The receiver gets a message when they are on disk.
    pub fn write_recovery_now(&mut self) -> Receiver<()> {
        self.recovery.update(self.open.iter());
        self.recovery.confirmation()
    }

    pub(in crate::workspace) fn take_recovery_failure(&self) -> Option<Problem> {
        self.recovery.take_failure()
    }

    /// Removes the recovery copies, since the designer has chosen to close without saving.
    pub fn give_up_changes(&mut self) {
        self.recovery.discard_all();
    }

    pub fn recoverable(&self) -> &[RecoveryCopy] {
        &self.recoverable
    }

    pub fn discard_recoverable(&mut self) {
        for copy in std::mem::take(&mut self.recoverable) {
            self.recovery.decline(&copy);
        }
        self.recovery.release_abandoned();
    }

    /// Opens each document that has a copy from an earlier time, with the copy's text as an unsaved edit.
    pub(in crate::workspace) fn recover(&mut self, notices: &mut Notices) {
        let mut recovered = Vec::new();
        for mut copy in std::mem::take(&mut self.recoverable) {
            let path = &copy.path;
            let is_script = AssetKind::of(path) == Some(AssetKind::Script);
            let document: &mut dyn AnyDocument =
                if is_script { self.open_script(path) } else { self.open_scene(path, notices) };
            if let Err(problem) = document.recover(std::mem::take(&mut copy.text)) {
                notices.report(&problem);
                continue;
            }
            let whereabouts = if is_script { " in the Script tab" } else { "" };
            let advice = match copy.file_since {
                SinceCopy::Changed => "its file has changed since, so save to replace that version, or undo to see it",
                _ => "save it to keep it",
            };
            notices.tell(format!("Recovered {path}{whereabouts}; {advice}"));
            recovered.push(copy);
        }
        self.write_recovery_now();
        for copy in &recovered {
            self.recovery.supersede(copy);
        }
        self.recovery.release_abandoned();
    }
}
