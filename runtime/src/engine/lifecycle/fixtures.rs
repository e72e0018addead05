//! The lights and the cameras of a model's file, when a running game asks for them or gives them up.

use crate::components::{ComponentType, Model, ModelPart};
use crate::engine::Engine;
use crate::world::ComponentKey;

impl Engine {
    /// Follows a Model that is new, or has changed from `before`.
    pub(super) fn equip_model(&self, key: ComponentKey, before: Option<&Model>) {
        let world = self.world();
        let Some(model) = Model::of(&world[key].data).filter(|it| it.lights || it.cameras || before.is_some()) else {
            return;
        };
        let mut changes = Vec::new();
        for entity in world.subtree(world[key].entity) {
            for (_, part) in world.components_of::<ModelPart>(entity).filter(|(_, part)| part.source == model.source) {
                let file = self.assets.model(&part.source);
                for (id, data) in file.node(&part.node).iter().flat_map(|node| node.fixtures.changes(before, model)) {
                    let is_it = |&it: &ComponentKey| world[it].id.as_deref() == Some(id) && !world[it].destroyed;
                    changes.push((entity, id, data, world[entity].components().iter().copied().find(is_it)));
                }
            }
        }
        drop(world);
        for (entity, id, data, existing) in changes {
            match (data, existing) {
                (Some(data), None) => _ = self.world.borrow_mut().attach(entity, Some(id.into()), data, None),
                // Setting the field has checked that the scene may change.
                (None, Some(existing)) => _ = self.destroy_component(existing),
                _ => {}
            }
        }
    }
}
