//! An entity's own fields.

use crate::schema::record;
use glam::Vec3;

record! {
    /// What every entity has.
    EntityProps {
        /// The name that the Hierarchy shows, and that scripts use in paths.
        name: String = "Entity".to_owned();
        /// An inactive entity and all that is under it take no part in the game.
        active: bool = true;
        /// Keeps this entity and all that is under it running while the scene is paused.
        runs_when_paused: bool = false;
        /// The groups that this entity is in. Scripts can find entities by group.
        groups: Vec<String> = Vec::new();
        /// The position in metres, in the parent's space.
        position: Vec3 = Vec3::ZERO;
        /// The rotation in degrees, applied as yaw (Y), then pitch (X), then roll (Z).
        rotation: Vec3 = Vec3::ZERO;
        /// Stretches the entity's meshes, colliders and children.
        scale: Vec3 = Vec3::ONE;
    }
}

impl EntityProps {
    /// Swings the entity half a circle about its parent's Y axis.
    pub fn turn_around(&mut self) {
        self.position = Vec3::new(-self.position.x, self.position.y, -self.position.z);
        self.rotation.y += if self.rotation.y > 0.0 { -180.0 } else { 180.0 };
    }
}
