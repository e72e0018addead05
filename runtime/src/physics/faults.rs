//! Set-ups that cannot work, found without simulating them.

use super::body_of;
use crate::art::Art;
use crate::components::{BodyKind, CharacterController, Collider, Component, RigidBody, Shape};
use crate::schema::EntityRef;
use crate::world::{ComponentKey, World};

/// For a component that physics itself would accept in silence.
pub fn fault_of(world: &World, key: ComponentKey) -> Option<&'static str> {
    let entity = world[key].entity;
    let is_dynamic = |body| world.components_of::<RigidBody>(body).any(|(_, it)| it.kind == BodyKind::Dynamic);
    Some(match &world[key].data {
        Component::RigidBody(_) if world.components_of::<CharacterController>(entity).next().is_some() => {
            "A RigidBody and a CharacterController cannot both move one entity; remove one."
        }
        Component::RigidBody(_) if world.components_of::<RigidBody>(entity).next().is_some_and(|it| it.0 != key) => {
            "An entity has one body, so this second RigidBody does nothing; remove it."
        }
        Component::RigidBody(_)
            if world.subtree(entity).all(|it| world.components_of::<Collider>(it).next().is_none()) =>
        {
            "This body has no Collider on it or under it, so it touches nothing; add one."
        }
        Component::Collider(Collider { shape: Shape::Mesh, trigger: false, .. })
            if Art::form_of(world, entity).is_some() && body_of(world, entity).is_some_and(is_dynamic) =>
        {
            "A Mesh collider is hollow, so a dynamic body with one sinks into things; use Convex."
        }
        Component::Joint(joint)
            if joint.connected == Some(EntityRef::Live(entity))
                || joint.connected == Some(EntityRef::Address(world[entity].id.clone())) =>
        {
            "This Joint connects an entity to itself; pick another, or none."
        }
        _ => return None,
    })
}
