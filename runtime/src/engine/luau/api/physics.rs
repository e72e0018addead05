//! The RigidBody component, and contacts.

use super::call::{Call, Outcome, done};
use super::{Form, Section, data, field, function};
use crate::engine::luau::convert::vector;
use crate::systems::physics::{Contact, Push};
use mlua::{IntoLua, Lua, Value};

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
