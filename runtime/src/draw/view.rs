use crate::base::math::pose_of;
use crate::components::{Camera, ComponentType, Projection};
use crate::world::{ComponentKey, World};
use glam::{Affine3A, Mat4, Quat, Vec2, Vec3, Vec4};

/// A point of view. It looks along -Z. Pixels and sizes are those of the whole window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub position: Vec3,
    pub rotation: Quat,
    /// Vertical, in degrees.
    pub fov: f32,
    /// The height in metres that an orthographic view shows.
    pub flat_height: Option<f32>,
    pub near: f32,
    pub far: f32,
    /// The top left corner and the size of its part of the window, from 0 to 1.
    pub viewport: [Vec2; 2],
}

impl View {
    pub const WHOLE: [Vec2; 2] = [Vec2::ZERO, Vec2::ONE];

    pub fn new(camera: &Camera, matrix: Affine3A) -> Self {
        let ((_, rotation, position), near, part) = (pose_of(matrix), camera.near as f32, &camera.viewport);
        let corner = Vec2::new(part.x as f32, part.y as f32);
        Self {
            position,
            rotation,
            fov: camera.fov as f32,
            flat_height: if let Projection::Orthographic { height } = camera.projection {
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
    pub fn spread(&self, size: Vec2) -> Vec2 {
        let size = size * self.viewport[1];
        Vec2::new(size.x / size.y.max(1e-3), 1.0) * (self.fov.to_radians() / 2.0).tan()
    }

    /// Half the width and height that are seen at a distance.
    pub fn extent(&self, size: Vec2, distance: f32) -> Vec2 {
        let spread = self.spread(size);
        self.flat_height.map_or(spread * distance, |height| spread / spread.y * height / 2.0)
    }

    /// From -1 to 1 across the viewport, with Y up.
    fn across(&self, pixel: Vec2, size: Vec2) -> Vec2 {
        ((pixel / size - self.viewport[0]) / self.viewport[1] * 2.0 - 1.0) * Vec2::new(1.0, -1.0)
    }

    pub fn shows_pixel(&self, pixel: Vec2, size: Vec2) -> bool {
        self.across(pixel, size).abs().max_element() <= 1.0
    }

    /// The origin and direction of the ray through a pixel.
    pub fn ray(&self, pixel: Vec2, size: Vec2) -> (Vec3, Vec3) {
        let [start, ahead] =
            [0.0, 1.0].map(|distance| (self.across(pixel, size) * self.extent(size, distance)).extend(-distance));
        (self.position + self.rotation * start, self.rotation * (ahead - start).normalize_or(Vec3::NEG_Z))
    }

    /// The pixel that shows a point, and the point's distance ahead.
    pub fn project(&self, point: Vec3, size: Vec2) -> Vec3 {
        let local = self.rotation.inverse() * (point - self.position);
        let across = local.truncate() / self.extent(size, local.z.abs().max(1e-6));
        ((self.viewport[0] + (across * Vec2::new(1.0, -1.0) + 1.0) / 2.0 * self.viewport[1]) * size).extend(-local.z)
    }

    /// From the world to clip space. Depth runs from 1 nearby to 0 far away, which suits floats best.
    pub(crate) fn clip_matrix(&self, size: Vec2) -> Mat4 {
        let (focal, range) = (self.extent(size, 1.0).recip(), self.far - self.near);
        let (z, w) = match self.flat_height {
            Some(_) => (Vec4::Z / range, Vec4::new(0.0, 0.0, self.far / range, 1.0)),
            None => (Vec4::new(0.0, 0.0, self.near / range, -1.0), Vec4::Z * self.far * self.near / range),
        };
        Mat4::from_cols(Vec4::X * focal.x, Vec4::Y * focal.y, z, w)
            * Mat4::from_rotation_translation(self.rotation, self.position).inverse()
    }
}
