//! The tree of entities, of the document or of the run that is shown.

use super::assets::DraggedAsset;
use super::commands::{Command, additions};
use super::icons;
use super::picker::{self, Choice};
use super::queue::Queue;
use super::theme::{self, ROW};
use super::widgets::{self, Look, from_left, from_right, paint_icon, paint_text};
use crate::document::{Destination, PRESETS, Selection};
use crate::field_edit::FieldEdit;
use crate::warnings;
use crate::workspace::Workspace;
use cuelight_runtime::components::{Model, Script};
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::schema::{Id, Value};
use cuelight_runtime::world::{EntityKey, World};
use eframe::egui::accesskit::Role;
use eframe::egui::{self, DragAndDrop, Key, Modifiers, Rect, Response, ScrollArea, Sense, Ui, vec2};
use lucide_icons::Icon;
use rustc_hash::FxHashSet;

/// What is being dragged out of the Hierarchy. The first is the one under the pointer.
pub struct Dragged(pub Vec<Id>);

#[derive(Default)]
pub struct Hierarchy {
    search: String,
    /// Entities are open and prefab instances and models closed, unless they are in here.
    toggled: FxHashSet<Id>,
    rows: Vec<EntityKey>,
    /// The outline that the rows were made from.
    made_from: Option<(u64, u64)>,
    /// The entity being renamed, and whether its box has the keyboard yet.
    renaming: Option<(Id, bool)>,
    /// Where a Shift-click's range begins.
    anchor: Option<Id>,
    /// The primary selection that has been brought into view.
    revealed: Option<Id>,
    visible: std::ops::Range<usize>,
    /// The last click was in this panel, so the arrow keys are its own.
    is_active: bool,
}

fn is_instance(work: &Workspace, id: &str) -> bool {
    work.document().tree().get(id).is_some_and(|def| def.prefab().is_some())
}

fn starts_closed(work: &Workspace, id: &str) -> bool {
    let world = &work.stage().world;
    is_instance(work, id) || world.by_id(id).is_some_and(|key| world.components_of::<Model>(key).next().is_some())
}

impl Hierarchy {
    pub fn rename(&mut self, id: Option<Id>) {
        (self.renaming, self.revealed) = (id.map(|id| (id, false)), None);
    }

    fn is_open(&self, work: &Workspace, id: &Id) -> bool {
        self.toggled.contains(id) == starts_closed(work, id)
    }

    fn set_open(&mut self, work: &Workspace, id: &Id, is_open: bool) {
        if self.is_open(work, id) != is_open {
            self.made_from = None;
            if !self.toggled.remove(id) {
                self.toggled.insert(id.clone());
            }
        }
    }

    fn refresh(&mut self, work: &Workspace) {
        let (stage, query) = (work.stage(), self.search.trim().to_lowercase());
        if self.made_from.replace(stage.outline_revision()) == Some(stage.outline_revision()) {
            return;
        }
        let (world, mut rows) = (&stage.world, std::mem::take(&mut self.rows));
        rows.clear();
        if query.is_empty() {
            let descends = |key| world.children(key).next().is_some() && self.is_open(work, &world[key].id);
            let next = |&key: &EntityKey| world.next_within(world.scene, key, descends(key));
            rows.extend(std::iter::successors(world.children(world.scene).next(), next));
        } else {
            rows.extend(world.all().filter(|&key| world[key].name.to_lowercase().contains(&query)));
        }
        self.rows = rows;
    }

    pub fn ui(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
        if ui.input(|input| input.pointer.any_pressed()) {
            self.is_active = ui.rect_contains_pointer(ui.max_rect());
        }
        self.toolbar(ui, work, queue);
        let (world, mut area) = (&work.stage().world, ScrollArea::vertical());
        let newly_selected =
            work.selection().primary().filter(|&id| self.revealed.as_ref() != Some(id)).and_then(|id| world.by_id(id));
        self.revealed = work.selection().primary().cloned();
        if self.anchor.as_ref().is_none_or(|it| !work.selection().contains(it)) && newly_selected.is_some() {
            self.anchor = self.revealed.clone();
        }
        newly_selected
            .iter()
            .flat_map(|&key| world.lineage(key).skip(1))
            .for_each(|key| self.set_open(work, &world[key].id, true));
        self.refresh(work);
        let place = newly_selected.and_then(|key| self.rows.iter().position(|&row| row == key));
        if let Some(index) = place.filter(|&index| index < self.visible.start || index + 2 >= self.visible.end) {
            area = area.vertical_scroll_offset((index as f32 * ROW - ui.available_height() / 2.0).max(0.0));
        }
        self.background(ui, work, queue);
        self.follow_keys(ui, work, queue);
        if self.rows.is_empty() {
            let text = if self.search.is_empty() {
                "The scene is empty. Add an entity with +."
            } else {
                "No entity has that in its name."
            };
            return widgets::empty_state(ui, Icon::ListTree, text);
        }
        let mut visible: Option<std::ops::Range<usize>> = None;
        // One more than there are, to leave a place for dropping at the top level.
        widgets::rows(ui, area, self.rows.len() + 1, |ui, index| {
            visible.get_or_insert(index..index).end = index + 1;
            if let Some(&key) = self.rows.get(index) {
                ui.push_id(&world[key].id, |ui| self.row(ui, work, queue, index, key));
            }
        });
        self.visible = visible.unwrap_or_default();
    }

    fn toolbar(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
        let rect = widgets::toolbar(ui);
        let bar = &mut from_right(ui, rect);
        let add = bar
            .add_enabled_ui(work.is_editing(), |ui| widgets::icon_button(ui, Icon::Plus, "Add entity", Look::Plain))
            .inner;
        let presets = || {
            PRESETS
                .iter()
                .enumerate()
                .map(|(index, it)| Choice::new(Command::Add(index), it.name).icon(Command::Add(index).icon()))
        };
        queue.commands.extend(picker::popup(&add, 200.0, presets));
        let search = widgets::search_box(bar, &mut self.search, Icon::Search, "Find entities", bar.available_width());
        if search.changed() {
            (self.made_from, self.revealed) = (None, None);
        }
    }

    /// The space behind and below the rows.
    fn background(&self, ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
        let rect = ui.available_rect_before_wrap();
        let background = ui.interact(rect, ui.make_persistent_id("background"), Sense::CLICK);
        widgets::name(&background, Role::Tree, "Entities");
        if background.clicked() && ui.input(|input| input.modifiers.is_none()) {
            queue.select(Selection::default());
        }
        background.context_menu(|ui| {
            queue.menu(ui, work, [additions(Command::Add, false), vec![vec![Command::Paste]]].concat())
        });
        let end = rect.top() + self.rows.len().saturating_sub(self.visible.start) as f32 * ROW;
        let below = rect.with_min_y(if self.visible.end > self.rows.len() {
            end.min(rect.bottom() - ROW)
        } else {
            rect.bottom()
        });
        if work.is_editing() && ui.rect_contains_pointer(below) && DragAndDrop::has_payload_of_type::<Dragged>(ui.ctx())
        {
            ui.painter().hline(below.x_range(), below.top() + 1.0, (2.0, theme::ACCENT_TEXT));
            drop_at(ui, queue, Destination::Under(None));
        }
        let is_dropped = ui.rect_contains_pointer(below) && ui.input(|input| input.pointer.any_released());
        if let Some(asset) = DragAndDrop::payload::<DraggedAsset>(ui.ctx()).filter(|_| is_dropped) {
            queue.edit(move |document| document.place(&asset.0, &Destination::Under(None), Vec3::ZERO));
        }
    }

    fn follow_keys(&mut self, ui: &Ui, work: &Workspace, queue: &mut Queue) {
        let Some(id) = work.selection().primary().filter(|_| self.is_active && ui.memory(|it| it.focused().is_none()))
        else {
            return;
        };
        let (world, pressed) =
            (&work.stage().world, |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let step = isize::from(pressed(Key::ArrowDown)) - isize::from(pressed(Key::ArrowUp));
        let index =
            Some(step).filter(|&it| it != 0).and_then(|_| self.rows.iter().position(|&key| world[key].id == *id));
        if let Some(&key) = index.and_then(|index| self.rows.get(index.checked_add_signed(step)?)) {
            queue.select(Selection::of(&world[key].id));
        }
        for (_, is_open) in [(Key::ArrowRight, true), (Key::ArrowLeft, false)].into_iter().filter(|it| pressed(it.0)) {
            self.set_open(work, id, is_open);
            ui.ctx().request_repaint();
        }
    }

    fn row(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue, index: usize, key: EntityKey) {
        let (world, is_flat) = (&work.stage().world, !self.search.trim().is_empty());
        let (entity, is_selected) = (&world[key], work.selection().contains(&world[key].id));
        let row = widgets::row(ui, &entity.name, is_selected, Sense::CLICK | Sense::DRAG);
        row.widget_info(|| egui::WidgetInfo::selected(Role::TreeItem, true, is_selected, &entity.name));
        let is_open = world.children(key).next().filter(|_| !is_flat).map(|_| self.is_open(work, &entity.id));
        let (toggled, left) =
            widgets::twisty(ui, &row, if is_flat { 0 } else { world.depth(key) - 1 }, is_open, &entity.name);
        if toggled {
            self.set_open(work, &entity.id, is_open == Some(false));
            ui.ctx().request_repaint();
        }
        let color = match () {
            _ if !entity.in_play() => {
                if is_selected {
                    theme::SUBDUED
                } else {
                    theme::FAINT
                }
            }
            _ if is_selected => theme::STRONG,
            _ if entity.id.contains('/') || is_instance(work, &entity.id) => theme::ACCENT_TEXT,
            _ => theme::TEXT,
        };
        paint_icon(ui, egui::pos2(left + 8.0, row.rect.center().y), icons::of_entity(world, key), color);
        let rect = row.rect.with_min_x(left + 21.0).with_max_x(row.rect.right() - 6.0);
        if self.renaming.as_ref().is_some_and(|(id, _)| *id == entity.id) {
            return self.name_box(&mut from_left(ui, rect), queue, &entity.id, &entity.name);
        }
        let right = badges(&mut from_right(ui, rect.shrink2(vec2(0.0, 2.0))), work, queue, key, row.contains_pointer());
        let end = paint_text(ui, rect.with_max_x(right), &entity.name, theme::body(), color);
        if let Some(parent) = world.visible_parent(key).filter(|_| is_flat) {
            paint_text(
                ui,
                rect.with_min_x(end + 8.0).with_max_x(right),
                &world.path(parent),
                theme::small(),
                theme::SUBDUED,
            );
        }
        self.respond(ui, work, queue, &row, index);
        if work.is_editing() {
            drag_and_drop(ui, work, queue, &row, &entity.id, is_open == Some(true));
        }
    }

    fn name_box(&mut self, ui: &mut Ui, queue: &mut Queue, id: &Id, name: &str) {
        let (response, typed) = widgets::text_field(ui, name, "New name", "", ui.available_width());
        match &mut self.renaming {
            Some((_, has_keyboard @ false)) => {
                widgets::focus_and_select(&response, name);
                *has_keyboard = true;
            }
            renaming if !response.has_focus() => *renaming = None,
            _ => {}
        }
        if let Some(typed) = typed.filter(|typed| !typed.trim().is_empty()) {
            let edit = FieldEdit::new(id, None, "name", Value::Text(typed.trim().into()));
            queue.later(|work| work.set_fields("Rename", vec![edit]));
        }
    }

    fn respond(&mut self, ui: &Ui, work: &Workspace, queue: &mut Queue, row: &Response, index: usize) {
        let (world, selection, modifiers) = (&work.stage().world, work.selection(), ui.input(|input| input.modifiers));
        let id = &world[self.rows[index]].id;
        if row.double_clicked() && modifiers.is_none() && selection.contains(id) {
            queue.commands.push(Command::Focus);
        } else if row.clicked() && modifiers.shift {
            queue.select(self.range_to(world, index));
        } else if row.clicked() || row.secondary_clicked() && !selection.contains(id) {
            queue.select(if modifiers.command { selection.toggled(id) } else { Selection::of(id) });
            (self.anchor, self.revealed) = (Some(id.clone()), Some(id.clone()));
        }
        row.context_menu(|ui| {
            use Command::*;
            queue.menu(
                ui,
                work,
                vec![
                    vec![Rename, Duplicate, Group, Delete],
                    vec![Cut, Copy, Paste],
                    vec![MakePrefab, Unpack],
                    vec![Focus, AlignWithView, ToggleActive, Hide, Lock],
                ],
            );
            ui.add(egui::Separator::default().spacing(9.0));
            ui.spacing_mut().button_padding = vec2(32.0, 4.0);
            ui.spacing_mut().interact_size.x = ui.available_width();
            for (label, is_ui) in [("Add child", false), ("Add UI child", true)] {
                ui.menu_button(label, |ui| queue.menu(ui, work, additions(AddChild, is_ui)));
            }
        });
    }

    fn range_to(&self, world: &World, index: usize) -> Selection {
        let anchor =
            self.anchor.as_ref().and_then(|id| self.rows.iter().position(|&key| world[key].id == *id)).unwrap_or(index);
        let ids = self.rows[anchor.min(index)..=anchor.max(index)].iter().map(|&key| world[key].id.clone());
        if anchor <= index { ids.collect() } else { ids.rev().collect() }
    }
}

/// Returns where the name must end.
fn badges(ui: &mut Ui, work: &Workspace, queue: &mut Queue, key: EntityKey, is_hovered: bool) -> f32 {
    let (world, document) = (&work.stage().world, work.document());
    let (id, name) = (world[key].id.clone(), &world[key].name);
    ui.spacing_mut().item_spacing.x = 0.0;
    let has_room = ui.max_rect().width() > 90.0;
    let mut badge = |icon, color, text: &str| {
        let response = ui.allocate_response(vec2(20.0, 20.0), Sense::hover());
        paint_icon(ui, response.rect.center(), icon, color);
        widgets::name(&response, Role::Image, text);
        response.on_hover_text(text);
    };
    let scripts: Vec<&str> = world.components_of::<Script>(key).map(|(_, script)| script.label()).collect();
    if !scripts.is_empty() && has_room {
        badge(Icon::FileCode, theme::SUBDUED, &format!("Runs {}", scripts.join(", ")));
    }
    let found = if work.mirror().is_none() {
        warnings::of_entity(document, key, &work.catalog, &work.project.settings)
    } else {
        Vec::new()
    };
    if !found.is_empty() {
        badge(Icon::TriangleAlert, theme::WARNING, &format!("{name}: {}", found.join("\n")));
    }
    let switches = [
        (document.hidden.contains(&id), [(Icon::Eye, "Hide"), (Icon::EyeOff, "Show")]),
        (document.locked.contains(&id), [(Icon::LockOpen, "Lock"), (Icon::Lock, "Unlock")]),
    ];
    let shown = switches.iter().rposition(|it| it.0 || is_hovered).map_or(0, |last| last + 1);
    for (index, (is_on, looks)) in switches.into_iter().enumerate().take(shown) {
        // Each keeps its place, so that none moves from under the pointer.
        if !is_on && !is_hovered {
            ui.add_space(theme::CONTROL);
            continue;
        }
        let ((icon, verb), id) = (looks[usize::from(is_on)], id.clone());
        if ui
            .push_id(index, |ui| widgets::icon_button(ui, icon, &format!("{verb} {name}"), Look::Plain))
            .inner
            .clicked()
        {
            queue.later(move |work| {
                let document = work.document_mut();
                let set = if index == 0 { &mut document.hidden } else { &mut document.locked };
                _ = if is_on { set.remove(&id) } else { set.insert(id) };
            });
        }
    }
    ui.cursor().right() - 2.0
}

fn drop_at(ui: &Ui, queue: &mut Queue, destination: Destination) {
    if ui.input(|input| input.pointer.any_released())
        && let Some(dragged) = DragAndDrop::take_payload::<Dragged>(ui.ctx())
    {
        queue.later(move |work| {
            let shape = |work: &Workspace| Some(work.document().world().matrix(work.document().world().by_id(dragged.0.first()?)?).matrix3);
            let before = shape(work);
            work.edit(|document| document.reparent(&dragged.0, &destination).map(|()| document.selection = dragged.0.iter().rev().cloned().collect()));
            if before.zip(shape(work)).is_some_and(|(old, new)| !old.abs_diff_eq(new, 0.01 * (old * Vec3::ONE).length())) {
                work.refuse("its shape has changed, since a parent that is stretched unevenly skews what is turned under it; undo, and group the two instead");
            }
        });
    }
}

fn drag_and_drop(ui: &Ui, work: &Workspace, queue: &mut Queue, row: &Response, id: &Id, is_open: bool) {
    if let Some((asset, id)) = row.dnd_hover_payload::<DraggedAsset>().zip(Some(id.clone())) {
        ui.painter().rect_stroke(row.rect.shrink(1.5), 2, (1.0, theme::ACCENT_TEXT), egui::StrokeKind::Outside);
        if ui.input(|input| input.pointer.any_released()) {
            queue.later(move |work| work.use_asset_on(&asset.0, &id));
        }
    }
    if row.drag_started_by(egui::PointerButton::Primary) {
        let others = work.selection().ids().iter().filter(|other| *other != id && work.selection().contains(id));
        DragAndDrop::set_payload(ui.ctx(), Dragged([id].into_iter().chain(others).cloned().collect()));
    }
    let Some((dragged, pointer)) = row.dnd_hover_payload::<Dragged>().zip(ui.ctx().pointer_latest_pos()) else {
        return;
    };
    // Near an edge of the panel, the list scrolls.
    let (world, seen, rect) = (work.document().world(), ui.clip_rect(), row.rect);
    let pull = (seen.top() + 20.0 - pointer.y).max(0.0) - (pointer.y - seen.bottom() + 20.0).max(0.0);
    if pull != 0.0 {
        ui.scroll_with_delta(vec2(0.0, pull));
        ui.ctx().request_repaint();
    }
    let line = |y: f32| Rect::from_x_y_ranges(rect.x_range(), y..=y);
    let (destination, mark) = match (pointer.y - rect.top()) / rect.height() {
        _ if world.by_id(id).is_some_and(|key| world.lineage(key).any(|it| dragged.0.contains(&world[it].id))) => {
            return;
        }
        ..0.25 => (Destination::Before(id.clone()), line(rect.top() + 1.0)),
        0.75.. if !is_open => (Destination::After(id.clone()), line(rect.bottom() - 1.0)),
        _ => (Destination::Under(Some(id.clone())), rect.shrink(1.5)),
    };
    ui.painter().rect_stroke(mark, 2, (1.0, theme::ACCENT_TEXT), egui::StrokeKind::Outside);
    drop_at(ui, queue, destination);
}
