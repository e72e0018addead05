//! Draws paths, and lets the points of the selected one be added, dragged and removed.

use super::contents::bounds;
use super::{Scope, is_within_selection};
use crate::base::FieldEdit;
use crate::documents::scene::round_noise;
use crate::documents::{Action, Gesture};
use crate::ui::commands::Queue;
use crate::ui::kit::theme;
use crate::ui::kit::widgets::{self, Look};
use crate::ui::kit::wireframe::stroke;
use cuelight_runtime::components::{ComponentType, Path};
use cuelight_runtime::glam::{Affine3A, Vec3};
use cuelight_runtime::schema::{FieldType, Id};
use cuelight_runtime::systems::paths::Curve;
use eframe::egui::accesskit::Role;
use eframe::egui::{CursorIcon, Key, Painter, PointerButton, Pos2, Rect, Response, Sense, Ui, Vec2, vec2};
use lucide_icons::Icon;

/// At most this many paths are drawn, and this many points of the selected one get handles.
const MAX_SHOWN: usize = 300;
pub(super) const HANDLE_RADIUS: f32 = 6.0;

#[derive(Default)]
pub(super) struct PathEditor {
    /// The entity whose path was last shown with handles.
    entity: Option<Id>,
    /// Whether a click in the view adds a point, in place of selecting.
    is_adding: bool,
    /// While a point is dragged: where in the window it is, from the pointer.
    grip: Vec2,
}

/// The selected path, in one frame.
struct Selected<'a> {
    entity: &'a Id,
    /// The component's index on the entity.
    index: usize,
    path: &'a Path,
    matrix: Affine3A,
}

impl Selected<'_> {
    fn place_of(&self, point: usize) -> Vec3 {
        self.matrix.transform_point3(self.path.points[point])
    }

    /// A place in the world as a point of the path, unless the entity has been scaled to nothing.
    fn point_at(&self, place: Vec3) -> Option<Vec3> {
        Some(round_noise(self.matrix.inverse().transform_point3(place))).filter(|point| point.is_finite())
    }

    fn change(&self, queue: &mut Queue, action: Action, change: impl FnOnce(&mut Vec<Vec3>)) {
        let mut points = self.path.points.clone();
        change(&mut points);
        let edit = FieldEdit::new(self.entity, Some(self.index), "points", points.to_value());
        queue.later(move |work| work.set_fields(action, vec![edit]));
    }
}

fn selected<'a>(scope: &Scope<'a>) -> Option<Selected<'a>> {
    let world = scope.work.world();
    let entity = scope.work.selection().primary()?;
    if scope.work.is_in_past() || scope.work.scene().locked().contains(entity) {
        return None;
    }
    let key = world.by_id(entity)?;
    let mut components = world[key].components().iter().enumerate();
    let (index, path) = components.find_map(|(index, &it)| Some((index, Path::of(&world[it].data)?)))?;
    path.enabled.then(|| Selected { entity, index, path, matrix: world.matrix(key) })
}

fn paint_paths(painter: &Painter, scope: &Scope) {
    let world = scope.work.world();
    for (key, path) in world.every::<Path>().into_iter().take(MAX_SHOWN) {
        let entity = world[key].entity;
        let lines = vec![Curve::new(path, world.matrix(entity)).outline().collect()];
        let (width, opacity) = if is_within_selection(scope.work, entity) { (2.5, 1.0) } else { (1.5, 0.55) };
        stroke(painter, &scope.projector, &lines, Affine3A::IDENTITY, width, theme::PATH.gamma_multiply(opacity));
    }
}

/// A round widget over the view, if the place is in sight.
pub(super) fn handle(ui: &Ui, scope: &Scope, place: Vec3, name: &str, sense: Sense) -> Option<(Response, Pos2)> {
    let centre = scope.projector.project(place).filter(|&centre| scope.projector.rect.contains(centre))?;
    let response = ui.interact(
        Rect::from_center_size(centre, Vec2::splat(HANDLE_RADIUS * 3.0)),
        ui.make_persistent_id(name),
        sense,
    );
    widgets::name(&response, Role::Button, name);
    Some((response, centre))
}

impl PathEditor {
    /// Returns whether points are being added, so that clicks in the view are not for the gizmo or for selecting.
    pub fn ui(&mut self, ui: &mut Ui, scope: &Scope, queue: &mut Queue) -> bool {
        let painter = &ui.painter_at(scope.projector.rect);
        paint_paths(painter, scope);
        let Some(selected) = selected(scope) else {
            *self = Self::default();
            return false;
        };
        // A new path has nothing to show until it has a second point.
        if self.entity.replace(selected.entity.clone()).as_ref() != Some(selected.entity) {
            self.is_adding = selected.path.points.len() < 2;
        }
        self.is_adding &= !ui.input(|input| input.key_pressed(Key::Escape));
        insertion_handles(ui, painter, scope, queue, &selected);
        for point in 0..selected.path.points.len().min(MAX_SHOWN) {
            self.point_handle(ui, painter, scope, queue, &selected, point);
        }
        if self.is_adding {
            add_by_click(ui, painter, scope, queue, &selected);
        }
        self.bar(ui, painter, scope.projector.rect);
        self.is_adding
    }

    fn bar(&mut self, ui: &mut Ui, painter: &Painter, view: Rect) {
        let rect = Rect::from_min_size(view.left_bottom() + vec2(10.0, -34.0), vec2(102.0, theme::ROW));
        painter.rect_filled(rect, theme::RADIUS, theme::OVERLAY);
        let row = &mut widgets::from_left(ui, rect);
        self.is_adding ^=
            widgets::button(row, Some(Icon::PenTool), "Add points", Look::Toggle(self.is_adding)).clicked();
        let hint = if self.is_adding {
            "Click a surface to add a point. Escape ends."
        } else {
            "Drag a point, with Shift for its height. Right-click removes it."
        };
        widgets::chip(painter, rect.right_top() + vec2(6.0, 2.0), hint);
    }

    fn point_handle(
        &mut self,
        ui: &Ui,
        painter: &Painter,
        scope: &Scope,
        queue: &mut Queue,
        selected: &Selected,
        point: usize,
    ) {
        let place = selected.place_of(point);
        // The gizmo is on the entity's origin, and there it comes first.
        let is_under_gizmo = !self.is_adding && selected.path.points[point] == Vec3::ZERO;
        let sense = if is_under_gizmo { Sense::hover() } else { Sense::click_and_drag() };
        let Some((response, centre)) = handle(ui, scope, place, &format!("Path point {}", point + 1), sense) else {
            return;
        };
        let is_active = !is_under_gizmo && (response.hovered() || response.dragged());
        painter.circle(centre, HANDLE_RADIUS, if is_active { theme::STRONG } else { theme::PATH }, (1.5, theme::PANEL));
        if response.secondary_clicked() {
            selected.change(queue, Action::new("Remove point"), |points| _ = points.remove(point));
        }
        if response.drag_started() {
            self.grip = centre - ui.input(|input| input.pointer.press_origin()).unwrap_or(centre);
        }
        if response.dragged_by(PointerButton::Primary)
            && let Some(pointer) = response.interact_pointer_pos()
            && let Some(moved) = dragged_to(ui, scope, place, pointer + self.grip)
            && let Some(new) = selected.point_at(moved)
        {
            widgets::chip(
                painter,
                pointer + vec2(16.0, 14.0),
                &format!("{:.2}, {:.2}, {:.2}", moved.x, moved.y, moved.z),
            );
            if new != selected.path.points[point] {
                selected.change(queue, Action::in_gesture("Move point", Gesture::Gizmo), |points| points[point] = new);
            }
        }
    }
}

pub(super) fn snapped(ui: &Ui, scope: &Scope, place: Vec3) -> Vec3 {
    let step = scope.options.active_steps(ui).map_or(0.01, |steps| steps.grid);
    (place / step).round() * step
}

/// A point keeps its height, or with Shift changes only that. Seen from the side, it moves across the view instead.
fn dragged_to(ui: &Ui, scope: &Scope, place: Vec3, pointer: Pos2) -> Option<Vec3> {
    let (origin, direction) = scope.projector.ray(pointer);
    let forward = scope.projector.view.forward();
    let is_vertical = ui.input(|input| input.modifiers.shift);
    let is_level = !is_vertical && forward.y.abs() > 0.15;
    let normal = if is_level { Vec3::Y } else { forward.with_y(0.0).try_normalize()? };
    let distance = (place - origin).dot(normal) / direction.dot(normal);
    let moved = snapped(ui, scope, origin + direction * (0.0..1e5).contains(&distance).then_some(distance)?);
    Some(if is_vertical {
        place.with_y(moved.y)
    } else if is_level {
        moved.with_y(place.y)
    } else {
        moved
    })
}

/// A small handle halfway between each two points, which puts a new one there.
fn insertion_handles(ui: &Ui, painter: &Painter, scope: &Scope, queue: &mut Queue, selected: &Selected) {
    let count = selected.path.points.len();
    let gaps = if selected.path.closed && count > 2 { count } else { count.saturating_sub(1) };
    for gap in 0..gaps.min(MAX_SHOWN) {
        // The curve between two points depends only on them and on their neighbours.
        let first = if selected.path.closed || gap > 0 { gap + count - 1 } else { gap + count };
        let last = if selected.path.closed || gap + 2 < count { gap + count + 2 } else { gap + count + 1 };
        let points = (first..=last).map(|index| selected.path.points[index % count]).collect();
        let curve = Curve::new(&Path { points, smooth: selected.path.smooth, ..Path::default() }, selected.matrix);
        let halfway = selected.place_of(gap).midpoint(selected.place_of((gap + 1) % count));
        let place = curve.position_at(curve.nearest_distance(halfway));
        let name = format!("Add a point after point {}", gap + 1);
        let Some((response, centre)) = handle(ui, scope, place, &name, Sense::click()) else { continue };
        let color = if response.hovered() { theme::STRONG } else { theme::PATH };
        painter.circle(centre, HANDLE_RADIUS - 2.0, theme::PANEL, (1.5, color));
        if response.on_hover_text("Add a point here").clicked()
            && let Some(point) = selected.point_at(place)
        {
            selected.change(queue, Action::new("Add point"), |points| points.insert(gap + 1, point));
        }
    }
}

fn add_by_click(ui: &Ui, painter: &Painter, scope: &Scope, queue: &mut Queue, selected: &Selected) {
    let Some(pointer) = scope.response.hover_pos() else { return };
    let is_other = |key| !is_within_selection(scope.work, key);
    let Some(surface) = scope.contents.surface_at(&scope.projector, pointer, is_other) else { return };
    // A thing that follows its own path should stand on the surface, and not sink into it.
    let world = scope.work.world();
    let depth = |key| Some(world.world_position(key).y - bounds(scope.work, &[key], false)?[0].y);
    let lift = world.by_id(selected.entity).and_then(depth).unwrap_or(0.0).max(0.0);
    let place = snapped(ui, scope, surface).with_y(surface.y + lift);
    ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
    if let Some(last) = selected.path.points.len().checked_sub(1) {
        let lines = vec![vec![selected.place_of(last), place]];
        stroke(painter, &scope.projector, &lines, Affine3A::IDENTITY, 1.0, theme::PATH.gamma_multiply(0.7));
    }
    if scope.response.clicked()
        && let Some(point) = selected.point_at(place)
    {
        selected.change(queue, Action::new("Add point"), |points| points.push(point));
    }
}
