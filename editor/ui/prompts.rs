//! Questions that the workspace itself raises.

use super::commands::Queue;
use super::dialogs::modal;
use super::widgets;
use crate::workspace::Workspace;
use eframe::egui::{self, ScrollArea};

pub fn show(ctx: &egui::Context, work: &Workspace, queue: &mut Queue) {
    if !work.recoverable.is_empty() {
        recovery(ctx, work, queue);
    } else if let Some(index) = work.documents.iter().position(|document| document.has_conflict) {
        conflict(ctx, work, index, queue);
    } else if !work.keepable.is_empty() {
        live_edits(ctx, work, queue);
    }
}

fn recovery(ctx: &egui::Context, work: &Workspace, queue: &mut Queue) {
    let pressed = modal(ctx, "Recover unsaved changes?", &["Recover", "Discard them"], |ui| {
        widgets::subdued(ui, "The editor was closed before these scenes were saved. Recovering can be undone.");
        work.recoverable.iter().for_each(|(path, _)| _ = ui.label(path));
    });
    pressed.into_iter().for_each(|button| queue.later(move |work| work.answer_recovery(button == 0)));
}

fn conflict(ctx: &egui::Context, work: &Workspace, index: usize, queue: &mut Queue) {
    let pressed = modal(ctx, "The file has changed", &["Reload from disk", "Keep my version"], |ui| {
        ui.label(format!(
            "Another program has changed {} since it was opened or saved here.",
            work.documents[index].path
        ));
        widgets::subdued(ui, "Reloading can be undone. If you keep your version, the next save replaces the file.");
    });
    match pressed {
        Some(0) => {
            queue.later(move |work| work.documents[index].reload().unwrap_or_else(|problem| work.report(&problem)))
        }
        Some(_) => queue.later(move |work| work.documents[index].keep_own_version()),
        None => {}
    }
}

fn live_edits(ctx: &egui::Context, work: &Workspace, queue: &mut Queue) {
    let pressed = modal(ctx, "Keep your edits from Play?", &["Keep ticked", "Discard all"], |ui| {
        widgets::subdued(ui, "These are your own changes. What the game itself changed is not listed.");
        ui.spacing_mut().item_spacing.y = 4.0;
        ScrollArea::vertical().max_height(300.0).show_rows(
            ui,
            super::theme::CONTROL,
            work.keepable.len(),
            |ui, range| {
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
            },
        );
    });
    match pressed {
        Some(0) => queue.later(Workspace::keep_ticked_edits),
        Some(_) => queue.later(|work| work.keepable.clear()),
        None => {}
    }
}
