//! A value that is changed in an earlier frame branches the run, once the designer has agreed to that.

use super::PlaySession;
use crate::base::FieldEdit;
use crate::documents::Action;
use crate::workspace::Workspace;

/// A change that waits for the designer's answer.
pub struct Branch {
    pub frame: u32,
    pub edits: Vec<FieldEdit>,
    action: Action,
}

impl PlaySession {
    pub fn proposed_branch(&self) -> Option<&Branch> {
        let shown = self.run.as_ref()?.past_frame()?;
        self.branch.as_ref().filter(|branch| branch.frame == shown)
    }

    pub(in crate::workspace) fn propose_branch(&mut self, action: Action, edits: Vec<FieldEdit>) {
        if let Some(run) = &self.run
            && !edits.is_empty()
        {
            self.branch = Some(Branch { frame: run.shown_frame(), edits, action });
        }
    }

    pub fn cancel_branch(&mut self) {
        self.branch = None;
    }
}

impl Workspace {
    /// Resumes from the playhead, with the proposed change made there.
    pub fn accept_branch(&mut self) {
        if let Some(Branch { action, edits, .. }) = self.session.branch.take()
            && let Some(run) = self.session.run_mut()
        {
            run.edit_on_resuming(action, &edits);
            self.resume_from_playhead();
        }
    }
}
