//! The handles that move, rotate and scale the selection.

use super::Projector;
use crate::ui::commands::Tool;
use crate::ui::kit::wireframe::arc;
use crate::ui::kit::{theme, widgets};
use cuelight_runtime::glam::{Quat, Vec3};
use cuelight_runtime::world::{EntityKey, World};
use eframe::egui::accesskit::Role;
use eframe::egui::{Color32, Painter, Pos2, Rect, Sense, Shape, Stroke, Ui, vec2};
use std::f32::consts::TAU;

/// The length of an axis handle, in points of the window.
pub(super) const GIZMO_SIZE: f32 = 84.0;
/// How near the pointer must be to grab a handle, in points of the window.
const GRAB_DISTANCE: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Handle {
    Axis(usize),
    /// The plane at right angles to this axis.
    Plane(usize),
    Ring(usize),
    Centre,
}

#[derive(Clone, Copy)]
pub(super) struct Gizmo {
    pub tool: Tool,
    pub origin: Vec3,
    pub axes: [Vec3; 3],
    pub is_local: bool,
}

fn distance_to_polyline(line: &[Pos2], pointer: Pos2) -> f32 {
    let to_segment = |ends: &[Pos2]| {
        let along = ends[1] - ends[0];
        let share = ((pointer - ends[0]).dot(along) / along.length_sq().max(1e-6)).clamp(0.0, 1.0);
        pointer.distance(ends[0] + along * share)
    };
    line.windows(2).map(to_segment).fold(f32::MAX, f32::min)
}

impl Gizmo {
    /// A gizmo in the middle of the entities, if there are any. Local axes are those of the last.
    pub fn new(tool: Tool, is_local: bool, world: &World, keys: &[EntityKey]) -> Option<Self> {
        let last = *keys.last()?;
        // An entity can be scaled only along its own axes.
        let is_local = is_local || tool == Tool::Scale;
        let rotation = if is_local { world.world_rotation(last) } else { Quat::IDENTITY };
        let origin = keys.iter().map(|&key| world.world_position(key)).sum::<Vec3>() / keys.len() as f32;
        Some(Self { tool, origin, axes: Vec3::AXES.map(|axis| rotation * axis), is_local })
    }

    /// Each handle that can be seen well enough to use, as a polyline in the window.
    fn handles(&self, projector: &Projector) -> Vec<(Handle, Vec<Pos2>)> {
        let origin = self.origin;
        let length = projector.metres_per_point(origin) * GIZMO_SIZE;
        let line_of_sight = (origin - projector.view.position).normalize_or_zero();
        let mut lines = Vec::new();
        if self.tool != Tool::Rotate {
            lines.push((Handle::Centre, vec![origin; 2]));
        }
        for (index, &axis) in self.axes.iter().enumerate() {
            let u = self.axes[(index + 1) % 3] * length;
            let v = self.axes[(index + 2) % 3] * length;
            if self.tool == Tool::Rotate {
                lines.push((Handle::Ring(index), arc(origin, u, v, TAU)));
                continue;
            }
            let facing = axis.dot(line_of_sight).abs();
            if facing < 0.97 {
                lines.push((Handle::Axis(index), vec![origin + axis * length * 0.18, origin + axis * length]));
            }
            if self.tool == Tool::Move && facing > 0.2 {
                let square = [(0.3, 0.3), (0.5, 0.3), (0.5, 0.5), (0.3, 0.5), (0.3, 0.3)];
                lines.push((Handle::Plane(index), square.map(|(a, b)| origin + u * a + v * b).into()));
            }
        }
        let project = |(handle, line): (Handle, Vec<Vec3>)| {
            Some((handle, line.into_iter().map(|point| projector.project(point)).collect::<Option<_>>()?))
        };
        lines.into_iter().filter_map(project).collect()
    }

    pub fn handle_at(&self, projector: &Projector, pointer: Pos2) -> Option<Handle> {
        let (handle, distance) = (self.handles(projector).into_iter())
            .map(|(handle, line)| (handle, distance_to_polyline(&line, pointer)))
            .min_by(|(_, a), (_, b)| a.total_cmp(b))?;
        (distance < GRAB_DISTANCE).then_some(handle)
    }

    pub fn paint(&self, ui: &Ui, projector: &Projector, highlighted: Option<Handle>) {
        let painter = ui.painter_at(projector.rect);
        for (handle, line) in self.handles(projector) {
            let (color, name) = match handle {
                Handle::Axis(axis) | Handle::Ring(axis) => (theme::AXES[axis], ["X", "Y", "Z"][axis]),
                Handle::Plane(axis) => (theme::AXES[axis], ["YZ", "XZ", "XY"][axis]),
                Handle::Centre => (theme::TEXT, "centre"),
            };
            // Screen readers and tests find the handle at this point.
            let grip = match handle {
                Handle::Plane(_) => line[0].lerp(line[2], 0.5),
                Handle::Ring(_) => line[line.len() / 8],
                Handle::Axis(_) | Handle::Centre => line[1],
            };
            let id = ui.make_persistent_id(("handle", name));
            let response = ui.interact(Rect::from_center_size(grip, vec2(4.0, 4.0)), id, Sense::hover());
            widgets::name(&response, Role::Image, &format!("{:?} {name} handle", self.tool));
            self.paint_handle(&painter, handle, &line, if highlighted == Some(handle) { theme::STRONG } else { color });
        }
    }

    fn paint_handle(&self, painter: &Painter, handle: Handle, line: &[Pos2], color: Color32) {
        let paint_line = || {
            painter.add(Shape::line(line.into(), (4.5, theme::OVERLAY.gamma_multiply(0.5))));
            painter.add(Shape::line(line.into(), (2.5, color)));
        };
        match handle {
            Handle::Centre => {
                painter.circle(line[0], 6.0, theme::OVERLAY, (1.5, color));
            }
            Handle::Plane(_) => {
                painter.add(Shape::convex_polygon(line[..4].into(), color.gamma_multiply(0.45), (1.0, color)));
            }
            Handle::Ring(_) => paint_line(),
            Handle::Axis(_) => {
                paint_line();
                let tip = line[1];
                if self.tool == Tool::Move {
                    let along = (tip - line[0]).normalized();
                    let base = tip - along * 3.0;
                    let head = vec![tip + along * 11.0, base + along.rot90() * 6.0, base - along.rot90() * 6.0];
                    painter.add(Shape::convex_polygon(head, color, Stroke::NONE));
                } else {
                    painter.rect_filled(Rect::from_center_size(tip, vec2(10.0, 10.0)), 1, color);
                }
            }
        }
    }
}
