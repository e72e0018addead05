//! The tree of the project's folders, at the left of the panel.

use super::AssetBrowser;
use super::dropping::drop_into_folder;
use crate::ui::commands::{FileCommand, Queue, group};
use crate::ui::kit::widgets::{paint_icon, paint_text};
use crate::ui::kit::{theme, widgets};
use crate::ui::shared::model_collider::collider_menu;
use crate::workspace::Workspace;
use cuelight_runtime::base::ProjectPath;
use eframe::egui::accesskit::Role;
use eframe::egui::{CursorIcon, Rect, ScrollArea, Sense, Ui, UiBuilder, pos2};
use lucide_icons::Icon;

struct Row<'a> {
    folder: &'a ProjectPath,
    /// `None` for a folder with no folders in it.
    is_expanded: Option<bool>,
}

impl AssetBrowser {
    /// Shows the tree at the left of `rect`, and returns where it ends.
    pub(super) fn folder_tree(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue, rect: Rect) -> f32 {
        let edge = rect.left() + self.options.tree_width.clamp(100.0, rect.width() / 2.0).round();
        let project = ProjectPath::default();
        let mut rows = vec![Row { folder: &project, is_expanded: None }];
        self.add_rows(&work.catalog().folders, &mut rows);
        let tree = &mut ui.new_child(UiBuilder::new().id_salt("folders").max_rect(rect.with_max_x(edge - 1.0)));
        widgets::rows(tree, ScrollArea::vertical(), rows.len(), |ui, index| {
            ui.push_id(rows[index].folder, |ui| self.folder_row(ui, work, queue, &rows[index]));
        });

        let grip = Rect::from_x_y_ranges(edge - 1.0..=edge + 4.0, rect.y_range());
        let grip = ui.interact(grip, ui.make_persistent_id("tree edge"), Sense::DRAG);
        widgets::name(&grip, Role::Splitter, "Resize the folders");
        let color = if grip.hovered() || grip.dragged() { theme::FAINT } else { theme::SEPARATOR };
        ui.painter().vline(edge - 0.5, rect.y_range(), (1.0, color));
        if let Some(pointer) = grip.on_hover_cursor(CursorIcon::ResizeHorizontal).interact_pointer_pos() {
            self.options.tree_width = pointer.x - rect.left();
        }
        edge + 4.0
    }

    /// Each of `folders` is followed by those inside it.
    fn add_rows<'a>(&self, folders: &'a [ProjectPath], rows: &mut Vec<Row<'a>>) {
        let mut collapsed: Option<&ProjectPath> = None;
        for (index, folder) in folders.iter().enumerate() {
            if collapsed.is_some_and(|above| folder.is_within(above)) {
                continue;
            }
            let has_folders = folders.get(index + 1).is_some_and(|next| next.is_within(folder));
            let is_expanded = self.options.expanded.contains(folder.as_str());
            collapsed = (!is_expanded).then_some(folder);
            rows.push(Row { folder, is_expanded: has_folders.then_some(is_expanded) });
        }
    }

    fn folder_row(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue, row: &Row) {
        let Row { folder, is_expanded } = *row;
        let name = if folder.is_empty() { "Project" } else { folder.file_name() };
        let label = format!("Folder {}", if folder.is_empty() { name } else { folder });
        let is_shown = *folder == self.folder && self.search.is_empty();
        let response = widgets::row(ui, &label, false, Sense::CLICK);
        widgets::name(&response, Role::Link, &label);
        if is_shown {
            ui.painter().rect_filled(response.rect, 0, theme::HOVER);
        }
        let arrow = widgets::disclosure_arrow(ui, &response, folder.matches('/').count(), is_expanded, &label);
        if (arrow.is_clicked || response.double_clicked() && is_shown) && !self.options.expanded.remove(folder.as_str())
        {
            self.options.expanded.insert(folder.to_string());
        }
        let (icon, left) = match (folder.is_empty(), is_shown) {
            (true, _) => (Icon::House, arrow.right - 12.0),
            (false, true) => (Icon::FolderOpen, arrow.right),
            (false, false) => (Icon::Folder, arrow.right),
        };
        let color = if is_shown { theme::STRONG } else { theme::TEXT };
        paint_icon(ui, pos2(left + 8.0, response.rect.center().y), icon, theme::ACCENT_TEXT);
        paint_text(ui, response.rect.with_min_x(left + 21.0), name, theme::body(), color);
        if response.clicked() {
            self.open_folder(folder);
            // Delete and Rename must not act on files that are no longer in view.
            self.has_focus = false;
        }
        drop_into_folder(ui, queue, &response, folder);
        if !folder.is_empty() {
            use FileCommand::{CopyPath, DeleteAsset, MoveAsset, OpenExternally};
            let path = || folder.clone();
            let groups = || {
                vec![group![OpenExternally(path()), CopyPath(path())], group![MoveAsset(path()), DeleteAsset(path())]]
            };
            response.context_menu(|ui| {
                queue.menu(ui, work, groups());
                collider_menu(ui, work, queue, &[path()]);
            });
        }
    }
}
