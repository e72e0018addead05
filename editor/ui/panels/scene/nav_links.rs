//! Draws NavLinks, and lets the ends of the selected one be dragged onto surfaces.

use super::Scope;
use super::overlay::Overlay;
use super::paths::{HANDLE_RADIUS, handle, snapped};
use super::toolbar::named_chip;
use crate::base::FieldEdit;
use crate::documents::scene::round_noise;
use crate::documents::{Action, Gesture};
use crate::ui::commands::Queue;
use crate::ui::kit::theme;
use cuelight_runtime::components::{ComponentType, NavLink};
use cuelight_runtime::glam::{Affine3A, Vec3};
use cuelight_runtime::schema::Value;
use cuelight_runtime::systems::navigation::Link;
use eframe::egui::{PointerButton, Sense, Ui, vec2};

const ARC_PIECES: usize = 16;

/// The arc that agents take, or a straight red line with a word on the end that finds no surface.
pub(super) fn paint(ui: &Ui, scope: &Scope, overlay: &Overlay, link: &Link) {
    let surfaces = || scope.work.walkable().built().map(|(_, built)| &built.surface);
    let Some(jump) = surfaces().find_map(|surface| surface.jump_of(link)) else {
        overlay.bold_lines(vec![link.ends.into()], Affine3A::IDENTITY, theme::ERROR);
        let loose = link.ends.into_iter().filter(|&end| surfaces().all(|surface| surface.locate(end).is_none()));
        for end in loose.filter_map(|end| overlay.projector.project(end)) {
            overlay.painter.circle_filled(end, 4.0, theme::ERROR);
            named_chip(ui, overlay.painter, end + vec2(16.0, 6.0), "No walkable surface here");
        }
        return;
    };
    let arc = (0..=ARC_PIECES).map(|piece| jump.point_at(piece as f32 / ARC_PIECES as f32));
    overlay.bold_lines(vec![arc.collect()], Affine3A::IDENTITY, theme::WALKABLE);
    // A filled end can be jumped from.
    for (end, is_entry) in [(jump.from, true), (jump.to, link.both_ways)] {
        if let Some(centre) = overlay.projector.project(end.point) {
            let fill = if is_entry { theme::WALKABLE } else { theme::OVERLAY };
            overlay.painter.circle(centre, 4.0, fill, (1.5, theme::WALKABLE));
        }
    }
}

pub(super) fn handles(ui: &Ui, scope: &Scope, queue: &mut Queue) {
    let Scope { work, projector, .. } = scope;
    let world = work.world();
    let is_editable = |id: &&_| !work.is_in_past() && !work.scene().locked().contains(*id);
    let Some(key) = work.selection().primary().filter(is_editable).and_then(|id| world.by_id(id)) else { return };
    let mut components = world[key].components().iter().enumerate();
    let found = components.find_map(|(index, &it)| Some((index, NavLink::of(&world[it].data)?)));
    let Some((index, link)) = found.filter(|(_, link)| link.enabled) else { return };
    let matrix = world.matrix(key);
    let painter = ui.painter_at(projector.rect);
    // An end at the entity's origin is moved by the gizmo there.
    for (field, end) in [("start", link.start), ("finish", link.finish)] {
        let name = format!("Link {field} handle");
        let sense = if end == Vec3::ZERO { Sense::hover() } else { Sense::drag() };
        let Some((response, centre)) = handle(ui, scope, matrix.transform_point3(end), &name, sense) else { continue };
        let is_active = end != Vec3::ZERO && (response.hovered() || response.dragged());
        let color = if is_active { theme::STRONG } else { theme::WALKABLE };
        painter.circle(centre, HANDLE_RADIUS, color, (1.5, theme::PANEL));
        if response.dragged_by(PointerButton::Primary)
            && let Some(pointer) = response.interact_pointer_pos()
            && let Some(ground) = scope.contents.surface_at(projector, pointer, |_| true)
            && let new = round_noise(matrix.inverse().transform_point3(snapped(ui, scope, ground).with_y(ground.y)))
            && new.is_finite()
            && new != end
        {
            let edit = FieldEdit::new(&world[key].id, Some(index), field, Value::Vector(new));
            queue.later(move |work| work.set_fields(Action::in_gesture("Move link", Gesture::Gizmo), vec![edit]));
        }
    }
}
