//! Converts between points of the world and points of the window.

use cuelight_runtime::draw::View;
use cuelight_runtime::glam::{Vec2, Vec3};
use eframe::egui::{Pos2, Rect, vec2};

/// A camera's view, and the part of the window that shows it.
#[derive(Clone, Copy)]
pub struct Projector {
    pub view: View,
    pub rect: Rect,
}

impl Projector {
    fn size(&self) -> Vec2 {
        Vec2::new(self.rect.width(), self.rect.height())
    }

    /// The origin and the direction of the ray through a point of the window.
    pub fn ray(&self, position: Pos2) -> (Vec3, Vec3) {
        let offset = position - self.rect.min;
        self.view.ray(Vec2::new(offset.x, offset.y), self.size())
    }

    fn depth(&self, point: Vec3) -> f32 {
        (point - self.view.position).dot(self.view.forward())
    }

    /// Where a point appears in the window, unless it is behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let pixel = self.view.project(point, self.size());
        let is_ahead = pixel.is_finite() && pixel.z > self.view.near / 2.0;
        is_ahead.then_some(self.rect.min + vec2(pixel.x, pixel.y))
    }

    /// Projects the part of a line segment that is ahead of the camera.
    pub fn project_segment(&self, a: Vec3, b: Vec3) -> Option<[Pos2; 2]> {
        let near = self.view.near * 4.0;
        let depth_a = self.depth(a);
        let depth_b = self.depth(b);
        let crossing = || a.lerp(b, (near - depth_a) / (depth_b - depth_a));
        let (start, end) = match (depth_a >= near, depth_b >= near) {
            (true, true) => (a, b),
            (true, false) => (a, crossing()),
            (false, true) => (crossing(), b),
            (false, false) => return None,
        };
        Some([self.project(start)?, self.project(end)?])
    }

    /// How many metres one point of the window covers at a place in the world.
    pub fn metres_per_point(&self, place: Vec3) -> f32 {
        self.depth(place).abs() * self.view.half_fov_tangents(self.size()).y * 2.0 / self.rect.height().max(1.0)
    }
}
