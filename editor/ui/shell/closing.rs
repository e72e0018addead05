//! Closing a scene, a script, the project or the editor without losing changes.

use super::Editor;
use super::dialogs::Dialog;
use crate::workspace::Workspace;
use cuelight_runtime::base::ProjectPath;
use eframe::egui::{self, ViewportCommand};
use std::path::PathBuf;

#[derive(Clone)]
pub(super) enum CloseRequest {
    Scene(ProjectPath),
    Script(ProjectPath),
    Project { then_open: Option<PathBuf> },
    Editor,
}

impl CloseRequest {
    /// The paths of the scenes and scripts whose changes this would lose.
    pub fn unsaved(&self, work: &Workspace) -> Vec<ProjectPath> {
        let is_closed = |path: &&ProjectPath| match self {
            Self::Scene(closed) | Self::Script(closed) => closed == *path,
            Self::Project { .. } | Self::Editor => true,
        };
        work.documents().unsaved().filter(is_closed).cloned().collect()
    }
}

#[derive(Default)]
pub(super) struct Closing {
    /// A request that waits until the game has stopped and the edits from Play have been kept or discarded.
    waiting: Option<CloseRequest>,
    /// A request that waits until a trace, an import or the like has been written.
    waiting_for_files: Option<CloseRequest>,
    /// Every question has been answered, so the window may close.
    is_confirmed: bool,
}

impl Editor {
    /// Closes something, after asking about any changes that would be lost.
    pub(super) fn request_close(&mut self, ctx: &egui::Context, request: CloseRequest) {
        let Some(work) = &mut self.workspace else { return self.close(ctx, request) };
        let ends_play = !matches!(request, CloseRequest::Script(_));
        let ends_project = matches!(request, CloseRequest::Project { .. } | CloseRequest::Editor);
        if ends_play && work.session_mut().stop_for_live_edits() {
            self.closing.waiting = Some(request);
        } else if ends_project && self.tasks.is_writing_files() {
            work.notices_mut().tell("Closing as soon as all files are written");
            self.closing.waiting_for_files = Some(request);
        } else if request.unsaved(work).is_empty() {
            self.close(ctx, request);
        } else {
            self.dialog = Some(Dialog::Unsaved(request));
        }
    }

    /// Goes on with a request that was waiting for Play to end, or for files to be written.
    pub(super) fn resume_closing(&mut self, ctx: &egui::Context) {
        if !self.tasks.is_writing_files()
            && let Some(request) = self.closing.waiting_for_files.take()
        {
            // If the writing failed, the editor stays open to show why.
            let status = self.workspace.as_ref().and_then(|work| work.notices().status());
            if !status.is_some_and(|notice| notice.is_error) {
                self.request_close(ctx, request);
            }
        }
        let has_play_ended = self
            .workspace
            .as_ref()
            .is_none_or(|work| !work.is_playing() && work.session().pending_edits().all().is_empty());
        if has_play_ended && let Some(request) = self.closing.waiting.take() {
            self.request_close(ctx, request);
        }
    }

    /// Answers the window's own close button.
    pub(super) fn handle_window_close(&mut self, ctx: &egui::Context) {
        if self.closing.is_confirmed {
            return;
        }
        self.request_close(ctx, CloseRequest::Editor);
        if !self.closing.is_confirmed {
            // There is a question to answer first, so the window stays and comes to the front.
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
            ctx.send_viewport_cmd(ViewportCommand::Focus);
        }
    }

    /// Closes something without asking.
    pub(super) fn close(&mut self, ctx: &egui::Context, request: CloseRequest) {
        match request {
            CloseRequest::Scene(path) | CloseRequest::Script(path) => {
                if let Some(work) = &mut self.workspace {
                    if let Some(scene) = work.documents().scenes().get(&path) {
                        self.memory.keep_marks(scene);
                    }
                    work.close(&path);
                }
            }
            CloseRequest::Project { then_open } => {
                self.close_project();
                if let Some(path) = then_open {
                    self.open_project(&path);
                }
            }
            CloseRequest::Editor => {
                self.close_project();
                self.closing.is_confirmed = true;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    /// Ends the editor when the system allows no question, as on logging out of macOS. Unsaved changes get their
    /// recovery copies, a running game closes its scene, and files that are being written are finished.
    pub(super) fn shut_down(&mut self) {
        if self.workspace.is_some() {
            self.save_user_settings();
        }
        if let Some(mut work) = self.workspace.take() {
            _ = work.documents_mut().write_recovery_now().recv();
        }
    }

    fn close_project(&mut self) {
        self.save_user_settings();
        if let Some(mut work) = self.workspace.take() {
            work.documents_mut().give_up_changes();
        }
    }
}
