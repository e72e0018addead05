//! What is in the same place as an entity, whether or not the two can meet.

use super::Physics;
use super::colliders::owners;
use crate::world::{EntityKey, World};
use rapier3d::prelude::QueryFilter;

impl Physics {
    /// The entities whose colliders overlap those of `receiver`, as of the last step. Layers and bodies do not count.
    /// It is `None` if no collider of `receiver` has been built.
    pub fn overlapping(&self, world: &World, receiver: EntityKey) -> Option<Vec<EntityKey>> {
        let built = world.subtree(receiver).filter_map(|key| self.shapes.get(&key)).flatten();
        let colliders = built.filter_map(|it| self.sim.colliders.get(it.handle));
        let mut own = colliders.filter(|collider| owners(collider).1 == receiver).peekable();
        own.peek()?;
        let mut entities = Vec::new();
        for collider in own {
            let found = self.sim.intersect_shape(*collider.position(), collider.shape(), QueryFilter::new());
            entities.extend(found.map(|(_, other)| owners(other).1));
        }
        entities.retain(|&key| key != receiver && !world.is_destroyed(key));
        entities.sort();
        entities.dedup();
        Some(entities)
    }
}
