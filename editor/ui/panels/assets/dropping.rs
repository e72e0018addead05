//! Dropping files and entities on a folder.

use crate::ui::commands::Queue;
use crate::ui::kit::drag::{DraggedAsset, DraggedEntities};
use crate::ui::kit::{drag, theme};
use cuelight_runtime::base::ProjectPath;
use eframe::egui::{DragAndDrop, Response, StrokeKind, Ui};

/// A file that is dropped on `target` moves into the folder, with those that are selected with it. Entities become a prefab there.
pub(super) fn drop_into_folder(ui: &Ui, queue: &mut Queue, target: &Response, folder: &ProjectPath) {
    if let Some(asset) = target.dnd_hover_payload::<DraggedAsset>() {
        let can_move = asset.0.folder() != *folder && !folder.is_within(&asset.0);
        if can_move && accept_drop(ui, target) {
            let folder = folder.clone();
            queue.later(move |work| {
                for path in work.assets_with(&asset.0).iter().filter(|path| !folder.is_within(path)) {
                    let moved = folder.join(path.file_name()).and_then(|to| work.actions().move_asset(path, &to));
                    if let Err(error) = moved {
                        return work.notices_mut().refuse(error);
                    }
                }
            });
        }
    } else if let Some(entities) = target.dnd_hover_payload::<DraggedEntities>()
        && accept_drop(ui, target)
    {
        let folder = folder.clone();
        queue.later(move |work| {
            work.select(entities.0.iter().cloned().collect());
            work.actions().make_prefab(&folder);
        });
    }
}

/// Outlines the target. Returns whether the drag has ended on it.
fn accept_drop(ui: &Ui, target: &Response) -> bool {
    ui.painter().rect_stroke(target.rect, theme::RADIUS, (1.0, theme::ACCENT_TEXT), StrokeKind::Inside);
    let is_dropped = drag::is_released(ui);
    if is_dropped {
        DragAndDrop::clear_payload(ui.ctx());
    }
    is_dropped
}
