//! Set-ups that cannot work, found without simulating them.

use super::body_of;
use crate::base::{Code, Error};
use crate::components::{
    BodyKind, CharacterController, Collider, Component, Joint, JointKind, JointLimits, Motor, RigidBody, Shape,
};
use crate::schema::EntityRef;
use crate::world::{ComponentKey, World};

/// Why a joint has no body to hold, if it has none.
pub(super) fn no_body(world: &World, key: ComponentKey) -> Option<Error> {
    let components = world.lineage(world[key].entity).flat_map(|it| world[it].components()).map(|&it| &world[it]);
    let is_body = |data: &Component| matches!(data, Component::RigidBody(_) | Component::CharacterController(_));
    let bodies: Vec<_> = components.filter(|it| !it.destroyed && is_body(&it.data)).collect();
    let Some(nearest) = bodies.first() else {
        let message = "this Joint has no body to hold; add a RigidBody to its entity";
        return Some(Error::coded(Code::MissingComponent, message));
    };
    if !world[key].data.is_enabled() || bodies.iter().any(|it| it.data.is_enabled()) {
        return None;
    }
    let message = format!(
        "this Joint holds nothing while the {} of `{}` is disabled; enable that, or disable the Joint too",
        nearest.data.kind(),
        world[nearest.entity].name
    );
    Some(Error::coded(Code::InvalidPhysics, message))
}

/// Why a joint's limits or its motor will not do what they say.
pub(super) fn joint_fault(joint: &Joint) -> Option<Error> {
    let has_axis = matches!(joint.kind, JointKind::Hinge { .. } | JointKind::Slider { .. });
    let message = match joint.limits {
        JointLimits::Range { .. } if !has_axis => {
            "Only a Hinge or a Slider has limits; change the kind, or make them Free."
        }
        _ if !has_axis && joint.motor != Motor::Off => {
            "Only a Hinge or a Slider has a motor; change the kind, or turn it Off."
        }
        JointLimits::Range { min, max } if min > max => "This Joint's `min` limit is above its `max`; swap them.",
        JointLimits::Range { .. } if joint.range().is_none() => {
            "A Hinge's limits hold only if they are less than 360 degrees apart; narrow them, or make them Free."
        }
        _ => return None,
    };
    Some(Error::coded(Code::InvalidPhysics, message))
}

/// Why a body, a collider or a joint will not do what its designer meant.
pub fn fault_of(world: &World, key: ComponentKey) -> Option<Error> {
    let entity = world[key].entity;
    let is_dynamic = |body| world.components_of::<RigidBody>(body).any(|(_, it)| it.kind == BodyKind::Dynamic);
    let message = match &world[key].data {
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
            if world.mesh_source(entity).is_some_and(|mesh| !mesh.is_solid())
                && body_of(world, entity).is_some_and(is_dynamic) =>
        {
            "A Mesh collider is hollow, so a dynamic body with one sinks into things; use Convex."
        }
        Component::Joint(joint)
            if joint.connected == Some(EntityRef::Live(entity))
                || joint.connected == Some(EntityRef::Address(world[entity].id.clone())) =>
        {
            "This Joint connects an entity to itself; pick another, or none."
        }
        Component::Joint(joint) => return no_body(world, key).or_else(|| joint_fault(joint)),
        _ => return None,
    };
    Some(Error::coded(Code::InvalidPhysics, message))
}
