use super::call::{Call, Outcome, done, nothing};
use super::{Form, Section, field, function};
use crate::script::Handle;
use crate::script::convert::vector;
use crate::world::{euler_to_quat, quat_to_euler};
use glam::Vec3;

pub(super) static TRANSFORM: Section = Section {
    name: "Transform",
    form: Form::Type,
    about: "Where an entity is. Units are metres and degrees. Setting a body's position is a teleport.",
    members: &[
        field("entity", "Entity", "The entity that it belongs to.", |c| c.give(Handle::Entity(c.key))),
        field("position", "vector", "In the parent's space.", |c| Ok(vector(c.world().transform(c.key).position())))
            .set(set_position),
        field(
            "rotation",
            "vector",
            "In the parent's space: yaw (Y), then pitch (X), then roll (Z). It reads back as it was written.",
            |c| Ok(vector(c.world().transform(c.key).euler())),
        )
        .set(set_rotation),
        field("scale", "vector", "Along its own axes.", |c| Ok(vector(c.world().transform(c.key).scale())))
            .set(|c| nothing(c.world.borrow_mut().set_scale(c.key, c.vector()?))),
        field("worldPosition", "vector", "Always up to date.", |c| Ok(vector(c.world().world_position(c.key))))
            .set(|c| done(c.world.borrow_mut().set_world_position(c.key, c.vector()?))),
        field("worldRotation", "vector", "As angles, like `rotation`.", |c| {
            Ok(vector(quat_to_euler(c.world().world_rotation(c.key))))
        })
        .set(|c| nothing(c.world.borrow_mut().set_world_rotation(c.key, euler_to_quat(c.vector()?)))),
        field(
            "visualPosition",
            "vector",
            "Where it is drawn, between two physics steps. A camera that follows a body should use this.",
            |c| Ok(vector(crate::render::Staging::matrix(&**c, c.key).translation.into())),
        ),
        field("forward", "vector", "Its -Z axis in the world. Turn it with `lookAt`.", |c| axis(c, Vec3::NEG_Z)),
        field("right", "vector", "Its X axis in the world.", |c| axis(c, Vec3::X)),
        field("up", "vector", "Its Y axis in the world.", |c| axis(c, Vec3::Y)),
        function(
            "setPosition",
            "(position: vector | number, y: number?, z: number?) -> ()",
            "Sets `position`.",
            set_position,
        ),
        function(
            "setRotation",
            "(degrees: vector | number, y: number?, z: number?) -> ()",
            "Sets `rotation`.",
            set_rotation,
        ),
        function(
            "translate",
            "(offset: vector | number, y: number?, z: number?) -> ()",
            "Moves along its own axes.",
            |c| done(c.world.borrow_mut().translate(c.key, c.vector()?)),
        ),
        function(
            "rotate",
            "(degrees: vector | number, y: number?, z: number?) -> ()",
            "Turns about its own axes.",
            |c| nothing(c.world.borrow_mut().rotate(c.key, c.vector()?)),
        ),
        function(
            "lookAt",
            "(target: vector | Entity | number, ...any) -> ()",
            "Points -Z at a place in the world. A second vector says which way is up.",
            look_at,
        ),
    ],
};

fn set_position(c: &Call) -> Outcome {
    nothing(c.world.borrow_mut().set_position(c.key, c.vector()?))
}

fn set_rotation(c: &Call) -> Outcome {
    nothing(c.world.borrow_mut().set_euler(c.key, c.vector()?))
}

fn axis(c: &Call, local: Vec3) -> Outcome {
    Ok(vector(c.world().world_rotation(c.key) * local))
}

fn look_at(c: &Call) -> Outcome {
    let target = match Handle::of(c.peek()) {
        Some(_) => c.world().world_position(c.entity()?),
        None => c.vector()?,
    };
    let up = c.maybe(Call::vector)?.unwrap_or(Vec3::Y);
    nothing(c.world.borrow_mut().look_at(c.key, target, up))
}
