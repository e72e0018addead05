//! Physics queries, the RigidBody component, and contacts.

use super::call::{Call, Outcome, done, nothing};
use super::{Form, Section, data, field, function};
use crate::base::refuse;
use crate::engine::luau::Handle;
use crate::engine::luau::convert::vector;
use crate::systems::physics::{Contact, Filter, Push};
use mlua::{IntoLua, Lua, Value};

pub(super) static PHYSICS: Section = Section {
    name: "Physics",
    form: Form::Library,
    about: "Queries and gravity. A query sees what was moved or spawned earlier in the same frame, and skips \
             triggers unless its options ask for them.",
    members: &[
        function(
            "raycast",
            "(origin: vector, direction: vector, maxDistance: number?, options: QueryOptions?) -> RayHit?",
            "The nearest hit along a ray, or nil. A collider that contains the origin is skipped.",
            raycast,
        ),
        function(
            "overlapSphere",
            "(center: vector, radius: number, options: QueryOptions?) -> { Entity }",
            "The entities that touch a sphere, once each, in tree order.",
            |c| {
                let center = c.vector()?;
                let radius = c.not_negative()?;
                let filter = filter(c)?;
                c.sync_physics();
                let found = c.systems.physics.borrow_mut().overlap_sphere(&c.world(), center, radius as f32, &filter);
                c.give_entities(found)
            },
        ),
        field("gravity", "vector", "The acceleration of gravity, in metres a second squared.", |c| {
            Ok(vector(c.systems.physics.borrow().gravity()))
        })
        .set(|c| nothing(c.systems.physics.borrow_mut().set_gravity(c.vector()?))),
    ],
};

pub(super) static RIGID_BODY: Section = Section::component(
    "RigidBody",
    &[
        function(
            "applyForce",
            "(newtons: vector | number, ...any) -> ()",
            "Pushes the body during the next physics step. A second vector is the point in the world to push at.",
            |c| push(c, Push::Force(c.vector()?, c.maybe(Call::vector)?)),
        ),
        function(
            "applyImpulse",
            "(impulse: vector | number, ...any) -> ()",
            "Changes the body's velocity at once, by `impulse` divided by its mass. A second vector is the point in \
             the world to push at.",
            |c| push(c, Push::Impulse(c.vector()?, c.maybe(Call::vector)?)),
        ),
        function(
            "applyTorque",
            "(torque: vector | number, y: number?, z: number?) -> ()",
            "Twists the body during the next physics step, in newton metres.",
            |c| push(c, Push::Torque(c.vector()?)),
        ),
        function(
            "applyTorqueImpulse",
            "(impulse: vector | number, y: number?, z: number?) -> ()",
            "Changes the body's angular velocity at once.",
            |c| push(c, Push::TorqueImpulse(c.vector()?)),
        ),
        field("isSleeping", "boolean", "Whether the body has come to rest.", |c| {
            c.give(c.systems.physics.borrow().is_sleeping(c.entity))
        }),
    ],
);

pub(super) static CONTACT: Section = Section {
    name: "Contact",
    form: Form::Type,
    about: "Where two solids touch, as the collision callbacks receive it. `onCollisionExit` receives the last \
             contact that there was.",
    members: &[
        data("point", "vector", "The point of contact, in the world."),
        data("normal", "vector", "The direction of the contact, which points away from the other entity."),
        data("impulse", "number", "How hard the two solids pressed together in this step, in newton seconds."),
    ],
};

pub(super) static RAY_HIT: Section = Section {
    name: "RayHit",
    form: Form::Type,
    about: "What `Physics.raycast` finds.",
    members: &[
        data(
            "entity",
            "Entity",
            "The entity that was hit. For a solid collider that belongs to a body, it is the body's entity.",
        ),
        data("collider", "any", "The Collider or the CharacterController that was hit."),
        data("point", "vector", "The point that was hit, in the world."),
        data("normal", "vector", "The normal of the surface at that point."),
        data("distance", "number", "The distance from the ray's origin to that point, in metres."),
    ],
};

impl IntoLua for Contact {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        let entries = [
            ("point", vector(self.point)),
            ("normal", vector(self.normal)),
            ("impulse", Value::Number(self.impulse.into())),
        ];
        lua.create_table_from(entries).map(Value::Table)
    }
}

fn push(c: &Call, push: Push) -> Outcome {
    c.sync_physics();
    done(c.systems.physics.borrow_mut().push(&mut c.world.borrow_mut(), c.component, push))
}

/// An argument that may be one value, a list of them, or left out.
fn several<T>(c: &Call, read: impl Fn(&Call) -> Outcome<T>) -> Outcome<Option<Vec<T>>> {
    c.maybe(|c| match c.peek() {
        Value::Table(list) => list
            .sequence_values()
            .flatten()
            .map(|item: Value| read(&Call::new(c, c.name, [item].into_iter().collect())))
            .collect(),
        _ => Ok(vec![read(c)?]),
    })
}

fn filter(c: &Call) -> Outcome<Filter> {
    let [layers, triggers, ignore] = c.options(["layers", "triggers", "ignore"])?;
    let layers = several(&layers, |layer| Ok(c.project.settings.physics.layer_bit(&layer.text()?)?))?;
    Ok(Filter {
        layers: layers.map(|bits| bits.into_iter().fold(0, |all, bit| all | bit)),
        triggers: triggers.maybe(Call::flag)?.unwrap_or(false),
        ignore: several(&ignore, |entity| entity.entity_argument())?.unwrap_or_default(),
        ..Filter::default()
    })
}

fn raycast(c: &Call) -> Outcome {
    let origin = c.vector()?;
    let Some(direction) = c.vector()?.try_normalize() else {
        refuse!("a ray's direction cannot be zero; give the way that it points")
    };
    let length = if c.peek().is_table() { None } else { c.maybe(Call::not_negative)? };
    let filter = filter(c)?;
    c.sync_physics();
    let length = length.map_or(f32::MAX, |length| (length as f32).min(f32::MAX));
    let Some(hit) = c.systems.physics.borrow_mut().raycast(&c.world(), origin, direction, length, &filter) else {
        return nothing(());
    };
    c.give(c.vm().lua.create_table_from([
        ("entity", Handle::Entity(hit.entity).value()),
        ("collider", Handle::Component(hit.collider).value()),
        ("point", vector(hit.point)),
        ("normal", vector(hit.normal)),
        ("distance", Value::Number(hit.distance.into())),
    ])?)
}
