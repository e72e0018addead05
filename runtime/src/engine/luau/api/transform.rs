//! An entity's transform.

use super::call::{Call, Outcome, nothing};
use super::{Form, Section, field, function, vector_field, vector_method};
use crate::base::Result;
use crate::base::math::{euler_to_quat, quat_to_euler};
use crate::draw::Presentation;
use crate::engine::luau::Handle;
use crate::engine::luau::convert::vector;
use crate::world::{EntityKey, World};
use glam::Vec3;

pub(super) static TRANSFORM: Section = Section {
    name: "Transform",
    form: Form::Type,
    about: "Where an entity is. Units are metres and degrees. Setting the position of an entity with a body \
             teleports it.",
    members: &[
        field("entity", "Entity", "The entity that the transform belongs to.", |c| c.give(Handle::Entity(c.entity))),
        vector_field(
            "position",
            "The position in the parent's space.",
            |world, key| world.transform(key).position(),
            Some(set_position),
        ),
        vector_field(
            "rotation",
            "The rotation in the parent's space, applied as yaw (Y), then pitch (X), then roll (Z). It reads back \
             as it was written.",
            |world, key| world.transform(key).euler(),
            Some(set_rotation),
        ),
        vector_field(
            "scale",
            "The scale along the entity's own axes.",
            |world, key| world.transform(key).scale(),
            Some(|world, key, scale| Ok(world.set_scale(key, scale))),
        ),
        vector_field(
            "worldPosition",
            "The position in the world, which follows a change to an ancestor at once.",
            World::world_position,
            Some(World::set_world_position),
        ),
        vector_field(
            "worldRotation",
            "The rotation in the world, as angles like those of `rotation`.",
            |world, key| quat_to_euler(world.world_rotation(key)),
            Some(|world, key, degrees| Ok(world.set_world_rotation(key, euler_to_quat(degrees)))),
        ),
        field(
            "visualPosition",
            "vector",
            "Where the entity is drawn in the world, between two physics steps. A camera that follows a body should \
             use this.",
            |c| {
                let matrix = c.systems.as_drawn(&c.world(), &c.clock(), |drawn| drawn.matrix(c.entity));
                Ok(vector(matrix.translation.into()))
            },
        ),
        vector_field(
            "forward",
            "The direction of the entity's -Z axis in the world. Turn it with `lookAt`.",
            |world, key| world.world_direction(key, Vec3::NEG_Z),
            None,
        ),
        vector_field(
            "right",
            "The direction of the entity's X axis in the world.",
            |world, key| world.world_direction(key, Vec3::X),
            None,
        ),
        vector_field(
            "up",
            "The direction of the entity's Y axis in the world.",
            |world, key| world.world_direction(key, Vec3::Y),
            None,
        ),
        vector_method(
            "setPosition",
            "(position: vector | number, y: number?, z: number?) -> ()",
            "Sets `position`.",
            set_position,
        ),
        vector_method(
            "setRotation",
            "(degrees: vector | number, y: number?, z: number?) -> ()",
            "Sets `rotation`.",
            set_rotation,
        ),
        vector_method(
            "translate",
            "(offset: vector | number, y: number?, z: number?) -> ()",
            "Moves the entity along its own axes.",
            World::translate,
        ),
        vector_method(
            "rotate",
            "(degrees: vector | number, y: number?, z: number?) -> ()",
            "Turns the entity about its own axes.",
            |world, key, degrees| Ok(world.rotate(key, degrees)),
        ),
        function(
            "lookAt",
            "(target: vector | Entity | number, ...any) -> ()",
            "Points the entity's -Z axis at a position in the world, or at another entity. A second vector says \
             which way is up.",
            look_at,
        ),
    ],
};

fn set_position(world: &mut World, key: EntityKey, position: Vec3) -> Result {
    Ok(world.set_position(key, position))
}

fn set_rotation(world: &mut World, key: EntityKey, degrees: Vec3) -> Result {
    Ok(world.set_euler(key, degrees))
}

fn look_at(c: &Call) -> Outcome {
    let target = match Handle::of(c.peek()) {
        Some(_) => c.world().world_position(c.entity_argument()?),
        None => c.vector()?,
    };
    let up = c.maybe(Call::vector)?.unwrap_or(Vec3::Y);
    nothing(c.world.borrow_mut().look_at(c.entity, target, up))
}
