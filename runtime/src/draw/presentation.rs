//! How a world is shown, where that differs from what the world itself holds.

use crate::systems::particles::{Emission, Emitters};
use crate::systems::physics::Physics;
use crate::world::{ComponentKey, EntityKey, World};
use glam::Affine3A;

/// Says where entities are drawn, and supplies what is drawn but is not in the world.
pub trait Presentation {
    fn matrix(&self, key: EntityKey) -> Affine3A;

    fn shows(&self, _: EntityKey) -> bool {
        true
    }

    /// Whether an entity may be drawn differently from frame to frame, even though the world has not changed.
    fn is_dynamic(&self, _: EntityKey) -> bool {
        false
    }

    /// The particles of a Particles component.
    fn emission(&self, _: ComponentKey) -> Option<&Emission> {
        None
    }

    /// Morph weights to use in place of the entity's own.
    fn weights(&self, _: EntityKey) -> Option<Vec<f32>> {
        None
    }
}

/// A world as it is, with no particles.
impl Presentation for World {
    fn matrix(&self, key: EntityKey) -> Affine3A {
        self.matrix(key)
    }
}

/// A world as it is, with its particles.
pub struct WithParticles<'a> {
    pub world: &'a World,
    pub emitters: &'a Emitters,
}

impl Presentation for WithParticles<'_> {
    fn matrix(&self, key: EntityKey) -> Affine3A {
        self.world.matrix(key)
    }

    fn emission(&self, key: ComponentKey) -> Option<&Emission> {
        self.emitters.emission(key)
    }
}

/// A running game, with each body placed between its last two physics steps.
pub struct Interpolated<'a> {
    pub world: &'a World,
    pub emitters: &'a Emitters,
    pub physics: &'a Physics,
    /// How far the frame is from the last physics step to the next, from 0 to 1.
    pub alpha: f32,
}

impl Presentation for Interpolated<'_> {
    fn matrix(&self, key: EntityKey) -> Affine3A {
        match self.physics.interpolation(self.world, key, self.alpha) {
            Some(shift) => shift * self.world.matrix(key),
            None => self.world.matrix(key),
        }
    }

    fn is_dynamic(&self, key: EntityKey) -> bool {
        self.physics.interpolation(self.world, key, 0.0).is_some()
    }

    fn emission(&self, key: ComponentKey) -> Option<&Emission> {
        self.emitters.emission(key)
    }
}
