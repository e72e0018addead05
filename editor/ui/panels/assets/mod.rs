//! The Assets panel: the project's files, as tiles to open, move and drag into the scene.

mod dropping;
mod thumbnails;
mod tile;

use crate::ui::commands::{Command, FileCommand, Groups, Queue, Tab, WindowCommand, group};
use crate::ui::kit::drag::{DraggedAsset, DraggedEntities};
use crate::ui::kit::viewport::SharedRenderer;
use crate::ui::kit::widgets;
use crate::ui::kit::widgets::{Look, from_left, from_right};
use crate::ui::shared::model_collider::collider_menu;
use crate::ui::shared::relink::relink_row;
use crate::workspace::Workspace;
use cuelight_runtime::base::ProjectPath;
use cuelight_runtime::files::PROJECT_FILE;
use cuelight_runtime::schema::AssetKind;
use dropping::drop_into_folder;
use eframe::egui::accesskit::Role;
use eframe::egui::{self, DragAndDrop, Rect, Response, ScrollArea, Sense, Ui, Vec2, vec2};
use lucide_icons::Icon;
use thumbnails::Thumbnails;
use tile::Tile;

/// The size of a tile together with the gap around it.
const CELL: Vec2 = vec2(104.0, 102.0);
const MAX_MISSING_SHOWN: usize = 3;

#[derive(Default)]
pub struct AssetBrowser {
    /// The folder that is shown, and that imports go to.
    pub folder: ProjectPath,
    selected: Option<ProjectPath>,
    search: String,
    /// The last click was in this panel, so Delete and Rename act on its selected file.
    has_focus: bool,
    wants_scroll: bool,
    thumbnails: Thumbnails,
}

/// A file or a folder that has a tile.
#[derive(Clone, Copy)]
struct Entry<'a> {
    path: &'a ProjectPath,
    is_folder: bool,
    /// `None` for a folder, and for a file that is no asset.
    kind: Option<AssetKind>,
}

impl Entry<'_> {
    /// What a double click on a file does.
    fn open_command(self) -> Command {
        let path = self.path.clone();
        match self.kind {
            _ if path == PROJECT_FILE => WindowCommand::Show(Tab::Settings).into(),
            Some(AssetKind::Scene) => FileCommand::OpenScene(path.into()).into(),
            Some(AssetKind::Script) => FileCommand::OpenSource(path.into(), None).into(),
            Some(AssetKind::Clip) => FileCommand::OpenClip(path).into(),
            Some(AssetKind::Model) => FileCommand::PlaceAsset(path).into(),
            _ => FileCommand::OpenExternally(path).into(),
        }
    }

    fn context_menu(self) -> Groups {
        use FileCommand::{CopyPath, DeleteAsset, MoveAsset, OpenExternally, PlaceAsset};
        let path = || self.path.clone();
        let mut uses = match self.kind {
            Some(AssetKind::Scene) => group![self.open_command(), PlaceAsset(path())],
            Some(AssetKind::Script | AssetKind::Clip | AssetKind::Model) => group![self.open_command()],
            _ => Vec::new(),
        };
        uses.extend(group![OpenExternally(path()), CopyPath(path())]);
        vec![uses, group![MoveAsset(path()), DeleteAsset(path())]]
    }
}

impl AssetBrowser {
    /// The selected file or folder, if this panel has the focus.
    pub fn focused_path(&self) -> Option<&ProjectPath> {
        if self.has_focus { self.selected.as_ref() } else { None }
    }

    /// Opens the folder that a file is in, selects the file and scrolls to it.
    pub fn reveal(&mut self, path: ProjectPath) {
        self.open_folder(&path.folder());
        self.selected = Some(path);
        self.wants_scroll = true;
    }

    fn open_folder(&mut self, folder: &ProjectPath) {
        self.folder = folder.clone();
        self.search.clear();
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
        let background =
            ui.interact(ui.available_rect_before_wrap(), ui.make_persistent_id("background"), Sense::CLICK);
        widgets::name(&background, Role::List, "Files");
        background.context_menu(|ui| {
            use FileCommand::{Import, NewFolder, NewScene, NewScript};
            queue.menu(ui, work, vec![group![Import], group![NewScript, NewScene, NewFolder]]);
        });
        if background.clicked() {
            self.selected = None;
            queue.later(|work| work.select_assets(Vec::new()));
        }
        self.grid(ui, work, queue, renderer);
        if DragAndDrop::has_payload_of_type::<DraggedEntities>(ui.ctx()) {
            drop_into_folder(ui, queue, &background, &self.folder);
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
        let rect = widgets::toolbar(ui);
        let right = &mut from_right(ui, rect);
        queue.button(right, work, FileCommand::Import, Look::Plain);
        queue.icon_button(right, work, FileCommand::NewFolder, Look::Plain);
        queue.icon_button(right, work, FileCommand::NewScript, Look::Plain);
        widgets::search_box(right, &mut self.search, Icon::Search, "Find files", (rect.width() * 0.25).min(220.0));
        let left = &mut from_left(ui, rect.with_max_x(right.cursor().right()));
        left.spacing_mut().item_spacing.x = 0.0;
        self.breadcrumb(left, queue, &ProjectPath::default(), Icon::House, "Project");
        let upward = std::iter::successors(Some(self.folder.clone()), |folder| Some(folder.folder()));
        let folders: Vec<ProjectPath> = upward.take_while(|folder| !folder.is_empty()).collect();
        for folder in folders.iter().rev() {
            self.breadcrumb(left, queue, folder, Icon::ChevronRight, folder.file_name());
        }
    }

    fn breadcrumb(&mut self, ui: &mut Ui, queue: &mut Queue, folder: &ProjectPath, icon: Icon, name: &str) {
        let button = widgets::button(ui, Some(icon), name, Look::Plain);
        widgets::name(&button, Role::Button, &format!("Go to {name}"));
        drop_into_folder(ui, queue, &button, folder);
        if button.clicked() {
            self.open_folder(folder);
        }
    }

    /// What is in the shown folder, or all that matches the search. Folders come first.
    fn entries<'a>(&self, work: &'a Workspace) -> Vec<Entry<'a>> {
        let query = self.search.trim().to_lowercase();
        let is_shown = |path: &&ProjectPath| {
            if **path == PROJECT_FILE || path.ends_with(".d.luau") {
                false
            } else if query.is_empty() {
                path.folder() == self.folder
            } else {
                query.split_whitespace().all(|word| path.to_lowercase().contains(word))
            }
        };
        let folders =
            work.catalog().folders.iter().filter(is_shown).map(|path| Entry { path, is_folder: true, kind: None });
        let files = work.catalog().files.iter().filter(is_shown).map(|path| Entry {
            path,
            is_folder: false,
            kind: AssetKind::of(path),
        });
        folders.chain(files).collect()
    }

    fn is_selected(&self, entry: Entry) -> bool {
        self.selected.as_ref() == Some(entry.path)
    }

    fn grid(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue, mut renderer: Option<&mut SharedRenderer>) {
        let entries = self.entries(work);
        if entries.is_empty() {
            let text = if !self.search.is_empty() {
                "No file has that in its path."
            } else if crate::base::external::can_drop_files() {
                "Drop files here from the desktop, or choose Import."
            } else {
                "Choose Import to bring files here."
            };
            widgets::empty_state(ui, Icon::FolderOpen, text);
        }
        let columns = (((ui.available_width() - 12.0) / CELL.x) as usize).max(1);
        let mut area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
        if self.wants_scroll
            && let Some(index) = entries.iter().position(|&entry| self.is_selected(entry))
        {
            area = area.vertical_scroll_offset((index / columns) as f32 * CELL.y);
            self.wants_scroll = false;
        }
        area.show_rows(ui, CELL.y, entries.len().div_ceil(columns), |ui, visible| {
            for row in entries.chunks(columns).take(visible.end).skip(visible.start) {
                let (_, row_rect) = ui.allocate_space(vec2(ui.available_width(), CELL.y));
                for (column, &entry) in row.iter().enumerate() {
                    let corner = row_rect.min + vec2(6.0 + column as f32 * CELL.x, 4.0);
                    let rect = Rect::from_min_size(corner, CELL - vec2(4.0, 4.0));
                    let is_selected = self.is_selected(entry) || work.selected_assets().contains(entry.path);
                    let tile = Tile { entry, rect, is_selected, has_focus: self.has_focus };
                    let response = tile.show(ui, work, &mut self.thumbnails, renderer.as_deref_mut());
                    self.handle_tile_input(ui, work, queue, &response, entry);
                }
            }
        });
    }

    fn handle_tile_input(&mut self, ui: &Ui, work: &Workspace, queue: &mut Queue, tile: &Response, entry: Entry) {
        if tile.double_clicked() && self.is_selected(entry) {
            if entry.is_folder {
                self.open_folder(entry.path);
            } else {
                queue.push(entry.open_command());
            }
        }
        if tile.clicked() || tile.secondary_clicked() {
            self.selected = Some(entry.path.clone());
            let extends = ui.input(|input| input.modifiers.command);
            let mut paths = if extends { work.selected_assets().to_vec() } else { Vec::new() };
            paths.retain(|path| path != entry.path);
            paths.push(entry.path.clone());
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
            drop_into_folder(ui, queue, tile, entry.path);
        }
        tile.context_menu(|ui| {
            queue.menu(ui, work, entry.context_menu());
            collider_menu(ui, work, queue, std::slice::from_ref(entry.path));
        });
    }
}
