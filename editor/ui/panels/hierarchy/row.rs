//! One entity's row: how it looks, and what clicking it does.

use super::outline::is_prefab_instance;
use super::{Hierarchy, badges, dropping};
use crate::base::{FieldEdit, Selection};
use crate::documents::scene::owner_of;
use crate::ui::commands::{EditCommand, PresetKind, Queue, ViewCommand, group, preset_groups};
use crate::ui::kit::widgets::{from_left, from_right, paint_icon, paint_text};
use crate::ui::kit::{icons, theme, widgets};
use crate::workspace::Workspace;
use cuelight_runtime::schema::{Id, Value};
use cuelight_runtime::world::{EntityKey, World};
use eframe::egui::accesskit::Role;
use eframe::egui::{Color32, Response, Sense, Separator, Ui, WidgetInfo, pos2, vec2};

impl Hierarchy {
    pub(super) fn row(&mut self, ui: &mut Ui, work: &Workspace, queue: &mut Queue, index: usize) {
        let world = work.world();
        let key = self.outline.rows()[index];
        let entity = &world[key];
        let is_selected = work.selection().contains(&entity.id);
        let row = widgets::row(ui, &entity.name, is_selected, Sense::CLICK | Sense::DRAG);
        row.widget_info(|| WidgetInfo::selected(Role::TreeItem, true, is_selected, &entity.name));

        let is_flat = self.outline.is_searching();
        let can_expand = !is_flat && world.children(key).next().is_some();
        let is_expanded = can_expand && self.outline.is_expanded(work, &entity.id);
        let depth = if is_flat { 0 } else { world.depth(key) - 1 };
        let arrow = widgets::disclosure_arrow(ui, &row, depth, can_expand.then_some(is_expanded), &entity.name);
        if arrow.is_clicked {
            self.outline.set_expanded(work, &entity.id, !is_expanded);
            ui.ctx().request_repaint();
        }

        let color = name_color(work, key, is_selected);
        paint_icon(ui, pos2(arrow.right + 8.0, row.rect.center().y), icons::of_entity(world, key), color);
        let rect = row.rect.with_min_x(arrow.right + 21.0).with_max_x(row.rect.right() - 6.0);
        if self.renaming.as_ref().is_some_and(|renaming| renaming.entity == entity.id) {
            return self.rename_box(&mut from_left(ui, rect), queue, &entity.id, &entity.name);
        }
        let badge_row = &mut from_right(ui, rect.shrink2(vec2(0.0, 2.0)));
        let rect = rect.with_max_x(badges::show(badge_row, work, queue, key, row.contains_pointer()));
        let name_end = paint_text(ui, rect, &entity.name, theme::body(), color);
        if is_flat && let Some(parent) = world.visible_parent(key) {
            paint_text(ui, rect.with_min_x(name_end + 8.0), &world.path(parent), theme::small(), theme::SUBDUED);
        }

        self.handle_click(ui, work, queue, &row, index);
        row.context_menu(|ui| context_menu(ui, work, queue));
        if work.is_editing() {
            dropping::on_row(ui, work, queue, &row, &entity.id, is_expanded);
        }
    }

    fn rename_box(&mut self, ui: &mut Ui, queue: &mut Queue, id: &Id, name: &str) {
        let field = widgets::text_field(ui, name, "New name", "", ui.available_width());
        if let Some(renaming) = &mut self.renaming
            && !renaming.has_started
        {
            widgets::focus_and_select(&field.response, name);
            renaming.has_started = true;
        } else if !field.response.has_focus() {
            self.renaming = None;
        }
        if let Some(typed) = field.committed
            && !typed.trim().is_empty()
        {
            let edit = FieldEdit::new(id, None, "name", Value::Text(typed.trim().into()));
            queue.later(|work| work.set_fields("Rename", vec![edit]));
        }
    }

    fn handle_click(&mut self, ui: &Ui, work: &Workspace, queue: &mut Queue, row: &Response, index: usize) {
        let world = work.world();
        let selection = work.selection();
        let modifiers = ui.input(|input| input.modifiers);
        let id = &world[self.outline.rows()[index]].id;
        if row.double_clicked() && modifiers.is_none() && selection.contains(id) {
            queue.push(ViewCommand::Focus);
        } else if row.clicked() && modifiers.shift {
            queue.select(self.range_from_anchor(world, index));
        } else if row.clicked() || row.secondary_clicked() && !selection.contains(id) {
            queue.select(if modifiers.command { selection.toggled(id) } else { Selection::of(id) });
            self.anchor = Some(id.clone());
            self.revealed = Some(id.clone());
        }
    }

    /// The rows from the anchor to `index`, in that order, so that the clicked row becomes the primary selection.
    fn range_from_anchor(&self, world: &World, index: usize) -> Selection {
        let anchor = self.anchor.as_ref().and_then(|id| self.outline.index_of(world, id)).unwrap_or(index);
        let ids = self.outline.rows()[anchor.min(index)..=anchor.max(index)].iter().map(|&key| world[key].id.clone());
        if anchor <= index { ids.collect() } else { ids.rev().collect() }
    }
}

fn name_color(work: &Workspace, key: EntityKey, is_selected: bool) -> Color32 {
    let entity = &work.world()[key];
    let is_instantiated = || owner_of(&entity.id) != &*entity.id || is_prefab_instance(work, &entity.id);
    match (entity.in_play(), is_selected) {
        (false, true) => theme::SUBDUED,
        (false, false) => theme::FAINT,
        (true, true) => theme::STRONG,
        (true, false) if is_instantiated() => theme::ACCENT_TEXT,
        (true, false) => theme::TEXT,
    }
}

fn context_menu(ui: &mut Ui, work: &Workspace, queue: &mut Queue) {
    use {EditCommand::*, ViewCommand::*};
    let groups = vec![
        group![Rename, Duplicate, Group, Delete],
        group![Cut, Copy, Paste],
        group![MakePrefab, Unpack],
        group![Focus, AlignWithView, ToggleActive, ToggleHidden, ToggleLocked],
    ];
    queue.menu(ui, work, groups);
    ui.add(Separator::default().spacing(9.0));
    ui.spacing_mut().button_padding = vec2(32.0, 4.0);
    ui.spacing_mut().interact_size.x = ui.available_width();
    for (label, kind) in [("Add child", PresetKind::World), ("Add UI child", PresetKind::Ui)] {
        ui.menu_button(label, |ui| queue.menu(ui, work, preset_groups(kind, AddChild)));
    }
}
