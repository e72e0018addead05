//! Paints what scripts have drawn with `Debug`, over the Scene view or the Game view.

use crate::ui::kit::projector::Projector;
use crate::ui::kit::theme;
use crate::ui::kit::wireframe::{Lines, cuboid, round, stroke};
use cuelight_runtime::glam::{Affine3A, Vec3};
use cuelight_runtime::systems::debug::{DebugFigure, DebugShape};
use eframe::egui::{Align2, Color32, Painter, Shape};

const LINE_WIDTH: f32 = 1.6;
/// The length of an arrow's head on screen, in points.
const HEAD_LENGTH: f32 = 10.0;

pub fn paint(painter: &Painter, projector: &Projector, shapes: &[DebugShape]) {
    for shape in shapes {
        let [red, green, blue, alpha] = shape.color.to_bytes();
        let color = Color32::from_rgba_unmultiplied(red, green, blue, alpha);
        let draw = |lines: Lines, matrix| stroke(painter, projector, &lines, matrix, LINE_WIDTH, color);
        match shape.figure {
            DebugFigure::Line { from, to } => draw(vec![vec![from, to]], Affine3A::IDENTITY),
            DebugFigure::Arrow { from, to } => draw(arrow(projector, from, to), Affine3A::IDENTITY),
            DebugFigure::Sphere { centre, radius } => {
                draw(round(radius, 0.0, true), Affine3A::from_translation(centre))
            }
            DebugFigure::Box { centre, size, rotation } => {
                draw(cuboid(size / 2.0), Affine3A::from_rotation_translation(rotation, centre));
            }
            DebugFigure::Text { position, ref text } => {
                let Some(centre) = projector.project(position) else { continue };
                let backdrop = painter.add(Shape::Noop);
                let rect = painter.text(centre, Align2::CENTER_CENTER, text, theme::small(), color);
                painter.set(backdrop, Shape::rect_filled(rect.expand(3.0), theme::RADIUS, theme::OVERLAY));
            }
        }
    }
}

/// Its head faces the camera.
fn arrow(projector: &Projector, from: Vec3, to: Vec3) -> Lines {
    let back = (from - to).clamp_length_max(projector.metres_per_point(to) * HEAD_LENGTH);
    let side = back.cross(projector.view.forward()).normalize_or_zero() * back.length() * 0.4;
    vec![vec![from, to], vec![to + back + side, to, to + back - side]]
}
