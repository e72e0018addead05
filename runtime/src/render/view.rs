use crate::components::{Camera, ComponentType};
use crate::world::{ComponentKey, World, pose_of};
use glam::{Affine3A, Mat4, Quat, Vec2, Vec3, Vec4};

/// A point of view. It looks along -Z.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    pub position: Vec3,
    pub rotation: Quat,
    /// Vertical, in degrees.
    pub fov: f32,
    pub near: f32,
    pub far: f32,
}

impl View {
    pub fn new(camera: &Camera, matrix: Affine3A) -> Self {
        let ((_, rotation, position), near) = (pose_of(matrix), camera.near as f32);
        Self { position, rotation, fov: camera.fov as f32, near, far: (camera.far as f32).max(near * 1.001) }
    }

    pub fn of_camera(world: &World, key: ComponentKey) -> Option<Self> {
        let component = world.component(key)?;
        Some(Self::new(Camera::of(&component.data)?, world.matrix(component.entity)))
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// Half the width and height that are seen one metre ahead.
    pub fn spread(&self, size: Vec2) -> Vec2 {
        Vec2::new(size.x / size.y.max(1.0), 1.0) * (self.fov.to_radians() / 2.0).tan()
    }

    /// The origin and direction of the ray through a pixel.
    pub fn ray(&self, pixel: Vec2, size: Vec2) -> (Vec3, Vec3) {
        let across = (pixel / size * 2.0 - 1.0) * Vec2::new(1.0, -1.0) * self.spread(size);
        (self.position, self.rotation * across.extend(-1.0).normalize_or(Vec3::NEG_Z))
    }

    /// The pixel that shows a point, and the point's distance ahead.
    pub fn project(&self, point: Vec3, size: Vec2) -> Vec3 {
        let local = self.rotation.inverse() * (point - self.position);
        let across = local.truncate() / local.z.abs().max(1e-6) / self.spread(size);
        ((across * Vec2::new(1.0, -1.0) + 1.0) / 2.0 * size).extend(-local.z)
    }

    /// From the world to clip space. Depth runs from 1 nearby to 0 far away, which suits floats best.
    pub(super) fn clip_matrix(&self, size: Vec2) -> Mat4 {
        let (focal, depth) = (self.spread(size).recip(), self.near / (self.far - self.near));
        let projection = Mat4::from_cols(
            Vec4::X * focal.x,
            Vec4::Y * focal.y,
            Vec4::new(0.0, 0.0, depth, -1.0),
            Vec4::Z * self.far * depth,
        );
        projection * Mat4::from_rotation_translation(self.rotation, self.position).inverse()
    }
}
