//! Where an entity starts. Relative tracks are measured from there, so that one clip suits every copy of the entity.

use super::TransformField;
use crate::base::math::euler_to_quat;
use crate::world::{EntityKey, World};
use glam::{DVec4, Quat, Vec3};

#[derive(Clone, Copy, Debug, Default)]
pub struct Start {
    pub position: Vec3,
    rotation: Quat,
    angles: Vec3,
    scale: Vec3,
    /// -1 on each axis that is mirrored, and 1 on the others.
    mirror: Vec3,
}

impl Start {
    pub fn of(world: &World, entity: EntityKey) -> Self {
        let transform = world.transform(entity);
        let angles = transform.euler();
        let scale = transform.scale();
        Self { position: transform.position(), rotation: euler_to_quat(angles), angles, scale, mirror: scale.signum() }
    }

    /// A mirror reverses turns about the two axes that lie in it.
    fn turn_signs(&self) -> Vec3 {
        self.mirror * self.mirror.element_product()
    }

    /// The field's value for a relative key. A whole position moves along the entity's own axes, and one axis of it
    /// along the parent's.
    #[inline]
    pub fn absolute(&self, (field, axis): (TransformField, Option<usize>), key: DVec4) -> DVec4 {
        let key = spread(key, axis);
        let value = match field {
            TransformField::Position if axis.is_none() => self.position + self.rotation * (key * self.mirror),
            TransformField::Position => self.position + key,
            TransformField::Rotation => self.angles + key * self.turn_signs(),
            TransformField::Scale => self.scale * key,
        };
        pick(value, axis)
    }

    /// The relative key that gives a value.
    pub fn relative(&self, (field, axis): (TransformField, Option<usize>), value: DVec4) -> DVec4 {
        let value = spread(value, axis);
        let key = match field {
            TransformField::Position if axis.is_none() => {
                self.rotation.inverse() * (value - self.position) * self.mirror
            }
            TransformField::Position => value - self.position,
            TransformField::Rotation => (value - self.angles) * self.turn_signs(),
            TransformField::Scale => (value / self.scale).map(|ratio| if ratio.is_finite() { ratio } else { 1.0 }),
        };
        pick(key, axis)
    }
}

#[inline]
fn spread(numbers: DVec4, axis: Option<usize>) -> Vec3 {
    if axis.is_some() { Vec3::splat(numbers.x as f32) } else { numbers.truncate().as_vec3() }
}

/// The numbers of a vector, or of one of its axes.
#[inline]
pub(super) fn pick(vector: Vec3, axis: Option<usize>) -> DVec4 {
    axis.map_or(vector.extend(0.0).as_dvec4(), |axis| DVec4::ZERO.with_x(vector[axis].into()))
}
