//! What an export shows while it runs, and when it has ended.

use super::prompts::Dismissed;
use crate::base::external;
use crate::project::export::is_page;
use crate::ui::commands::Queue;
use crate::ui::kit::modal::Modal;
use crate::ui::kit::{theme, widgets};
use crate::workspace::{ExportStatus, Workspace};
use cuelight_runtime::base::Problem;
use eframe::egui::{self, Label, OpenUrl, ProgressBar};
use std::path::Path;

pub(super) fn show(ctx: &egui::Context, status: ExportStatus, queue: &mut Queue) {
    match status {
        ExportStatus::Running(progress) => export_progress(ctx, queue, progress),
        ExportStatus::Done(file) => export_succeeded(ctx, queue, file),
        ExportStatus::Failed(problems) => export_failed(ctx, queue, problems),
        ExportStatus::Served(url) => {
            ctx.open_url(OpenUrl::new_tab(url));
            let message = format!("The game is at {url} while this project is open");
            queue.later(end_export);
            queue.later(|work| work.notices_mut().tell(message));
        }
    }
}

/// Cancels an export that is going on, and forgets the result of one that has ended.
fn end_export(work: &mut Workspace) {
    work.exporter_mut().dismiss();
}

fn export_progress(ctx: &egui::Context, queue: &mut Queue, progress: f32) {
    let title = "Exporting the game";
    let answer = Modal::new(title).cancel(Dismissed).show(ctx, |ui| {
        ui.add(ProgressBar::new(progress).desired_height(6.0)).accessible_name(title);
        ctx.request_repaint_after_secs(0.05);
    });
    if answer.is_some() {
        queue.later(end_export);
    }
}

fn export_failed(ctx: &egui::Context, queue: &mut Queue, problems: &[Problem]) {
    let answer = Modal::new("The game was not exported").button("Close", Dismissed).show(ctx, |ui| {
        for error in problems.iter().filter(|problem| problem.is_error()).take(6) {
            widgets::prose(ui, &error.to_string(), theme::body(), theme::ERROR);
        }
    });
    if answer.is_some() {
        queue.later(end_export);
    }
}

fn export_succeeded(ctx: &egui::Context, queue: &mut Queue, file: &Path) {
    #[derive(Clone, Copy, PartialEq)]
    enum Answer {
        Run,
        Serve,
        Close,
    }
    let mut modal = Modal::new("The game is ready");
    let is_for_this_system = file.extension().is_some_and(|extension| extension == "exe") == cfg!(windows);
    let is_for_web = is_page(file);
    if is_for_web {
        modal = modal.button("Play in browser", Answer::Serve);
    } else if is_for_this_system {
        modal = modal.button("Run it", Answer::Run);
    }
    let answer = modal.button("Close", Answer::Close).show(ctx, |ui| {
        ui.add(Label::new(file.display().to_string()).selectable(true).wrap());
        if is_for_web {
            widgets::subdued(ui, "Copy its folder to any web host, or upload the game.zip in it to itch.io.");
        }
    });
    if answer.is_some() {
        queue.later(end_export);
    }
    let file = file.to_owned();
    if answer == Some(Answer::Serve) {
        queue.later(move |work| work.exporter_mut().serve(&file));
    } else if answer == Some(Answer::Run) {
        queue.later(move |work| {
            let started = std::path::absolute(file)
                .and_then(|file| external::start_detached(&mut std::process::Command::new(file)));
            if let Err(error) = started {
                work.notices_mut().refuse(format_args!("the game could not be started: {error}"));
            }
        });
    }
}
