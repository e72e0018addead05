//! Questions that the workspace itself raises.

use super::commands::Command;
use super::dialogs::modal;
use super::queue::Queue;
use super::{theme, widgets};
use crate::scripts::ScriptFile;
use crate::workspace::Workspace;
use cuelight_runtime::problem::Problem;
use eframe::egui::{self, ScrollArea};

pub fn show(ctx: &egui::Context, work: &Workspace, queue: &mut Queue) {
    if !work.recoverable.is_empty() {
        recovery(ctx, work, queue);
    } else if let Some(index) = work.documents.iter().position(|document| document.has_conflict) {
        match conflict(ctx, &work.documents[index].path, "Reloading can be undone. ") {
            Some(true) => {
                queue.later(move |work| work.documents[index].reload().unwrap_or_else(|problem| work.report(&problem)))
            }
            Some(false) => queue.later(move |work| work.documents[index].keep_own_version()),
            None => {}
        }
    } else if let Some(index) = work.scripts.iter().position(|script| script.has_conflict) {
        let answer = conflict(ctx, &work.scripts[index].path, "")
            .map(|reloads| if reloads { ScriptFile::reload } else { ScriptFile::keep_own_version });
        answer
            .into_iter()
            .for_each(|answer| queue.later(move |work| answer(&mut work.scripts[index], &work.project.files)));
    } else if !work.doubts.is_empty() {
        doubts(ctx, work, queue);
    } else if work.exporting.is_some() || work.exported.is_some() {
        export(ctx, work, queue);
    } else if !work.keepable.is_empty() {
        live_edits(ctx, work, queue);
    }
}

fn recovery(ctx: &egui::Context, work: &Workspace, queue: &mut Queue) {
    let pressed = modal(ctx, "Recover unsaved changes?", &["Recover", "Discard them"], |ui| {
        widgets::subdued(
            ui,
            "The editor was closed before these files were saved. Recovering leaves them as they are on disk until you save.",
        );
        work.recoverable.iter().for_each(|(path, _)| _ = ui.label(path));
    });
    pressed.into_iter().for_each(|button| queue.later(move |work| work.answer_recovery(button == 0)));
}

/// Gives whether to reload.
fn conflict(ctx: &egui::Context, path: &str, comfort: &str) -> Option<bool> {
    let pressed = modal(ctx, "The file has changed", &["Reload from disk", "Keep my version"], |ui| {
        ui.label(format!("Another program has changed {path} since it was opened or saved here."));
        widgets::subdued(ui, format!("{comfort}If you keep your version, the next save replaces the file."));
    });
    pressed.map(|button| button == 0)
}

fn export(ctx: &egui::Context, work: &Workspace, queue: &mut Queue) {
    let runnable = work
        .exported
        .iter()
        .flatten()
        .find(|file| file.extension().is_some_and(|it| it == "exe") == cfg!(windows))
        .cloned();
    let (title, buttons): (_, &[&str]) = match (&work.exported, &runnable) {
        (None, _) => ("Exporting the game", &["Cancel"]),
        (Some(Err(_)), _) => ("The game was not exported", &["Close"]),
        (_, Some(_)) => ("The game is ready", &["Run it", "Close"]),
        _ => ("The game is ready", &["Close"]),
    };
    let pressed = modal(ctx, title, buttons, |ui| match &work.exported {
        Some(Ok(file)) => _ = ui.add(egui::Label::new(file.display().to_string()).selectable(true).wrap()),
        Some(Err(problems)) => problems
            .iter()
            .filter(|it| it.is_error())
            .take(6)
            .for_each(|it| widgets::prose(ui, &it.to_string(), theme::body(), theme::ERROR)),
        None => {
            ui.add(
                egui::ProgressBar::new(work.exporting.as_ref().map_or(1.0, |job| job.progress.share()))
                    .desired_height(6.0),
            )
            .accessible_name(title);
            ctx.request_repaint_after_secs(0.05);
        }
    });
    let Some(button) = pressed else { return };
    queue.later(move |work| {
        (work.exporting, work.exported) = (None, None);
        let started = runnable
            .filter(|_| button == 0)
            .map(|file| crate::outside::start(&mut std::process::Command::new(std::path::absolute(file)?)));
        started
            .and_then(Result::err)
            .into_iter()
            .for_each(|error| work.refuse(format_args!("the game could not be started: {error}")));
    });
}

fn doubts(ctx: &egui::Context, work: &Workspace, queue: &mut Queue) {
    let mut chosen = None;
    let pressed = modal(ctx, "These strings need a look", &["Close"], |ui| {
        widgets::subdued(
            ui,
            "Scripts are never rewritten, and these may name what has moved. The Console keeps the list.",
        );
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().max_height(240.0).show(ui, |ui| {
            chosen = work
                .doubts
                .iter()
                .filter(|it| widgets::item(ui, None, &it.message, &it.place(), false).clicked())
                .min_by_key(|it| it.line);
        });
    });
    queue.commands.extend(chosen.map(|it| Command::OpenSource(it.file.clone(), it.line)));
    if pressed.is_some() || chosen.is_some() {
        let explained =
            |it: Problem| Problem { message: format!("{} may name a file that has moved; check it", it.message), ..it };
        queue.later(move |work| {
            std::mem::take(&mut work.doubts).into_iter().for_each(|it| work.console.report(&explained(it)))
        });
    }
}

fn live_edits(ctx: &egui::Context, work: &Workspace, queue: &mut Queue) {
    let pressed = modal(ctx, "Keep your edits from Play?", &["Keep ticked", "Discard all"], |ui| {
        widgets::subdued(ui, "These are your own changes. What the game itself changed is not listed.");
        ui.spacing_mut().item_spacing.y = 4.0;
        ScrollArea::vertical().max_height(300.0).show_rows(ui, theme::CONTROL, work.keepable.len(), |ui, range| {
            for index in range {
                let it = &work.keepable[index];
                let label =
                    it.edit.as_ref().err().map_or(it.label.clone(), |reason| format!("{}  ({reason})", it.label));
                if ui
                    .add_enabled_ui(it.edit.is_ok(), |ui| widgets::tick_box(ui, Some(it.is_ticked), &label, true))
                    .inner
                    .clicked()
                {
                    queue.later(move |work| work.keepable[index].is_ticked ^= true);
                }
            }
        });
    });
    match pressed {
        Some(0) => queue.later(Workspace::keep_ticked_edits),
        Some(_) => queue.later(|work| work.keepable.clear()),
        None => {}
    }
}
