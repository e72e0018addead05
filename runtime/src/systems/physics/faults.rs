//! Set-ups that cannot work, found without simulating them.

use super::body_of;
use super::colliders::{build_shape, scaled_mesh, shape_scale};
use crate::assets::{Assets, MeshSource};
use crate::base::{Code, Error, Result};
use crate::components::{BodyKind, CharacterController, Collider, Component, RigidBody, Shape};
use crate::schema::EntityRef;
use crate::world::{ComponentKey, World};
use glam::Vec3;
use std::collections::VecDeque;

pub(super) fn no_body() -> Error {
    Error::coded(Code::MissingComponent, "this Joint has no body to hold; add a RigidBody to its entity")
}

/// Why a body, a collider or a joint will not do what its designer meant.
pub fn fault_of(world: &World, key: ComponentKey) -> Option<Error> {
    let entity = world[key].entity;
    let is_dynamic = |body| world.components_of::<RigidBody>(body).any(|(_, it)| it.kind == BodyKind::Dynamic);
    let has_body = |key| {
        world.components_of::<RigidBody>(key).next().is_some()
            || world.components_of::<CharacterController>(key).next().is_some()
    };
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
            if world.mesh_source(entity).is_some() && body_of(world, entity).is_some_and(is_dynamic) =>
        {
            "A Mesh collider is hollow, so a dynamic body with one sinks into things; use Convex."
        }
        Component::Joint(joint)
            if joint.connected == Some(EntityRef::Live(entity))
                || joint.connected == Some(EntityRef::Address(world[entity].id.clone())) =>
        {
            "This Joint connects an entity to itself; pick another, or none."
        }
        Component::Joint(_) if !world.lineage(entity).any(has_body) => return Some(no_body()),
        _ => return None,
    };
    Some(Error::coded(Code::InvalidPhysics, message))
}

/// All that a collider's shape is built from: its fields, its mesh and its scale.
type ShapeInputs = (Shape, Option<MeshSource>, Vec3);

/// Tells whether colliders' shapes can be built.
#[derive(Default)]
pub struct ShapeChecker {
    /// The last few shapes that were checked. A level repeats a few, and building a hull is slow.
    recent: VecDeque<(ShapeInputs, Result)>,
}

impl ShapeChecker {
    const CAPACITY: usize = 256;

    pub fn check(&mut self, world: &World, assets: &Assets, key: ComponentKey) -> Result {
        let entity = world[key].entity;
        let shape = match &world[key].data {
            Component::Collider(collider) => collider.shape,
            Component::CharacterController(character) => character.collider().shape,
            _ => return Ok(()),
        };
        if matches!(shape, Shape::Box { .. }) || !world.matrix(entity).is_finite() {
            return Ok(());
        }
        let mesh = world.mesh_source(entity);
        let scale = shape_scale(world, entity);
        let inputs = (shape, mesh, scale);
        if let Some((_, result)) = self.recent.iter().find(|(other, _)| *other == inputs) {
            return result.clone();
        }
        let result = match (shape, &inputs.1) {
            // Any usable triangles make a mesh, so its tree of boxes need not be built.
            (Shape::Mesh, Some(mesh)) => scaled_mesh(assets, mesh, scale).map(drop),
            (_, mesh) => build_shape(assets, shape, mesh.as_ref(), scale).map(drop),
        };
        self.recent.truncate(Self::CAPACITY);
        self.recent.push_front((inputs, result.clone()));
        result
    }
}
