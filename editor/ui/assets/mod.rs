//! The project's files, as tiles to open, move and drag into the scene.

mod thumbnails;

use super::canvas::Painter;
use super::commands::Command;
use super::hierarchy::Dragged;
use super::picker::{self, Choice};
use super::queue::Queue;
use super::widgets::{self, Look, from_left, from_right, paint_text};
use super::{icons, theme};
use crate::assets::{AssetKind, folder_of, is_within, join};
use crate::timeline::file_name;
use crate::workspace::Workspace;
use cuelight_runtime::format::PROJECT_FILE;
use eframe::egui::accesskit::Role;
use eframe::egui::{self, Align2, DragAndDrop, Rect, Response, ScrollArea, Sense, Ui, Vec2, vec2};
use lucide_icons::Icon;

const TILE: Vec2 = vec2(104.0, 102.0);
const PICTURE: f32 = 72.0;

/// The path of what is being dragged out of Assets.
pub struct DraggedAsset(pub String);

#[derive(Default)]
pub struct Assets {
    /// The one that is shown, and that imports go to.
    pub folder: String,
    selected: Option<String>,
    search: String,
    /// The last click was in this panel, so Delete and Rename are its own.
    is_active: bool,
    wants_scroll: bool,
    thumbnails: thumbnails::Thumbnails,
}

/// What a double click does.
pub fn opening(path: &str) -> Command {
    match AssetKind::of(path) {
        _ if path == PROJECT_FILE => Command::Show(super::dock::Tab::Settings),
        AssetKind::Scene => Command::OpenScene(path.into()),
        AssetKind::Script => Command::OpenSource(path.into(), None),
        AssetKind::Model => Command::PlaceAsset(path.into()),
        _ => Command::OpenOutside(path.into()),
    }
}

/// Says that a file is missing, and offers others in its place.
pub fn relink_row(ui: &mut Ui, work: &Workspace, queue: &mut Queue, missing: &str) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW + 4.0));
    let right =
        &mut from_right(ui, rect.with_max_x(rect.right().min(rect.left() + 560.0)).shrink2(vec2(theme::PADDING, 3.0)));
    let button = right
        .add_enabled_ui(work.is_editing(), |ui| widgets::button(ui, Some(Icon::Link), "Relink…", Look::Filled))
        .inner;
    widgets::name(&button, Role::Button, &format!("Relink {missing}"));
    widgets::paint_icon(ui, rect.left_center() + vec2(theme::PADDING + 7.0, 0.0), Icon::FileX, theme::ERROR);
    paint_text(
        ui,
        rect.with_min_x(rect.left() + 32.0).with_max_x(button.rect.left() - 6.0),
        &format!("{missing} is missing"),
        theme::body(),
        theme::ERROR,
    );
    let choice = |path: &String| {
        Choice::new(path.clone(), path).remark(if file_name(path) == file_name(missing) { "same name" } else { "" })
    };
    if let Some((to, from)) = picker::popup(&button, 340.0, || work.candidates_for(missing).into_iter().map(choice))
        .zip(Some(missing.to_owned()))
    {
        queue.later(move |work| work.relink(&from, &to));
    }
}

/// A folder takes files, and makes a prefab of entities.
fn take_drops(ui: &Ui, queue: &mut Queue, place: &Response, folder: &str) {
    let asset =
        place.dnd_hover_payload::<DraggedAsset>().filter(|it| folder_of(&it.0) != folder && !is_within(folder, &it.0));
    let entities = place.dnd_hover_payload::<Dragged>();
    if asset.is_none() && entities.is_none() {
        return;
    }
    ui.painter().rect_stroke(place.rect, theme::RADIUS, (1.0, theme::ACCENT_TEXT), egui::StrokeKind::Inside);
    if ui.input(|input| input.pointer.any_released()) {
        DragAndDrop::clear_payload(ui.ctx());
        let folder = folder.to_owned();
        queue.later(move |work| match (asset, entities) {
            (Some(it), _) => {
                work.move_asset(&it.0, &join(&folder, file_name(&it.0))).unwrap_or_else(|error| work.refuse(error))
            }
            (_, entities) => {
                work.select(entities.iter().flat_map(|it| it.0.clone()).collect());
                work.make_prefab(&folder);
            }
        });
    }
}

impl Assets {
    /// The file that Delete and Rename mean, if they mean one.
    pub fn in_focus(&self) -> Option<String> {
        self.selected.clone().filter(|_| self.is_active)
    }

    pub fn reveal(&mut self, path: String) {
        (self.folder, self.search, self.selected, self.wants_scroll) =
            (folder_of(&path).into(), String::new(), Some(path), true);
    }

    /// It is called whether or not the panel is shown.
    pub fn begin_frame(&mut self, ctx: &egui::Context) {
        self.is_active &= !ctx.input(|input| input.pointer.any_pressed());
    }

    pub fn ui(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue, mut painter: Option<&mut Painter>) {
        self.is_active |= ui.input(|input| input.pointer.any_pressed()) && ui.rect_contains_pointer(ui.max_rect());
        if !work.root().join(&self.folder).is_dir() {
            self.folder.clear();
        }
        self.toolbar(ui, work, queue);
        work.catalog
            .missing
            .iter()
            .take(3)
            .for_each(|path| _ = ui.push_id(path, |ui| relink_row(ui, work, queue, path)));
        let background =
            ui.interact(ui.available_rect_before_wrap(), ui.make_persistent_id("background"), Sense::CLICK);
        widgets::name(&background, Role::List, "Files");
        background.context_menu(|ui| {
            queue.menu(
                ui,
                work,
                vec![vec![Command::Import], vec![Command::NewScript, Command::NewScene, Command::NewFolder]],
            )
        });
        self.selected.take_if(|_| background.clicked());
        let entries = self.entries(work);
        if entries.is_empty() {
            let text = if self.search.is_empty() {
                "Drop files here from the desktop, or choose Import."
            } else {
                "No file has that in its path."
            };
            widgets::empty_state(ui, Icon::FolderOpen, text);
        }
        let (columns, mut area) = (
            (((ui.available_width() - 12.0) / TILE.x) as usize).max(1),
            ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0),
        );
        if let Some(index) = entries.iter().position(|it| self.wants_scroll && Some(it.0) == self.selected.as_ref()) {
            (area, self.wants_scroll) = (area.vertical_scroll_offset((index / columns) as f32 * TILE.y), false);
        }
        area.show_rows(ui, TILE.y, entries.len().div_ceil(columns), |ui, rows| {
            for row in entries.chunks(columns).take(rows.end).skip(rows.start) {
                let (_, line) = ui.allocate_space(vec2(ui.available_width(), TILE.y));
                for (column, &(path, kind)) in row.iter().enumerate() {
                    let rect =
                        Rect::from_min_size(line.min + vec2(6.0 + column as f32 * TILE.x, 4.0), TILE - vec2(4.0, 4.0));
                    let tile = self.tile(ui, work, painter.as_deref_mut(), rect, path, kind);
                    self.respond(ui, work, queue, tile, path, kind);
                }
            }
        });
        if DragAndDrop::has_payload_of_type::<Dragged>(ui.ctx()) {
            take_drops(ui, queue, &background, &self.folder);
        }
    }

    fn entries<'a>(&self, work: &'a Workspace) -> Vec<(&'a String, AssetKind)> {
        let (query, catalog) = (self.search.to_lowercase(), &work.catalog);
        let is_shown = |path: &String| match query.trim() {
            _ if path == PROJECT_FILE || path.ends_with(".d.luau") => false,
            "" => folder_of(path) == self.folder,
            query => query.split_whitespace().all(|word| path.to_lowercase().contains(word)),
        };
        let folders = catalog.folders.iter().filter(|it| is_shown(it)).map(|it| (it, AssetKind::Folder));
        folders.chain(catalog.files.iter().filter(|it| is_shown(it)).map(|it| (it, AssetKind::of(it)))).collect()
    }

    fn toolbar(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
        let rect = widgets::toolbar(ui);
        let right = &mut from_right(ui, rect);
        queue.button(right, work, Command::Import, Look::Plain);
        [Command::NewFolder, Command::NewScript]
            .into_iter()
            .for_each(|command| queue.icon_button(right, work, command, Look::Plain));
        widgets::search_box(right, &mut self.search, Icon::Search, "Find files", (rect.width() * 0.25).min(220.0));
        let (bar, shown) = (&mut from_left(ui, rect.with_max_x(right.cursor().right())), self.folder.clone());
        bar.spacing_mut().item_spacing.x = 0.0;
        let ends = shown.match_indices('/').map(|it| it.0).chain((!shown.is_empty()).then_some(shown.len()));
        for folder in [0].into_iter().chain(ends).map(|end| &shown[..end]) {
            let (icon, name) =
                if folder.is_empty() { (Icon::House, "Project") } else { (Icon::ChevronRight, file_name(folder)) };
            let crumb = widgets::button(bar, Some(icon), name, Look::Plain);
            widgets::name(&crumb, Role::Button, &format!("Go to {name}"));
            take_drops(bar, queue, &crumb, folder);
            if crumb.clicked() {
                (self.folder, self.search) = (folder.into(), String::new());
            }
        }
    }

    fn tile(
        &mut self,
        ui: &Ui,
        work: &Workspace,
        painter: Option<&mut Painter>,
        rect: Rect,
        path: &str,
        kind: AssetKind,
    ) -> Response {
        let (tile, is_selected) = (
            ui.interact(rect, ui.make_persistent_id(path), Sense::CLICK | Sense::DRAG),
            self.selected.as_deref() == Some(path),
        );
        if is_selected || tile.contains_pointer() {
            ui.painter().rect_filled(
                rect,
                theme::RADIUS,
                if !is_selected {
                    theme::RAISED
                } else if self.is_active {
                    theme::SELECTED
                } else {
                    theme::HOVER
                },
            );
        }
        let picture = Rect::from_center_size(rect.center_top() + vec2(0.0, 4.0 + PICTURE / 2.0), Vec2::splat(PICTURE));
        let has_picture =
            matches!(kind, AssetKind::Scene | AssetKind::Model | AssetKind::Material | AssetKind::Picture)
                && self.thumbnails.show(ui, work, painter, picture, path);
        if has_picture {
            let corner = picture.right_bottom() - vec2(10.0, 10.0);
            ui.painter().circle_filled(corner, 9.0, theme::OVERLAY);
            ui.painter().text(
                corner,
                Align2::CENTER_CENTER,
                icons::of_asset(kind).unicode(),
                theme::icons(11.0),
                if kind == AssetKind::Scene { theme::ACCENT_TEXT } else { theme::TEXT },
            );
        } else {
            ui.painter().text(
                picture.center(),
                Align2::CENTER_CENTER,
                icons::of_asset(kind).unicode(),
                theme::icons(38.0),
                if kind == AssetKind::Folder { theme::ACCENT_TEXT } else { theme::SUBDUED },
            );
        }
        widgets::name(&tile, if has_picture { Role::Image } else { Role::GridCell }, &format!("Asset {path}"));
        let (name, line) = (file_name(path), rect.with_min_y(picture.bottom()).shrink2(vec2(2.0, 0.0)));
        let indent = ((line.width() - widgets::text_width(ui, name, theme::small())) / 2.0).max(0.0).floor();
        paint_text(
            ui,
            line.with_min_x(line.left() + indent),
            name,
            theme::small(),
            if is_selected { theme::STRONG } else { theme::TEXT },
        );
        tile.on_hover_text(path)
    }

    fn respond(&mut self, ui: &Ui, work: &Workspace, queue: &mut Queue, tile: Response, path: &str, kind: AssetKind) {
        if tile.double_clicked() && self.selected.as_deref() == Some(path) {
            match kind {
                AssetKind::Folder => (self.folder, self.search) = (path.into(), String::new()),
                _ => queue.commands.push(opening(path)),
            }
        }
        if tile.clicked() || tile.secondary_clicked() {
            self.selected = Some(path.into());
        }
        // What is dropped elsewhere takes the keys with it.
        self.is_active &= !tile.drag_started();
        tile.dnd_set_drag_payload(DraggedAsset(path.into()));
        if let Some(pointer) = tile.interact_pointer_pos().filter(|_| tile.dragged()) {
            let layer = ui.ctx().layer_painter(egui::LayerId::new(egui::Order::Tooltip, tile.id));
            widgets::chip(&layer, pointer + vec2(14.0, 14.0), file_name(path));
        }
        if kind == AssetKind::Folder {
            take_drops(ui, queue, &tile, path);
        }
        tile.context_menu(|ui| {
            let uses = match kind {
                AssetKind::Scene => vec![opening(path), Command::PlaceAsset(path.into())],
                AssetKind::Script | AssetKind::Model => vec![opening(path)],
                _ => Vec::new(),
            };
            let uses =
                uses.into_iter().chain([Command::OpenOutside(path.into()), Command::CopyPath(path.into())]).collect();
            queue.menu(ui, work, vec![uses, vec![Command::MoveAsset(path.into()), Command::DeleteAsset(path.into())]]);
        });
    }
}
