//! The dots on the selected entity that resize its block, colliders, lights, sounds and cameras.

mod kinds;

use super::Scope;
use super::gizmo::Gizmo;
use super::gizmo_drag::SnapSteps;
use super::selecting::is_unlocked;
use crate::base::FieldEdit;
use crate::documents::{Action, Gesture};
use crate::ui::commands::{Queue, Tool};
use crate::ui::kit::{theme, widgets};
use cuelight_runtime::glam::Vec3;
use eframe::egui::accesskit::Role;
use eframe::egui::{Color32, PointerButton, Pos2, Rect, Sense, Ui, vec2};

/// How near the pointer must be to grab a dot, in points of the window.
const GRAB_DISTANCE: f32 = 8.0;
/// A dot that is nearer than this to another is moved out along its axis.
const SPACING: f32 = 13.0;

/// How a handle has been dragged since it was grabbed.
#[derive(Clone, Copy)]
struct Pull {
    /// Along the handle's direction.
    metres: f32,
    steps: Option<SnapSteps>,
    /// Whether the opposite face moves too.
    is_symmetric: bool,
}

/// Gives the edits that a pull makes, and the new size in words.
type Resize = Box<dyn Fn(Pull) -> (Vec<FieldEdit>, String)>;

struct Handle {
    name: String,
    position: Vec3,
    direction: Vec3,
    color: Color32,
    resize: Resize,
}

impl Handle {
    /// How far along the handle's line the pointer is.
    fn reach(&self, scope: &Scope, pointer: Pos2) -> Option<f32> {
        let (origin, ray) = scope.projector.ray(pointer);
        let normal = (self.position - origin).reject_from_normalized(self.direction);
        let distance = (self.position - origin).dot(normal) / ray.dot(normal);
        (distance.is_finite() && distance > 0.0)
            .then_some((origin + ray * distance - self.position).dot(self.direction))
    }
}

/// A handle with its place in the window.
struct Dot {
    handle: Handle,
    centre: Pos2,
    /// Where it would be if nothing were in its way.
    home: Pos2,
}

fn dots(scope: &Scope, tool: Tool, gizmo: Option<&Gizmo>) -> Vec<Dot> {
    let Scope { work, projector, .. } = scope;
    let mut dots: Vec<Dot> = Vec::new();
    let [id] = work.selection().ids() else { return dots };
    let Some(key) = work.world().by_id(id).filter(|&key| is_unlocked(scope, key) && !work.is_in_past()) else {
        return dots;
    };
    let origin = projector.project(work.world().world_position(key));
    let mut is_large = false;
    for handle in kinds::handles_of(scope, key, tool) {
        let ahead = handle.position + handle.direction * projector.metres_per_point(handle.position) * 100.0;
        let Some((home, ahead)) = projector.project(handle.position).zip(projector.project(ahead)) else { continue };
        // Seen from nearly along its axis, a handle cannot be dragged with any precision.
        if home.distance(ahead) < 20.0 {
            continue;
        }
        is_large |= origin.is_none_or(|origin| origin.distance(home) > SPACING * 1.5);
        let outward = (ahead - home).normalized();
        let is_free = |&centre: &Pos2| {
            let is_on_gizmo = |point| gizmo.is_some_and(|gizmo| gizmo.handle_at(projector, point).is_some());
            !is_on_gizmo(centre)
                && !is_on_gizmo(centre - outward * SPACING)
                && dots.iter().all(|dot| dot.centre.distance(centre) >= SPACING)
        };
        if let Some(centre) = (0..32).map(|step| home + outward * step as f32 * 4.0).find(is_free) {
            dots.push(Dot { handle, centre, home });
        }
    }
    if is_large { dots } else { Vec::new() }
}

#[derive(Default)]
pub(super) struct Handles {
    /// The handle as it was when it was grabbed, and how far along its line the pointer was then.
    drag: Option<(Handle, f32)>,
    is_hovered: bool,
}

impl Handles {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub fn is_hovered(&self) -> bool {
        self.is_hovered
    }

    pub fn ui(&mut self, ui: &Ui, scope: &Scope, queue: &mut Queue, tool: Tool, gizmo: Option<&Gizmo>) {
        let view = scope.response;
        let mut dots = dots(scope, tool, gizmo);
        let dot_at = |pointer: Pos2| {
            let near =
                dots.iter().map(|dot| dot.centre.distance(pointer)).enumerate().filter(|it| it.1 < GRAB_DISTANCE);
            near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
        };
        if !view.dragged_by(PointerButton::Primary) {
            self.drag = None;
        }
        let hovered = if view.dragged() || view.drag_stopped() { None } else { view.hover_pos().and_then(dot_at) };
        self.is_hovered = hovered.is_some();
        let painter = ui.painter_at(scope.projector.rect);
        for (index, Dot { handle, centre, home }) in dots.iter().enumerate() {
            let is_held = self.drag.as_ref().is_some_and(|(held, _)| held.name == handle.name);
            let is_lit = is_held || hovered == Some(index);
            painter.line_segment([*home, *centre], (1.0, handle.color.gamma_multiply(0.5)));
            let (radius, color) = if is_lit { (5.5, theme::STRONG) } else { (4.0, handle.color) };
            painter.circle(*centre, radius, color, (1.0, theme::PANEL));
            let id = ui.make_persistent_id(("dot", index));
            let response = ui.interact(Rect::from_center_size(*centre, vec2(4.0, 4.0)), id, Sense::hover());
            widgets::name(&response, Role::Image, &format!("{} handle", handle.name));
            if hovered == Some(index) {
                widgets::chip(&painter, *centre + vec2(16.0, 14.0), &handle.name);
            }
        }
        if view.drag_started_by(PointerButton::Primary)
            && !ui.input(|input| input.modifiers.alt)
            && let Some(pressed_at) = ui.input(|input| input.pointer.press_origin())
            && gizmo.is_none_or(|gizmo| gizmo.handle_at(&scope.projector, pressed_at).is_none())
            && let Some(index) = dot_at(pressed_at)
        {
            let handle = dots.swap_remove(index).handle;
            self.drag = handle.reach(scope, pressed_at).map(|reach| (handle, reach));
        }
        self.follow_pointer(ui, scope, queue, tool);
    }

    fn follow_pointer(&self, ui: &Ui, scope: &Scope, queue: &mut Queue, tool: Tool) {
        let Some((handle, grabbed_at)) = &self.drag else { return };
        let Some(pointer) = scope.response.interact_pointer_pos() else { return };
        let Some(reach) = handle.reach(scope, pointer) else { return };
        let modifiers = ui.input(|input| input.modifiers);
        // The Blockout tool snaps whether or not the magnet is on.
        let steps = match tool {
            Tool::Block => (!modifiers.command).then_some(scope.options.steps),
            _ => scope.options.active_steps(ui),
        };
        let (edits, readout) =
            (handle.resize)(Pull { metres: reach - grabbed_at, steps, is_symmetric: modifiers.shift });
        queue.later(move |work| work.set_fields(Action::in_gesture("Resize", Gesture::Gizmo), edits));
        widgets::chip(ui.painter(), pointer + vec2(16.0, 14.0), &readout);
    }
}
