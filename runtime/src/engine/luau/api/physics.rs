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
    about: "Queries see what was moved or spawned in this very frame. They pass over triggers unless asked.",
    members: &[
        function(
            "raycast",
            "(origin: vector, direction: vector, maxDistance: number?, options: QueryOptions?) -> RayHit?",
            "The nearest hit. A collider that holds the origin is passed over.",
            raycast,
        ),
        function(
            "overlapSphere",
            "(center: vector, radius: number, options: QueryOptions?) -> { Entity }",
            "The entities that touch the sphere, once each, in tree order.",
            |c| {
                let (center, radius, filter) = (c.vector()?, c.not_negative()?, filter(c)?);
                c.sync_physics();
                let found = c.physics.borrow_mut().overlap_sphere(&c.world(), center, radius as f32, &filter);
                c.give_entities(found)
            },
        ),
        field("gravity", "vector", "Metres a second, each second.", |c| Ok(vector(c.physics.borrow().gravity())))
            .set(|c| nothing(c.physics.borrow_mut().set_gravity(c.vector()?))),
    ],
};

pub(super) static RIGID_BODY: Section = Section {
    name: "RigidBody",
    form: Form::Type,
    about: "",
    members: &[
        function(
            "applyForce",
            "(newtons: vector | number, ...any) -> ()",
            "Pushes during the next physics step. A second vector is the point in the world to push at.",
            |c| push(c, Push::Force(c.vector()?, c.maybe(Call::vector)?)),
        ),
        function(
            "applyImpulse",
            "(impulse: vector | number, ...any) -> ()",
            "Changes the velocity now, by `impulse` over the mass. It too may take a point.",
            |c| push(c, Push::Impulse(c.vector()?, c.maybe(Call::vector)?)),
        ),
        function(
            "applyTorque",
            "(torque: vector | number, y: number?, z: number?) -> ()",
            "Twists during the next physics step, in newton metres.",
            |c| push(c, Push::Torque(c.vector()?)),
        ),
        function(
            "applyTorqueImpulse",
            "(impulse: vector | number, y: number?, z: number?) -> ()",
            "Changes the spin now.",
            |c| push(c, Push::Twist(c.vector()?)),
        ),
        field("isSleeping", "boolean", "Whether it has come to rest.", |c| {
            c.give(c.physics.borrow().is_sleeping(c.key))
        }),
    ],
};

pub(super) static CHARACTER: Section = Section {
    name: "CharacterController",
    form: Form::Type,
    about: "",
    members: &[
        function(
            "move",
            "(displacement: vector | number, y: number?, z: number?) -> vector",
            "Walks in the world's space, sliding along what it meets. Add gravity yourself. Returns how far it went.",
            |c| {
                let displacement = c.vector()?;
                c.sync_physics();
                Ok(vector(c.physics.borrow_mut().move_character(
                    &mut c.world.borrow_mut(),
                    c.component,
                    displacement,
                )?))
            },
        ),
        field("isGrounded", "boolean", "Whether the last `move` ended on ground that is not too steep.", |c| {
            c.give(c.physics.borrow().is_grounded(c.key))
        }),
    ],
};

pub(super) static CONTACT: Section = Section {
    name: "Contact",
    form: Form::Type,
    about: "What the collision callbacks receive. An exit gives the last one.",
    members: &[
        data("point", "vector", "In the world."),
        data("normal", "vector", "Points away from the other entity."),
        data("impulse", "number", "How hard they pressed in this step, in newton seconds."),
    ],
};

pub(super) static RAY_HIT: Section = Section {
    name: "RayHit",
    form: Form::Type,
    about: "What `Physics.raycast` finds.",
    members: &[
        data("entity", "Entity", "The body's entity for a solid, as in contacts."),
        data("collider", "any", "The Collider or CharacterController."),
        data("point", "vector", "In the world."),
        data("normal", "vector", "Of the surface."),
        data("distance", "number", "In metres."),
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
    done(c.physics.borrow_mut().push(&mut c.world.borrow_mut(), c.component, push))
}

/// One value or a list of them.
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
        ignore: several(&ignore, |entity| entity.entity())?.unwrap_or_default(),
        ..Filter::default()
    })
}

fn raycast(c: &Call) -> Outcome {
    let (origin, direction) = (c.vector()?, c.vector()?);
    let Some(direction) = direction.try_normalize() else {
        refuse!("a ray's direction cannot be zero; give the way that it points")
    };
    let length = if c.peek().is_table() { None } else { c.maybe(Call::not_negative)? };
    let filter = filter(c)?;
    c.sync_physics();
    let length = length.map_or(f32::MAX, |length| (length as f32).min(f32::MAX));
    let Some(hit) = c.physics.borrow_mut().raycast(&c.world(), origin, direction, length, &filter) else {
        return nothing(());
    };
    c.give(c.vm.lua.create_table_from([
        ("entity", Handle::Entity(hit.entity).value()),
        ("collider", Handle::Component(hit.collider).value()),
        ("point", vector(hit.point)),
        ("normal", vector(hit.normal)),
        ("distance", Value::Number(hit.distance.into())),
    ])?)
}
