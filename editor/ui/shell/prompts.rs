//! Questions that the workspace itself raises, as opposed to the dialogs that a command opens.

use crate::base::FieldEdit;
use crate::documents::{DiskFile, DiskState, RecoveryCopy, SinceCopy};
use crate::play::Run;
use crate::project::naming::capitalized;
use crate::ui::commands::{FileCommand, Queue, RunCommand};
use crate::ui::kit::format::grouped;
use crate::ui::kit::modal::Modal;
use crate::ui::kit::{theme, widgets};
use crate::workspace::{Branch, Workspace};
use cuelight_runtime::base::Problem;
use eframe::egui::{self, ScrollArea};

/// Shows the most urgent question, if there is one.
pub(super) fn show(ctx: &egui::Context, work: &Workspace, queue: &mut Queue) {
    if !work.documents().recoverable().is_empty() {
        recovery(ctx, work, queue);
    } else if let Some(file) = work.documents().first_conflict() {
        conflict(ctx, queue, file);
    } else if !work.notices().suspect_paths().is_empty() {
        suspect_paths(ctx, work, queue);
    } else if let Some(status) = work.exporter().status() {
        super::export_prompts::show(ctx, status, queue);
    } else if !work.session().pending_edits().all().is_empty() {
        super::keep_edits::show(ctx, work, queue);
    } else if let Some(proposed) = work.session().proposed_branch() {
        branch(ctx, queue, proposed);
    } else if let Some(problem) = work.run().and_then(Run::crash) {
        crash(ctx, work, queue, problem);
    }
}

#[derive(Clone, Copy, PartialEq)]
enum KeepAnswer {
    Keep,
    Discard,
}

fn recovery(ctx: &egui::Context, work: &Workspace, queue: &mut Queue) {
    let modal = Modal::new("Recover unsaved changes?")
        .button("Recover", KeepAnswer::Keep)
        .button("Discard them", KeepAnswer::Discard);
    let answer = modal.show(ctx, |ui| {
        widgets::subdued(
            ui,
            "The editor was closed before these files were saved. Recovering leaves them as they are on disk until you save.",
        );
        ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
            for copy in work.documents().recoverable() {
                ui.vertical(|ui| recovery_row(ui, copy));
            }
        });
    });
    match answer {
        Some(KeepAnswer::Keep) => queue.later(Workspace::recover),
        Some(KeepAnswer::Discard) => queue.later(|work| work.documents_mut().discard_recoverable()),
        None => {}
    }
}

fn recovery_row(ui: &mut egui::Ui, copy: &RecoveryCopy) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.label(copy.path.as_str());
    let warning = match copy.file_since {
        SinceCopy::Unchanged => None,
        SinceCopy::Changed => Some("This file has changed since. Saving the recovered version replaces it."),
        SinceCopy::Deleted => Some("This file has been deleted or renamed since. Saving makes it again."),
        SinceCopy::Unreadable => Some("This file can no longer be read. It must be mended before you save."),
    };
    if let Some(warning) = warning {
        ui.colored_label(theme::WARNING, warning);
    }
    if copy.has_older {
        widgets::subdued(ui, "Another editor left an older copy, which is offered the next time.");
    }
}

#[derive(Clone, Copy)]
enum ConflictAnswer {
    Reload,
    KeepMine,
    Close,
}

fn ask_about_conflict(ctx: &egui::Context, path: &str) -> Option<ConflictAnswer> {
    let modal = Modal::new("The file has changed")
        .button("Reload from disk", ConflictAnswer::Reload)
        .button("Keep my version", ConflictAnswer::KeepMine);
    modal.show(ctx, |ui| {
        ui.label(format!("Another program has changed {path} since it was opened or saved here."));
        widgets::subdued(ui, "Reloading can be undone. If you keep your version, the next save replaces the file.");
    })
}

fn ask_about_deletion(ctx: &egui::Context, path: &str) -> Option<ConflictAnswer> {
    let modal = Modal::new("The file is gone")
        .button("Keep my version", ConflictAnswer::KeepMine)
        .button("Close without saving", ConflictAnswer::Close);
    modal.show(ctx, |ui| {
        ui.label(format!("{path} has been deleted or renamed since it was opened or saved here."));
        widgets::subdued(ui, "If you keep your version, the next save makes the file again.");
    })
}

fn conflict(ctx: &egui::Context, queue: &mut Queue, file: &DiskFile) {
    let path = file.path().clone();
    let answer = if *file.state() == DiskState::Deleted {
        ask_about_deletion(ctx, &path)
    } else {
        ask_about_conflict(ctx, &path)
    };
    let Some(answer) = answer else { return };
    queue.later(move |work| {
        work.notices_mut().clear_status();
        let Some(document) = work.documents_mut().get_mut(&path) else { return };
        match answer {
            ConflictAnswer::Reload => {
                if let Err(problem) = document.reload() {
                    work.notices_mut().report(&problem);
                }
            }
            ConflictAnswer::KeepMine => document.keep_own_version(),
            ConflictAnswer::Close => work.close(&path),
        }
    });
}

fn branch(ctx: &egui::Context, queue: &mut Queue, proposed: &Branch) {
    let modal = Modal::new("Branch the run here?").button("Branch", KeepAnswer::Keep).cancel(KeepAnswer::Discard);
    let answer = modal.show(ctx, |ui| {
        let field = proposed.edits.first().map(FieldEdit::field_path).unwrap_or_default();
        let frame = grouped(proposed.frame.into());
        ui.label(format!("To change {field}, the game goes on from the end of frame {frame}."));
        widgets::subdued(ui, "The later frames are dropped. To keep them, save the recording first.");
    });
    match answer {
        Some(KeepAnswer::Keep) => queue.later(Workspace::accept_branch),
        Some(KeepAnswer::Discard) => queue.later(|work| work.session_mut().cancel_branch()),
        None => {}
    }
}

/// Offers the recording of a run that a fault in Cuelight has ended.
fn crash(ctx: &egui::Context, work: &Workspace, queue: &mut Queue, problem: &Problem) {
    let has_recording = RunCommand::SaveRecording.is_enabled(work);
    let mut modal = Modal::new("The game has crashed");
    if has_recording {
        modal = modal.button("Save recording…", KeepAnswer::Keep);
    }
    let answer = modal.button("Close", KeepAnswer::Discard).show(ctx, |ui| {
        widgets::prose(ui, &format!("{}.", capitalized(&problem.message)), theme::body(), theme::ERROR);
        widgets::subdued(ui, "Your scenes and scripts are as you left them.");
        if has_recording {
            widgets::subdued(ui, "The recording plays the run again up to the fault, so send it with your report.");
        }
    });
    if answer.is_some() {
        queue.change_run(Run::acknowledge_crash);
    }
    if answer == Some(KeepAnswer::Keep) {
        queue.push(RunCommand::SaveRecording);
    }
}

/// The answer of a dialog that can only be dismissed.
#[derive(Clone, Copy)]
pub(super) struct Dismissed;

/// Lists the strings in scripts that may name a file that has just been moved.
fn suspect_paths(ctx: &egui::Context, work: &Workspace, queue: &mut Queue) {
    let mut clicked = None;
    let answer = Modal::new("These strings need a look").button("Close", Dismissed).show(ctx, |ui| {
        widgets::subdued(
            ui,
            "Scripts are never rewritten, and these may name what has moved. The Console keeps the list.",
        );
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().max_height(240.0).show(ui, |ui| {
            for suspect in work.notices().suspect_paths() {
                if widgets::item(ui, None, &suspect.message, &suspect.place(), false).clicked() {
                    clicked = Some(suspect);
                }
            }
        });
    });
    if let Some(suspect) = clicked {
        queue.push(FileCommand::OpenSource(suspect.file.clone(), suspect.line));
    }
    if answer.is_some() || clicked.is_some() {
        queue.later(|work| work.notices_mut().acknowledge_suspect_paths());
    }
}
