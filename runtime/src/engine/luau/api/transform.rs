//! An entity's transform.

use super::call::{Call, Outcome, nothing};
use super::{Form, Section, field, function, vector_field, vector_method};
use crate::base::math::{euler_to_quat, quat_to_euler, short_of};
use crate::base::{Result, refuse};
use crate::draw::Presentation;
use crate::engine::luau::Handle;
use crate::engine::luau::convert::vector;
use crate::world::{EntityKey, World};
use glam::{Mat3, Quat, Vec3};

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
        function(
            "rotateTowards",
            "(target: vector | Entity, maxDegrees: number, up: vector?) -> boolean",
            "Turns as `lookAt` would, but by at most `maxDegrees`. Returns whether the entity then faces the target.",
            rotate_towards,
        ),
        function(
            "rotateAround",
            "(point: vector, axis: vector, degrees: number) -> ()",
            "Moves and turns the entity about an axis through a point, both in the world.",
            rotate_around,
        ),
        function(
            "transformPoint",
            "(point: vector | number, y: number?, z: number?) -> vector",
            "Where a point in the entity's own space is in the world.",
            |c| Ok(vector(c.world().matrix(c.entity).transform_point3(c.vector()?))),
        ),
        function(
            "inverseTransformPoint",
            "(point: vector | number, y: number?, z: number?) -> vector",
            "Where a point in the world is in the entity's own space.",
            |c| {
                let point = c.world().matrix(c.entity).inverse().transform_point3(c.vector()?);
                if !point.is_finite() {
                    refuse!("this entity or an ancestor has a scale of 0, so it has no space of its own; scale it up");
                }
                Ok(vector(point))
            },
        ),
        function(
            "transformDirection",
            "(direction: vector | number, y: number?, z: number?) -> vector",
            "A direction along the entity's own axes, as a direction in the world. Its length stays as it is.",
            |c| Ok(vector(axes(&c.world(), c.entity) * c.vector()?)),
        ),
        function(
            "inverseTransformDirection",
            "(direction: vector | number, y: number?, z: number?) -> vector",
            "A direction in the world, as a direction along the entity's own axes. Its length stays as it is.",
            |c| Ok(vector(axes(&c.world(), c.entity).transpose() * c.vector()?)),
        ),
    ],
};

fn set_position(world: &mut World, key: EntityKey, position: Vec3) -> Result {
    Ok(world.set_position(key, position))
}

fn set_rotation(world: &mut World, key: EntityKey, degrees: Vec3) -> Result {
    Ok(world.set_euler(key, degrees))
}

/// A position, or an entity's position in the world.
fn target(c: &Call) -> Outcome<Vec3> {
    match Handle::of(c.peek()) {
        Some(_) => Ok(c.world().world_position(c.entity_argument()?)),
        None => c.vector(),
    }
}

fn look_at(c: &Call) -> Outcome {
    let target = target(c)?;
    let up = c.maybe(Call::vector)?.unwrap_or(Vec3::Y);
    nothing(c.world.borrow_mut().look_at(c.entity, target, up))
}

fn rotate_towards(c: &Call) -> Outcome {
    let target = target(c)?;
    let max_degrees = c.not_negative()? as f32;
    let up = c.maybe(Call::vector)?.unwrap_or(Vec3::Y);
    let mut world = c.world.borrow_mut();
    let before = world.world_rotation(c.entity);
    world.look_at(c.entity, target, up);
    let part_way = short_of(before, world.world_rotation(c.entity), max_degrees);
    if let Some(rotation) = part_way {
        world.set_world_rotation(c.entity, rotation);
    }
    c.give(part_way.is_none())
}

fn rotate_around(c: &Call) -> Outcome {
    let point = c.vector()?;
    let Some(axis) = c.vector()?.try_normalize() else {
        refuse!("`rotateAround` needs an axis that has a length, such as vector.create(0, 1, 0)");
    };
    let turn = Quat::from_axis_angle(axis, (c.number()? as f32).to_radians());
    let mut world = c.world.borrow_mut();
    let position = point + turn * (world.world_position(c.entity) - point);
    let rotation = (turn * world.world_rotation(c.entity)).normalize();
    world.set_world_position(c.entity, position)?;
    nothing(world.set_world_rotation(c.entity, rotation))
}

/// The entity's axes in the world, each of length 1. An axis that a negative scale has mirrored points the other way.
fn axes(world: &World, key: EntityKey) -> Mat3 {
    let turned = Mat3::from_quat(world.world_rotation(key));
    let drawn = Mat3::from(world.matrix(key).matrix3);
    let axis =
        |index| if turned.col(index).dot(drawn.col(index)) < 0.0 { -turned.col(index) } else { turned.col(index) };
    Mat3::from_cols(axis(0), axis(1), axis(2))
}
