//! Puts the gizmo on the selection, and turns its drags into edits.

use super::gizmo::{Gizmo, Handle};
use super::gizmo_drag::GizmoDrag;
use super::piece::{Footprint, yaw_of};
use super::surfaces::Landing;
use super::{Scope, is_within, is_within_selection};
use crate::base::{Selection, topmost};
use crate::documents::{Action, Gesture};
use crate::ui::commands::{Queue, Tool};
use crate::ui::kit::{theme, widgets};
use crate::workspace::Workspace;
use cuelight_runtime::glam::Vec3;
use cuelight_runtime::schema::Id;
use cuelight_runtime::world::EntityKey;
use eframe::egui::{Key, PointerButton, Rect, StrokeKind, Ui, vec2};
use rustc_hash::FxHashSet;

/// The topmost selected entities that are not locked, with what they were found from.
/// Finding them is too slow to do in each frame for a large selection.
#[derive(Default)]
struct MovableCache {
    keys: Vec<EntityKey>,
    selection: Selection,
    outline_revision: (u64, u64),
    locked: FxHashSet<Id>,
}

impl MovableCache {
    fn get(&mut self, work: &Workspace) -> &[EntityKey] {
        let shown = work.shown();
        let selection = work.selection();
        let locked = work.scene().locked();
        let outline_revision = shown.outline_revision();
        if *selection != self.selection || outline_revision != self.outline_revision || *locked != self.locked {
            let mut keys = topmost(&shown.world, selection.ids());
            keys.retain(|&key| !is_within(&shown.world, key, locked));
            *self = Self { keys, selection: selection.clone(), outline_revision, locked: locked.clone() };
        }
        if work.is_in_past() { &[] } else { &self.keys }
    }
}

/// What a drag sticks to.
enum Sticking {
    Nothing,
    Vertices,
    /// The footprint is that of what is dragged. A lone entity also has its degrees about Y, and can face out of walls.
    Surfaces(Footprint, Option<f32>),
}

#[derive(Default)]
pub(super) struct Manipulator {
    movable: MovableCache,
    drag: Option<(GizmoDrag, Sticking)>,
}

impl Manipulator {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Returns the gizmo, if there is one.
    pub fn ui(
        &mut self,
        ui: &Ui,
        scope: &Scope,
        queue: &mut Queue,
        tool: Tool,
        is_box_selecting: bool,
    ) -> Option<Gizmo> {
        let Scope { work, ref projector, response, options, .. } = *scope;
        let world = work.world();
        let keys = self.movable.get(work);
        if !response.dragged_by(PointerButton::Primary) || keys.is_empty() {
            self.drag = None;
        }
        let gizmo = Gizmo::new(tool, options.is_local, world, keys)?;
        let is_key_held = ui.input(|input| input.key_down(Key::V) && !input.modifiers.command);
        let own_vertex_at = |pointer| {
            let is_wanted = tool == Tool::Move && (is_key_held || options.snaps_to_vertices);
            if is_wanted { scope.surfaces().vertex_at(pointer, |key| is_within_selection(work, key)) } else { None }
        };
        // While the key is held, the gizmo is in the way of no vertex.
        let handle_at = |pointer| if is_key_held { None } else { gizmo.handle_at(projector, pointer) };

        // With Alt, a drag orbits the camera.
        if response.drag_started_by(PointerButton::Primary)
            && !ui.input(|input| input.modifiers.alt)
            && let Some(pressed_at) = ui.input(|input| input.pointer.press_origin())
        {
            if let Some(handle) = handle_at(pressed_at) {
                let mut sticking = Sticking::Nothing;
                if options.snaps_to_surface && tool == Tool::Move && handle == Handle::Centre {
                    let yaw = if let [key] = keys { Some(yaw_of(world, *key)) } else { None };
                    sticking = Sticking::Surfaces(Footprint::of(work, keys, gizmo.origin, yaw.unwrap_or(0.0)), yaw);
                }
                self.drag = Some((GizmoDrag::new(gizmo, handle, pressed_at, world, keys), sticking));
            } else if let Some(origin) = own_vertex_at(pressed_at) {
                let drag = GizmoDrag::new(Gizmo { origin, ..gizmo }, Handle::Centre, pressed_at, world, keys);
                self.drag = Some((drag, Sticking::Vertices));
            }
        }
        let hovered = if is_box_selecting { None } else { response.hover_pos() };
        let highlighted = self.drag.as_ref().map(|(drag, _)| drag.handle).or_else(|| hovered.and_then(handle_at));
        gizmo.paint(ui, projector, highlighted);
        if let Some((drag, sticking)) = &mut self.drag {
            follow_pointer(ui, scope, queue, drag, sticking, tool);
        } else if highlighted.is_none() {
            mark_vertex(ui, scope, hovered.and_then(own_vertex_at));
        }
        Some(gizmo)
    }
}

fn mark_vertex(ui: &Ui, scope: &Scope, vertex: Option<Vec3>) {
    if let Some(centre) = vertex.and_then(|vertex| scope.projector.project(vertex)) {
        let square = Rect::from_center_size(centre, vec2(9.0, 9.0));
        ui.painter_at(scope.projector.rect).rect(square, 1, theme::WARNING, (1.0, theme::PANEL), StrokeKind::Outside);
    }
}

fn follow_pointer(ui: &Ui, scope: &Scope, queue: &mut Queue, drag: &mut GizmoDrag, sticking: &Sticking, tool: Tool) {
    let Scope { work, ref projector, options, .. } = *scope;
    let Some(pointer) = scope.response.interact_pointer_pos() else { return };
    let steps = options.active_steps(ui);
    let is_other = |key| !is_within_selection(work, key);
    let landing = match *sticking {
        Sticking::Nothing => None,
        Sticking::Vertices => {
            let vertex = scope.surfaces().vertex_at(pointer, is_other);
            mark_vertex(ui, scope, vertex);
            let ground =
                || Some(scope.surfaces().spot_at(pointer, is_other)?.snapped(steps.map_or(0.01, |it| it.grid)));
            vertex.or_else(ground).map(|position| Landing { position, yaw: None })
        }
        Sticking::Surfaces(footprint, own_yaw) => scope.surfaces().spot_at(pointer, is_other).map(|spot| {
            let faces_out = options.faces_out_of_walls && own_yaw.is_some();
            let landing = spot.landing(&footprint, steps.map(|steps| steps.grid), faces_out);
            Landing { yaw: landing.yaw.zip(own_yaw).map(|(wanted, own)| wanted - own), ..landing }
        }),
    };
    let edits = drag.edits(projector, work.world(), pointer, steps, landing);
    if !edits.is_empty() {
        queue.later(move |work| work.set_fields(Action::in_gesture(format!("{tool:?}"), Gesture::Gizmo), edits));
    }
    widgets::chip(ui.painter(), pointer + vec2(16.0, 14.0), &drag.readout);
}
