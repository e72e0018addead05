//! Puts the gizmo on the selection, and turns its drags into edits.

use super::contents::bounds;
use super::gizmo::{Gizmo, Handle};
use super::gizmo_drag::GizmoDrag;
use super::{Scope, is_within, is_within_selection};
use crate::base::{Selection, topmost};
use crate::documents::{Action, Gesture};
use crate::ui::commands::{Queue, Tool};
use crate::ui::kit::widgets;
use crate::workspace::Workspace;
use cuelight_runtime::schema::Id;
use cuelight_runtime::world::EntityKey;
use eframe::egui::{PointerButton, Ui, vec2};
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

#[derive(Default)]
pub(super) struct Manipulator {
    movable: MovableCache,
    drag: Option<GizmoDrag>,
}

impl Manipulator {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub fn ui(&mut self, ui: &Ui, scope: &Scope, queue: &mut Queue, tool: Tool, is_box_selecting: bool) {
        let Scope { work, ref projector, response, .. } = *scope;
        let world = work.world();
        let keys = self.movable.get(work);
        if !response.dragged_by(PointerButton::Primary) || keys.is_empty() {
            self.drag = None;
        }
        let Some(gizmo) = Gizmo::new(tool, scope.options.is_local, world, keys) else { return };
        // With Alt, a drag orbits the camera.
        if response.drag_started_by(PointerButton::Primary)
            && !ui.input(|input| input.modifiers.alt)
            && let Some(pressed_at) = ui.input(|input| input.pointer.press_origin())
            && let Some(handle) = gizmo.handle_at(projector, pressed_at)
        {
            let lowest = bounds(work, keys, false).map_or(0.0, |[min, _]| min.y);
            self.drag = Some(GizmoDrag::new(gizmo, handle, pressed_at, world, keys, lowest));
        }
        let highlighted = match &self.drag {
            Some(drag) => Some(drag.handle),
            None if is_box_selecting => None,
            None => response.hover_pos().and_then(|pointer| gizmo.handle_at(projector, pointer)),
        };
        gizmo.paint(ui, projector, highlighted);
        if let Some(drag) = &mut self.drag {
            follow_pointer(ui, scope, queue, drag, tool);
        }
    }
}

fn follow_pointer(ui: &Ui, scope: &Scope, queue: &mut Queue, drag: &mut GizmoDrag, tool: Tool) {
    let Scope { work, ref projector, options, .. } = *scope;
    let Some(pointer) = scope.response.interact_pointer_pos() else { return };
    let surface = if options.snaps_to_surface && drag.handle == Handle::Centre {
        scope.contents.surface_at(projector, pointer, |key| !is_within_selection(work, key))
    } else {
        None
    };
    let edits = drag.edits(projector, work.world(), pointer, options.active_steps(ui), surface);
    if !edits.is_empty() {
        queue.later(move |work| work.set_fields(Action::in_gesture(format!("{tool:?}"), Gesture::Gizmo), edits));
    }
    widgets::chip(ui.painter(), pointer + vec2(16.0, 14.0), &drag.readout);
}
