//! Where a clip puts entities at one moment, worked out without changing the world.

use super::{Binding, Start, TransformField};
use crate::assets::clip::ClipFile;
use crate::base::math::euler_to_quat;
use crate::schema::Value;
use crate::world::{EntityKey, World};
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;

/// The position, the angles and the scale of each entity that is moved.
pub struct Transforms(pub FxHashMap<EntityKey, [Vec3; 3]>);

impl Transforms {
    /// Each of `tracks` is an index and its field. Those that are not of a transform are skipped.
    pub fn at<'a>(
        world: &World,
        file: &ClipFile,
        tracks: impl Iterator<Item = (usize, &'a Binding)>,
        time: f64,
        start: &Start,
    ) -> Self {
        use TransformField::{Position, Rotation, Scale};
        let mut moved: FxHashMap<EntityKey, [Vec3; 3]> = FxHashMap::default();
        for (track, binding) in tracks {
            let entity = binding.place.entity;
            let Some((field, axis)) = binding.place.in_transform() else { continue };
            let own =
                moved.entry(entity).or_insert_with(|| [Position, Rotation, Scale].map(|it| it.read(world, entity)));
            match (binding.sample(file, track, time, start, |_| None), axis) {
                (Some(Value::Vector(vector)), _) => own[field as usize] = vector,
                (Some(Value::Number(number)), Some(axis)) => own[field as usize][axis] = number as f32,
                _ => {}
            }
        }
        Self(moved)
    }

    /// The matrix from an entity's own space to its parent's.
    pub fn matrix(&self, world: &World, entity: EntityKey) -> Affine3A {
        match self.0.get(&entity) {
            Some(&[position, angles, scale]) => {
                Affine3A::from_scale_rotation_translation(scale, euler_to_quat(angles), position)
            }
            None => world.transform(entity).matrix(),
        }
    }
}
