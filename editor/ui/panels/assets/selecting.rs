//! What clicking and dragging a file does.

use super::AssetBrowser;
use super::dropping::drop_into_folder;
use super::entry::Entry;
use crate::ui::commands::Queue;
use crate::ui::kit::drag::DraggedAsset;
use crate::ui::kit::widgets;
use crate::ui::shared::model_collider::collider_menu;
use crate::workspace::Workspace;
use cuelight_runtime::base::ProjectPath;
use eframe::egui::{self, Modifiers, Response, Ui, vec2};

impl AssetBrowser {
    pub(super) fn handle_input(
        &mut self,
        ui: &Ui,
        work: &Workspace,
        queue: &mut Queue,
        tile: &Response,
        entries: &[Entry],
        index: usize,
    ) {
        let entry = &entries[index];
        let is_selected = work.selected_assets().contains(&entry.path);
        let modifiers = ui.input(|input| input.modifiers);
        if tile.double_clicked() && is_selected && modifiers.is_none() {
            if entry.is_folder {
                self.open_folder(&entry.path);
            } else {
                queue.push(entry.open_command());
            }
        } else if tile.clicked() {
            let paths = self.selection_after_click(work, modifiers, entries, index);
            // A folder leaves the Inspector as it is, so that a file in it can be fetched for one of its fields.
            let is_file = !entry.is_folder;
            queue.later(move |work| {
                work.select_assets(paths);
                work.inspect_assets(is_file);
            });
        } else if tile.secondary_clicked() && !is_selected {
            let paths = vec![entry.path.clone()];
            queue.later(|work| work.select_assets(paths));
        }
        if tile.drag_started() {
            // After a file is dropped into the scene, Delete must mean the new entity and not the file.
            self.has_focus = false;
        }
        tile.dnd_set_drag_payload(DraggedAsset(entry.path.clone()));
        if tile.dragged()
            && let Some(pointer) = tile.interact_pointer_pos()
        {
            let painter = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, tile.id));
            widgets::chip(&painter, pointer + vec2(14.0, 14.0), entry.path.file_name());
        }
        if entry.is_folder {
            drop_into_folder(ui, queue, tile, &entry.path);
        }
        tile.context_menu(|ui| {
            queue.menu(ui, work, entry.context_menu());
            collider_menu(ui, work, queue, &work.assets_with(&entry.path));
        });
    }

    /// Ctrl adds or removes one, and Shift takes a range. The clicked one comes last.
    fn selection_after_click(
        &mut self,
        work: &Workspace,
        modifiers: Modifiers,
        entries: &[Entry],
        index: usize,
    ) -> Vec<ProjectPath> {
        let clicked = &entries[index].path;
        if modifiers.shift
            && let Some(anchor) = entries.iter().position(|entry| Some(&entry.path) == self.anchor.as_ref())
        {
            let range = entries[anchor.min(index)..=anchor.max(index)].iter().map(|entry| entry.path.clone());
            return if anchor <= index { range.collect() } else { range.rev().collect() };
        }
        self.anchor = Some(clicked.clone());
        let mut paths = if modifiers.command { work.selected_assets().to_vec() } else { Vec::new() };
        match paths.iter().position(|path| path == clicked) {
            Some(place) => _ = paths.remove(place),
            None => paths.push(clicked.clone()),
        }
        paths
    }
}
