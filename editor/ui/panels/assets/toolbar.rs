//! The panel's toolbar. What fits least is left out of a narrow one; its commands are in the files' own menu too.

use super::dropping::drop_into_folder;
use super::{AssetBrowser, MIN_WIDTH_FOR_TREE, PICTURE_SIZES, down_to};
use crate::ui::commands::{FileCommand, Queue};
use crate::ui::kit::widgets::{Look, from_left, from_right};
use crate::ui::kit::{theme, widgets};
use crate::workspace::Workspace;
use cuelight_runtime::base::ProjectPath;
use eframe::egui::accesskit::Role;
use eframe::egui::{Slider, Ui};
use lucide_icons::Icon;

/// The width of a breadcrumb without its name.
const CRUMB_WIDTH: f32 = 37.0;

impl AssetBrowser {
    pub(super) fn toolbar(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
        let width = ui.available_width();
        let rect = widgets::toolbar(ui);
        let right = &mut from_right(ui, rect);
        if width >= 720.0 {
            queue.button(right, work, FileCommand::Import, Look::Plain);
        } else {
            queue.icon_button(right, work, FileCommand::Import, Look::Plain);
        }
        if width >= 560.0 {
            queue.icon_button(right, work, FileCommand::NewFolder, Look::Plain);
            queue.icon_button(right, work, FileCommand::NewScript, Look::Plain);
            widgets::divider(right);
        }
        let options = &mut self.options;
        options.is_list ^=
            widgets::icon_button(right, Icon::List, "List view", Look::Toggle(options.is_list)).clicked();
        if width >= MIN_WIDTH_FOR_TREE {
            right.spacing_mut().slider_width = 64.0;
            let slider = Slider::new(&mut options.picture_size, PICTURE_SIZES).show_value(false);
            let slider = right.add(slider).accessible_name("Tile size").on_hover_text("Tile size");
            options.is_list &= !slider.dragged();
            right.add_space(4.0);
        }
        widgets::search_box(right, &mut self.search, Icon::Search, "Find files", (width * 0.22).clamp(90.0, 220.0));

        let left = &mut from_left(ui, rect.with_max_x(right.cursor().right()));
        left.spacing_mut().item_spacing.x = 0.0;
        if width >= MIN_WIDTH_FOR_TREE {
            let button = widgets::icon_button(left, Icon::FolderTree, "Folder tree", Look::Toggle(options.has_tree));
            options.has_tree ^= button.clicked();
            left.add_space(4.0);
        }
        self.breadcrumbs(left, queue);
    }

    /// If the folders do not all fit, those nearest the project's own are left out.
    fn breadcrumbs(&mut self, ui: &mut Ui, queue: &mut Queue) {
        let mut folders = &down_to(&self.folder)[..];
        let width_of = |name: &str| CRUMB_WIDTH + widgets::text_width(ui, name, theme::body());
        let total = |folders: &[ProjectPath]| folders.iter().map(|folder| width_of(folder.file_name())).sum::<f32>();
        let fits = width_of("Project") + total(folders) <= ui.available_width();
        while folders.len() > 1 && !fits && theme::ROW + total(folders) > ui.available_width() {
            folders = &folders[1..];
        }
        let home = if fits {
            widgets::button(ui, Some(Icon::House), "Project", Look::Plain)
        } else {
            widgets::icon_button(ui, Icon::House, "Project", Look::Plain)
        };
        let mut crumbs = vec![(home, ProjectPath::default())];
        for folder in folders {
            crumbs
                .push((widgets::button(ui, Some(Icon::ChevronRight), folder.file_name(), Look::Plain), folder.clone()));
        }
        for (button, folder) in crumbs {
            let name = if folder.is_empty() { "Project" } else { folder.file_name() };
            widgets::name(&button, Role::Button, &format!("Go to {name}"));
            drop_into_folder(ui, queue, &button, &folder);
            if button.clicked() {
                self.open_folder(&folder);
            }
        }
    }
}
