//! The measuring tool: a drag from one surface or vertex to another.

use super::Scope;
use super::press::Pointer;
use super::toolbar::{hint, named_chip};
use crate::ui::kit::theme;
use cuelight_runtime::glam::{Affine3A, Vec3};
use eframe::egui::{Pos2, Ui, vec2};

/// A vertex that is within this many points of the pointer is what is meant.
const VERTEX_PULL: f32 = 10.0;

#[derive(Default)]
pub(super) struct Measure {
    /// The two ends. They stay after the drag, until the next.
    ends: Option<[Vec3; 2]>,
    is_dragging: bool,
}

fn point_at(ui: &Ui, scope: &Scope, pointer: Pos2) -> Option<Vec3> {
    let is_near = |vertex: &Vec3| scope.projector.project(*vertex).is_some_and(|it| it.distance(pointer) < VERTEX_PULL);
    scope.surfaces().vertex_at(pointer, |_| true).filter(is_near).or_else(|| {
        let spot = scope.surfaces().spot_at(pointer, |_| true)?;
        Some(scope.options.active_steps(ui).map_or(spot.point, |steps| spot.snapped(steps.grid)))
    })
}

impl Measure {
    pub fn ui(&mut self, ui: &Ui, scope: &Scope, pointer: Pointer) {
        let painter = &ui.painter_at(scope.projector.rect);
        let mark = |point: Vec3| {
            if let Some(centre) = scope.projector.project(point) {
                painter.circle(centre, 3.5, theme::WARNING, (1.0, theme::PANEL));
            }
        };
        let was_dragging = std::mem::take(&mut self.is_dragging);
        match pointer {
            Pointer::Hovering(at) if let Some(point) = point_at(ui, scope, at) => mark(point),
            Pointer::Pressed { from, at, is_released } => {
                if !was_dragging {
                    self.ends = point_at(ui, scope, from).map(|start| [start; 2]);
                }
                if let Some([_, end]) = &mut self.ends {
                    *end = point_at(ui, scope, at).unwrap_or(*end);
                }
                self.is_dragging = !is_released;
            }
            Pointer::Hovering(_) | Pointer::Away => {}
        }
        hint(ui, scope.projector.rect, "Drag between two points to measure. The ends snap to vertices");

        let Some([start, end]) = self.ends.filter(|[start, end]| start != end) else { return };
        let overlay = scope.overlay(painter);
        let mut corner = start;
        for axis in [0, 2, 1] {
            let next = corner + (end - start) * Vec3::AXES[axis];
            overlay.lines(vec![vec![corner, next]], Affine3A::IDENTITY, theme::AXES[axis]);
            corner = next;
        }
        overlay.bold_lines(vec![vec![start, end]], Affine3A::IDENTITY, theme::WARNING);
        mark(start);
        mark(end);
        if let Some([a, b]) = scope.projector.project_segment(start, end) {
            let Vec3 { x, y, z } = (end - start).abs();
            let text = format!("{:.2} m\nX {x:.2}   Y {y:.2}   Z {z:.2}", start.distance(end));
            named_chip(ui, painter, a.lerp(b, 0.5) + vec2(8.0, 8.0), &text);
        }
    }
}
