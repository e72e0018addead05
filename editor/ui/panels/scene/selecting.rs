//! Selecting entities by a click, or by dragging a box around them.

use super::decorations::{ICON_RADIUS, entity_icons};
use super::{Scope, is_within};
use crate::base::Selection;
use crate::documents::scene::owner_of;
use crate::ui::commands::Queue;
use crate::ui::kit::theme;
use cuelight_runtime::schema::Id;
use cuelight_runtime::world::EntityKey;
use eframe::egui::{Key, PointerButton, Pos2, Rect, StrokeKind, Ui};

#[derive(Default)]
pub(super) struct Selector {
    /// Where the selection box began, while one is being dragged.
    box_start: Option<Pos2>,
}

impl Selector {
    pub fn is_box_selecting(&self) -> bool {
        self.box_start.is_some()
    }

    pub fn ui(&mut self, ui: &Ui, scope: &Scope, queue: &mut Queue) {
        let view = scope.response;
        let modifiers = ui.input(|input| input.modifiers);
        let extends = modifiers.shift || modifiers.command;
        if view.drag_started_by(PointerButton::Primary) && !modifiers.alt {
            self.box_start = ui.input(|input| input.pointer.press_origin());
        }
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.box_start = None;
        }
        if let Some(start) = self.box_start {
            let rect = Rect::from_two_pos(start, ui.ctx().pointer_latest_pos().unwrap_or_default());
            if view.drag_stopped() {
                queue.select(selection_after_box(scope, rect, extends));
            } else {
                let fill = theme::ACCENT.gamma_multiply(0.2);
                ui.painter_at(view.rect).rect(rect, 0, fill, (1.0, theme::ACCENT_TEXT), StrokeKind::Inside);
            }
        } else if view.clicked()
            && let Some(pointer) = view.interact_pointer_pos()
        {
            select_by_click(scope, queue, pointer, extends);
        }
        if !view.dragged() {
            self.box_start = None;
        }
    }
}

pub(super) fn is_unlocked(scope: &Scope, key: EntityKey) -> bool {
    !is_within(scope.work.world(), key, scope.work.scene().locked())
}

fn selection_after_box(scope: &Scope, rect: Rect, extends: bool) -> Selection {
    let world = scope.work.world();
    let is_inside = |&key: &EntityKey| {
        world[key].in_play()
            && (!world[key].components().is_empty() || world.children(key).next().is_none())
            && scope.contents.isolation.shows(key)
            && !is_within(world, key, scope.work.scene().hidden())
            && is_unlocked(scope, key)
            && scope.projector.project(world.world_position(key)).is_some_and(|point| rect.contains(point))
    };
    let kept = if extends { scope.work.selection().ids() } else { &[] };
    kept.iter().cloned().chain(world.all().filter(is_inside).map(|key| world[key].id.clone())).collect()
}

/// The nearest icon under the pointer, or else the nearest mesh.
fn entity_at(scope: &Scope, pointer: Pos2) -> Option<EntityKey> {
    let nearest_icon = entity_icons(scope)
        .map(|(key, centre)| (key, centre.distance(pointer)))
        .filter(|&(key, distance)| distance < ICON_RADIUS && is_unlocked(scope, key))
        .min_by(|(_, a), (_, b)| a.total_cmp(b));
    let (origin, direction) = scope.projector.ray(pointer);
    let (key, _) =
        nearest_icon.or_else(|| scope.contents.list.pick(origin, direction, |key| is_unlocked(scope, key)))?;
    Some(key)
}

pub(super) fn select_by_click(scope: &Scope, queue: &mut Queue, pointer: Pos2, extends: bool) {
    let selection = scope.work.selection();
    let Some(key) = entity_at(scope, pointer) else {
        if !extends {
            queue.select(Selection::default());
        }
        return;
    };
    // The first click selects a whole prefab instance, and a second click the part under the pointer.
    let part = &scope.work.world()[key].id;
    let whole = Id::from(owner_of(part));
    if extends {
        queue.select(selection.toggled(&whole));
    } else if selection.contains(&whole) {
        queue.select(Selection::of(part));
    } else {
        queue.select(Selection::of(&whole));
    }
}
