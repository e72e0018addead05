//! What a Rust script receives.

use super::Context;
use crate::base::{Error, Result};
use crate::components::{ComponentType, Joint};
use crate::engine::luau::Handle;
use crate::engine::luau::convert::number_of;
use crate::engine::luau::convert::vector_of;
use crate::schema::{EntityRef, FieldType, Fields, lookup};
use crate::world::EntityKey;
use glam::Vec3;
use mlua::{Table, Value};

/// A handle to an entity. It may be kept; using it after the entity is gone is an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Entity(pub(super) EntityKey);

/// The `properties` that the scene gives a script. Each reader takes the value to use if there is none.
pub struct Properties(pub(super) Fields);

impl Properties {
    fn read<T: FieldType>(&self, name: &str, default: T) -> Result<T> {
        let Some(value) = lookup(&self.0, name) else { return Ok(default) };
        let value = T::kind().coerce(value.clone()).map_err(|error| Error::new(format!("`{name}` {error}")))?;
        Ok(T::from_value(value).unwrap_or(default))
    }

    /// A number, whole or not.
    pub fn number(&self, name: &str, default: f64) -> Result<f64> {
        self.read(name, default)
    }

    /// `true` or `false`.
    pub fn boolean(&self, name: &str, default: bool) -> Result<bool> {
        self.read(name, default)
    }

    /// Text in double quotes.
    pub fn string(&self, name: &str, default: &str) -> Result<String> {
        self.read(name, default.to_owned())
    }

    /// Three numbers in round brackets.
    pub fn vector(&self, name: &str, default: [f32; 3]) -> Result<[f32; 3]> {
        self.read(name, Vec3::from(default)).map(Vec3::into)
    }

    /// A reference such as `Entity(["k3v9x2mq7d"])`.
    pub fn entity(&self, name: &str) -> Result<Option<Entity>> {
        Ok(if let Some(EntityRef::Live(key)) = self.read(name, None)? { Some(Entity(key)) } else { None })
    }
}

/// Where two solids touch.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The point of contact, in the world.
    pub point: [f32; 3],
    /// The direction of the contact, which points away from the other entity.
    pub normal: [f32; 3],
    /// How hard the two solids pressed together in this step, in newton seconds.
    pub impulse: f32,
}

/// A joint that has broken.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BrokenJoint {
    /// The entity that it was connected to, or `None` if it held on to the world.
    pub connected: Option<Entity>,
    /// The most that it could bear, in newtons.
    pub break_force: f64,
}

/// What the pointer did.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PointerEvent {
    /// The mouse button, such as `Left`. There is none on entering and leaving.
    pub button: Option<String>,
    /// The pointer's position, in pixels from the view's top left corner.
    pub position: [f32; 2],
    /// The point in the world that the pointer is on.
    pub point: Option<[f32; 3]>,
    /// The entity of the collider under the pointer.
    pub target: Option<Entity>,
    /// The entity that is being dragged, or was dropped.
    pub dragged: Option<Entity>,
}

/// A press, a release or a movement.
#[derive(Clone, Debug)]
pub struct InputEvent {
    /// What happened: `key`, `button`, `gamepad`, `pointer` or `wheel`.
    pub kind: String,
    /// The key or the button as [`Context::is_down`] spells it, such as `KeyW` or `MouseLeft`.
    pub name: Option<String>,
    /// A physical key, such as `KeyW`.
    pub key: Option<String>,
    /// The mouse or gamepad button, such as `Left` or `GamepadSouth`.
    pub button: Option<String>,
    /// True for a press. False for a release, and for a movement.
    pub pressed: bool,
    /// Where the pointer is, in pixels.
    pub position: [f32; 2],
    /// How far the pointer moved or the wheel turned.
    pub delta: [f32; 2],
    table: Option<Table>,
}

impl InputEvent {
    /// Ends the event's delivery.
    pub fn consume(&self) {
        if let Some(table) = &self.table {
            // This fails only if a Luau script that had the event earlier has frozen it.
            _ = table.raw_set("consumed", true);
        }
    }
}

/// An argument of a Rust callback, which is read from the value that a Luau script would get.
pub(super) trait Argument {
    fn read(game: &Context, value: Value) -> Self;
}

fn get(table: &Value, name: &str) -> Value {
    table.as_table().and_then(|table| table.raw_get(name).ok()).unwrap_or_default()
}

fn text(table: &Value, name: &str) -> Option<String> {
    Some(get(table, name).as_string()?.to_string_lossy())
}

fn triple(table: &Value, name: &str) -> Vec3 {
    vector_of(&get(table, name)).unwrap_or_default()
}

impl Argument for f64 {
    fn read(_: &Context, value: Value) -> Self {
        number_of(&value).unwrap_or_default()
    }
}

impl Argument for Entity {
    fn read(game: &Context, value: Value) -> Self {
        Self(match Handle::of(&value) {
            Some(Handle::Entity(key)) => key,
            Some(Handle::Component(camera)) if let Some(camera) = game.engine.world().component(camera) => {
                camera.entity
            }
            _ => EntityKey::default(),
        })
    }
}

impl Argument for Contact {
    fn read(game: &Context, value: Value) -> Self {
        let impulse = f64::read(game, get(&value, "impulse")) as f32;
        Self { point: triple(&value, "point").into(), normal: triple(&value, "normal").into(), impulse }
    }
}

impl Argument for BrokenJoint {
    fn read(game: &Context, value: Value) -> Self {
        let world = game.engine.world();
        let joint = match Handle::of(&value) {
            Some(Handle::Component(key)) => world.component(key).and_then(|it| Joint::of(&it.data)),
            _ => None,
        };
        let connected = match joint.and_then(|it| it.connected.as_ref()) {
            Some(&EntityRef::Live(key)) => Some(Entity(key)),
            _ => None,
        };
        Self { connected, break_force: joint.map_or(0.0, |it| it.break_force) }
    }
}

impl Argument for PointerEvent {
    fn read(game: &Context, value: Value) -> Self {
        let entity = |name| match get(&value, name) {
            Value::Nil => None,
            handle => Some(Entity::read(game, handle)),
        };
        Self {
            button: text(&value, "button"),
            position: triple(&value, "position").truncate().into(),
            point: vector_of(&get(&value, "point")).map(Vec3::into),
            target: entity("target"),
            dragged: entity("dragged"),
        }
    }
}

impl Argument for InputEvent {
    fn read(_: &Context, value: Value) -> Self {
        Self {
            kind: text(&value, "kind").unwrap_or_default(),
            name: text(&value, "name"),
            key: text(&value, "key"),
            button: text(&value, "button"),
            pressed: get(&value, "pressed").as_boolean().unwrap_or(false),
            position: triple(&value, "position").truncate().into(),
            delta: triple(&value, "delta").truncate().into(),
            table: value.as_table().cloned(),
        }
    }
}
