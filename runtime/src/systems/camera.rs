//! What a camera sees, and the mapping between its pixels and the world.

use crate::base::math::pose_of;
use crate::components::{Camera, ComponentType, Projection};
use crate::world::{ComponentKey, World};
use glam::{Affine3A, Mat4, Quat, Vec2, Vec3, Vec4};

/// A point of view. It looks along -Z. Pixels and sizes are those of the whole window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub position: Vec3,
    pub rotation: Quat,
    /// The vertical field of view, in degrees.
    pub fov: f32,
    /// The height in metres that an orthographic view shows, or `None` for a perspective view.
    pub orthographic_height: Option<f32>,
    pub near: f32,
    pub far: f32,
    /// The top left corner and the size of the view's part of the window, from 0 to 1.
    pub viewport: [Vec2; 2],
}

impl View {
    pub const WHOLE: [Vec2; 2] = [Vec2::ZERO, Vec2::ONE];

    pub fn new(camera: &Camera, matrix: Affine3A) -> Self {
        let (_, rotation, position) = pose_of(matrix);
        let near = camera.near as f32;
        let part = &camera.viewport;
        let corner = Vec2::new(part.x as f32, part.y as f32);
        Self {
            position,
            rotation,
            fov: camera.fov as f32,
            orthographic_height: if let Projection::Orthographic { height } = camera.projection {
                Some(height as f32)
            } else {
                None
            },
            near,
            far: (camera.far as f32).max(near * 1.001),
            viewport: [
                corner,
                Vec2::new(part.width as f32, part.height as f32).min(1.0 - corner).max(Vec2::splat(1e-4)),
            ],
        }
    }

    pub fn of_camera(world: &World, key: ComponentKey) -> Option<Self> {
        let component = world.component(key)?;
        Some(Self::new(Camera::of(&component.data)?, world.matrix(component.entity)))
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// Half the width and height that are seen one metre ahead, in perspective.
    pub fn half_fov_tangents(&self, size: Vec2) -> Vec2 {
        let size = size * self.viewport[1];
        Vec2::new(size.x / size.y.max(1e-3), 1.0) * libm::tanf(self.fov.to_radians() / 2.0)
    }

    /// Half the width and height that are seen at a distance.
    pub fn extent(&self, size: Vec2, distance: f32) -> Vec2 {
        let tangents = self.half_fov_tangents(size);
        match self.orthographic_height {
            Some(height) => tangents / tangents.y * height / 2.0,
            None => tangents * distance,
        }
    }

    /// A pixel's place in the viewport, from -1 to 1 on each axis, with Y up.
    fn in_viewport(&self, pixel: Vec2, size: Vec2) -> Vec2 {
        ((pixel / size - self.viewport[0]) / self.viewport[1] * 2.0 - 1.0) * Vec2::new(1.0, -1.0)
    }

    pub fn shows_pixel(&self, pixel: Vec2, size: Vec2) -> bool {
        self.in_viewport(pixel, size).abs().max_element() <= 1.0
    }

    /// The origin and direction of the ray through a pixel.
    pub fn ray(&self, pixel: Vec2, size: Vec2) -> (Vec3, Vec3) {
        let point_at = |distance: f32| (self.in_viewport(pixel, size) * self.extent(size, distance)).extend(-distance);
        let start = point_at(0.0);
        let ahead = point_at(1.0);
        (self.position + self.rotation * start, self.rotation * (ahead - start).normalize_or(Vec3::NEG_Z))
    }

    /// The pixel that shows a point, and the point's distance ahead.
    pub fn project(&self, point: Vec3, size: Vec2) -> Vec3 {
        let local = self.rotation.inverse() * (point - self.position);
        let in_viewport = local.truncate() / self.extent(size, local.z.abs().max(1e-6));
        ((self.viewport[0] + (in_viewport * Vec2::new(1.0, -1.0) + 1.0) / 2.0 * self.viewport[1]) * size)
            .extend(-local.z)
    }

    /// The matrix from the world to clip space. Depth runs from 1 nearby to 0 far away, which suits floats best.
    pub(crate) fn clip_matrix(&self, size: Vec2) -> Mat4 {
        let focal = self.extent(size, 1.0).recip();
        let range = self.far - self.near;
        let (z, w) = match self.orthographic_height {
            Some(_) => (Vec4::Z / range, Vec4::new(0.0, 0.0, self.far / range, 1.0)),
            None => (Vec4::new(0.0, 0.0, self.near / range, -1.0), Vec4::Z * self.far * self.near / range),
        };
        Mat4::from_cols(Vec4::X * focal.x, Vec4::Y * focal.y, z, w)
            * Mat4::from_rotation_translation(self.rotation, self.position).inverse()
    }
}
