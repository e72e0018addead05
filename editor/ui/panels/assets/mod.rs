//! The Assets panel: the project's files, as tiles or a list, to open, move and drag into the scene.

mod dropping;
mod entry;
mod folder_tree;
mod selecting;
mod thumbnails;
mod tile;
mod toolbar;

use crate::ui::commands::{FileCommand, Queue, group};
use crate::ui::kit::drag::DraggedEntities;
use crate::ui::kit::viewport::SharedRenderer;
use crate::ui::kit::{theme, widgets};
use crate::ui::shared::relink::relink_row;
use crate::workspace::Workspace;
use cuelight_runtime::base::ProjectPath;
use dropping::drop_into_folder;
use eframe::egui::accesskit::Role;
use eframe::egui::{self, DragAndDrop, Rect, ScrollArea, Sense, Ui, UiBuilder, vec2};
use entry::entries;
use lucide_icons::Icon;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use thumbnails::Thumbnails;
use tile::Tile;

const MAX_MISSING_SHOWN: usize = 3;
const PICTURE_SIZES: RangeInclusive<f32> = 40.0..=160.0;
/// A narrower panel has no room for the folder tree.
const MIN_WIDTH_FOR_TREE: f32 = 420.0;

/// How the panel is arranged. It is remembered for each project.
#[derive(Clone, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    is_list: bool,
    /// The width of a tile's picture.
    picture_size: f32,
    has_tree: bool,
    tree_width: f32,
    /// The folders whose own folders the tree shows.
    expanded: BTreeSet<String>,
}

impl Default for Options {
    fn default() -> Self {
        Self { is_list: false, picture_size: 72.0, has_tree: true, tree_width: 170.0, expanded: BTreeSet::new() }
    }
}

#[derive(Default)]
pub struct AssetBrowser {
    /// The folder that is shown, and that imports go to.
    pub folder: ProjectPath,
    pub options: Options,
    search: String,
    /// The last click was in this panel, so Delete, Rename and Select all act on its files.
    has_focus: bool,
    /// Where a Shift-click's range begins.
    anchor: Option<ProjectPath>,
    /// A file to scroll to, once it is listed.
    wanted_in_view: Option<ProjectPath>,
    thumbnails: Thumbnails,
}

impl AssetBrowser {
    pub fn has_focus(&self) -> bool {
        self.has_focus
    }

    /// The paths of all the files and folders that are listed.
    pub fn listed(&self, work: &Workspace) -> Vec<ProjectPath> {
        entries(work.catalog(), &self.folder, &self.search).into_iter().map(|entry| entry.path).collect()
    }

    /// Opens the folder that a file is in, selects the file and scrolls to it.
    pub fn reveal(&mut self, work: &mut Workspace, path: ProjectPath) {
        self.open_folder(&path.folder());
        work.select_assets(vec![path.clone()]);
        self.wanted_in_view = Some(path);
    }

    fn open_folder(&mut self, folder: &ProjectPath) {
        self.folder = folder.clone();
        self.search.clear();
        self.options.expanded.extend(down_to(&folder.folder()).into_iter().map(String::from));
    }

    /// Gives up the focus on any click, even while the panel is hidden. `ui` takes it back if the click was inside.
    pub fn begin_frame(&mut self, ctx: &egui::Context) {
        if ctx.input(|input| input.pointer.any_pressed()) {
            self.has_focus = false;
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue, renderer: Option<&mut SharedRenderer>) {
        if ui.input(|input| input.pointer.any_pressed()) && ui.rect_contains_pointer(ui.max_rect()) {
            self.has_focus = true;
        }
        if !self.folder.on_disk(work.root()).is_dir() {
            self.folder = ProjectPath::default();
        }
        self.toolbar(ui, work, queue);
        for path in work.catalog().missing.iter().take(MAX_MISSING_SHOWN) {
            ui.push_id(path, |ui| relink_row(ui, work, queue, path));
        }
        let mut rect = ui.available_rect_before_wrap();
        if self.options.has_tree && rect.width() >= MIN_WIDTH_FOR_TREE {
            rect.min.x = self.folder_tree(ui, work, queue, rect);
        }
        let ui = &mut ui.new_child(UiBuilder::new().id_salt("files").max_rect(rect));
        let background = ui.interact(rect, ui.make_persistent_id("background"), Sense::CLICK);
        widgets::name(&background, Role::List, "Files");
        background.context_menu(|ui| {
            use FileCommand::{Import, NewFolder, NewScene, NewScript};
            queue.menu(ui, work, vec![group![Import], group![NewScript, NewScene, NewFolder]]);
        });
        if background.clicked() && ui.input(|input| input.modifiers.is_none()) {
            queue.later(|work| work.select_assets(Vec::new()));
        }
        self.files(ui, work, queue, renderer);
        if DragAndDrop::has_payload_of_type::<DraggedEntities>(ui.ctx()) {
            drop_into_folder(ui, queue, &background, &self.folder);
        }
    }

    fn empty_text(&self) -> &'static str {
        if !self.search.is_empty() {
            "No file has that in its path."
        } else if crate::base::external::can_drop_files() {
            "Drop files here from the desktop, or choose Import."
        } else {
            "Choose Import to bring files here."
        }
    }

    /// The tiles, or the rows of the list, which is a grid of one column.
    fn files(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue, mut renderer: Option<&mut SharedRenderer>) {
        let entries = entries(work.catalog(), &self.folder, &self.search);
        if entries.is_empty() {
            widgets::empty_state(ui, Icon::FolderOpen, self.empty_text());
        }
        let is_list = self.options.is_list;
        let picture_size = self.options.picture_size.clamp(*PICTURE_SIZES.start(), *PICTURE_SIZES.end()).round();
        let cell = if is_list { vec2(ui.available_width(), theme::ROW) } else { tile::cell_for(picture_size) };
        let columns = (((ui.available_width() - 12.0) / cell.x) as usize).max(1);
        let mut area = ScrollArea::vertical().id_salt((&self.folder, &self.search));
        if let Some(index) = entries.iter().position(|entry| Some(&entry.path) == self.wanted_in_view.as_ref()) {
            area = area.vertical_scroll_offset((index / columns) as f32 * cell.y);
            self.wanted_in_view = None;
        }
        let area = area.auto_shrink(false).min_scrolled_height(0.0);
        area.show_rows(ui, cell.y, entries.len().div_ceil(columns), |ui, visible| {
            for row in visible {
                let (_, row_rect) = ui.allocate_space(vec2(ui.available_width(), cell.y));
                for (index, entry) in entries.iter().enumerate().skip(row * columns).take(columns) {
                    let corner = row_rect.min + vec2(6.0 + (index % columns) as f32 * cell.x, 4.0);
                    let tile = Tile {
                        entry,
                        rect: if is_list { row_rect } else { Rect::from_min_size(corner, cell - vec2(4.0, 4.0)) },
                        is_selected: work.selected_assets().contains(&entry.path),
                        has_focus: self.has_focus,
                        thumbnails: &mut self.thumbnails,
                        renderer: renderer.as_deref_mut(),
                    };
                    let response = if is_list {
                        tile.show_row(ui, work, !self.search.is_empty())
                    } else {
                        tile.show(ui, work, picture_size)
                    };
                    self.handle_input(ui, work, queue, &response, &entries, index);
                }
            }
        });
    }
}

/// The folders that lead from the project's own down to this one, which is last.
fn down_to(folder: &ProjectPath) -> Vec<ProjectPath> {
    let upward = std::iter::successors(Some(folder.clone()), |folder| Some(folder.folder()));
    let mut folders: Vec<ProjectPath> = upward.take_while(|folder| !folder.is_empty()).collect();
    folders.reverse();
    folders
}
