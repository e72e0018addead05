//! The CharacterController component.

use super::call::{Call, Outcome};
use super::{Section, field, function};
use crate::engine::Subsystem;
use crate::engine::luau::Handle;
use crate::engine::luau::convert::vector;
use crate::schema::{EntityRef, Field, Kind, Value};
use crate::systems::physics::{MoveReport, MoveTime};
use crate::trace::Step;
use crate::world::{EntityKey, World};

pub(super) static CHARACTER: Section = Section::component(
    "CharacterController",
    &[
        function(
            "move",
            "(displacement: vector | number, y: number?, z: number?) -> vector",
            "Moves the character in the world's space, sliding along what it meets, and returns how far it went. It \
             applies no gravity, so add that to `displacement`.",
            move_character,
        ),
        field("isGrounded", "boolean", "Whether the last `move` ended on ground that is not too steep.", |c| {
            c.give(last_move(c).ground.is_some())
        }),
        field("groundNormal", "vector", "The normal of the ground that the last `move` ended on, or zero.", |c| {
            Ok(vector(last_move(c).ground_normal))
        }),
        field(
            "groundEntity",
            "Entity?",
            "The entity that the last `move` ended on, or nil. For a collider that belongs to a body, it is the \
             body's entity.",
            |c| c.give(ground_entity(&c.world(), &last_move(c)).map(Handle::Entity)),
        ),
        field(
            "velocity",
            "vector",
            "How fast the last `move` really went, in metres a second, leaving out the motion of a platform.",
            |c| Ok(vector(last_move(c).velocity)),
        ),
        field("hitWall", "boolean", "Whether the last `move` met a wall, or a slope that is too steep.", |c| {
            c.give(last_move(c).hit_wall)
        }),
        field("hitCeiling", "boolean", "Whether the last `move` met a ceiling.", |c| c.give(last_move(c).hit_ceiling)),
    ],
);

fn last_move(c: &Call) -> MoveReport {
    c.systems.physics.borrow().last_move(c.entity)
}

fn ground_entity(world: &World, report: &MoveReport) -> Option<EntityKey> {
    report.ground.filter(|&entity| !world.is_destroyed(entity))
}

fn move_character(c: &Call) -> Outcome {
    let displacement = c.vector()?;
    c.sync_physics();
    let clock = c.clock();
    let dt = if clock.step == Step::Physics { clock.physics_dt } else { clock.delta };
    let time = MoveTime { dt, frame: clock.delta };
    let mut physics = c.systems.physics.borrow_mut();
    let world = &mut c.world.borrow_mut();
    Ok(vector(c.timed(Subsystem::Physics, || physics.move_character(world, c.component, displacement, time))?))
}

/// What scripts can read of a character's last move, for the Inspector. Each `default` is the current value.
pub(crate) fn character_fields(world: &World, report: &MoveReport) -> Vec<Field> {
    let ground = ground_entity(world, report).map_or(Value::None, |entity| Value::Entity(EntityRef::Live(entity)));
    let values = [
        ("is_grounded", Kind::Bool, Value::Bool(report.ground.is_some())),
        ("ground_normal", Kind::Vector, Value::Vector(report.ground_normal)),
        ("ground_entity", Kind::Entity, ground),
        ("velocity", Kind::Vector, Value::Vector(report.velocity)),
        ("hit_wall", Kind::Bool, Value::Bool(report.hit_wall)),
        ("hit_ceiling", Kind::Bool, Value::Bool(report.hit_ceiling)),
    ];
    let members = CHARACTER.members.iter().filter(|member| member.is_read_only());
    let described = values.into_iter().zip(members);
    described
        .map(|((name, kind, value), member)| Field { tooltip: member.about.into(), ..Field::new(name, kind, value) })
        .collect()
}
