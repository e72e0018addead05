//! The values that pass between Rust scripts and the game.

use super::{Component, Context, Entity, Signal, luau_error};
use crate::base::{Result, refuse};
use crate::engine::luau::convert::{is_list, named_entries, number_of, to_lua, vector, vector_of};
use crate::engine::luau::{Handle, value_of};
use crate::schema::{self, Kind};
use mlua::{IntoLua, MultiValue, Table, Value as LuaValue};
use std::collections::BTreeMap;

/// Deeper than this, a table most likely holds itself.
const MAX_DEPTH: usize = 16;

/// The value of a field, or an argument of a method or a signal, in the form that Luau gives it.
///
/// `into` makes one from a `bool`, a number, a string, three numbers, an entity, a component or an `Option` of those.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// No value. A Luau function, which Rust cannot hold, also reads as this.
    #[default]
    Nil,
    /// `true` or `false`.
    Boolean(bool),
    /// A number, whole or not.
    Number(f64),
    /// Text, a file's path, or the name of a choice such as `Dynamic`.
    String(String),
    /// A position, a direction, a size or a rotation.
    Vector([f32; 3]),
    /// Red, green, blue and alpha in sRGB, each from 0 to 1.
    Color([f32; 4]),
    /// An entity.
    Entity(Entity),
    /// A built-in component, or a script.
    Component(Component),
    /// A signal.
    Signal(Signal),
    /// A copy of a list.
    List(Vec<Value>),
    /// A copy of a table of named values.
    Table(BTreeMap<String, Value>),
}

macro_rules! conversions {
    ($($reader:ident -> $type:ty: $variant:ident, $wanted:literal;)+) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value)
            }
        }

        impl Value {
            #[doc = concat!("The value, or an error if it is not ", $wanted, ".")]
            pub fn $reader(&self) -> Result<$type> {
                match self {
                    Self::$variant(value) => Ok(Clone::clone(value)),
                    other => refuse!(InvalidValue: "{other:?} is not {}", $wanted),
                }
            }
        }
    )+};
}

conversions! {
    boolean -> bool: Boolean, "true or false";
    number -> f64: Number, "a number";
    string -> String: String, "a string";
    vector -> [f32; 3]: Vector, "a vector";
    color -> [f32; 4]: Color, "a colour";
    entity -> Entity: Entity, "an entity";
    component -> Component: Component, "a component";
    signal -> Signal: Signal, "a signal";
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::String(text.to_owned())
    }
}

impl From<f32> for Value {
    fn from(number: f32) -> Self {
        Self::Number(number.into())
    }
}

impl From<i32> for Value {
    fn from(number: i32) -> Self {
        Self::Number(number.into())
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Nil, T::into)
    }
}

impl Context<'_> {
    pub(super) fn to_luau(&self, value: &Value) -> Result<LuaValue> {
        let vm = &self.engine.scripts.vm;
        let converted = match value {
            Value::Nil => Ok(LuaValue::Nil),
            Value::Boolean(flag) => flag.into_lua(&vm.lua),
            Value::Number(number) => number.into_lua(&vm.lua),
            Value::String(text) => text.as_str().into_lua(&vm.lua),
            &Value::Vector(axes) => Ok(vector(axes.into())),
            &Value::Color(channels) => to_lua(vm, &Kind::Color, &schema::Value::Color(schema::Color(channels))),
            Value::Entity(entity) => Ok(Handle::Entity(entity.0).value()),
            Value::Component(component) => Ok(value_of(self.engine, component.0)),
            Value::Signal(signal) => Ok(LuaValue::Table(signal.0.clone())),
            Value::List(items) => self.all_to_luau(items)?.into_vec().into_lua(&vm.lua),
            Value::Table(entries) => {
                let entries = entries.iter().map(|(name, value)| Ok((name.as_str(), self.to_luau(value)?)));
                vm.lua.create_table_from(entries.collect::<Result<Vec<_>>>()?).map(LuaValue::Table)
            }
        };
        converted.map_err(luau_error)
    }

    pub(super) fn all_to_luau(&self, values: &[Value]) -> Result<MultiValue> {
        values.iter().map(|value| self.to_luau(value)).collect()
    }

    pub(super) fn to_rust(&self, value: &LuaValue) -> Result<Value> {
        self.nested_to_rust(value, &mut Vec::new())
    }

    /// `open` holds the tables that the value is inside.
    fn nested_to_rust(&self, value: &LuaValue, open: &mut Vec<Table>) -> Result<Value> {
        Ok(match (value, Handle::of(value)) {
            (_, Some(Handle::Entity(key) | Handle::Transform(key))) => Entity(key).into(),
            (_, Some(Handle::Component(key))) => Component(key).into(),
            (LuaValue::Boolean(flag), _) => (*flag).into(),
            (LuaValue::String(text), _) => text.to_string_lossy().into(),
            (LuaValue::Table(table), _) => self.table_to_rust(table, open)?,
            _ if let Some(number) = number_of(value) => number.into(),
            _ => vector_of(value).map(<[f32; 3]>::from).into(),
        })
    }

    fn table_to_rust(&self, table: &Table, open: &mut Vec<Table>) -> Result<Value> {
        let vm = &self.engine.scripts.vm;
        if let Some(script) = self.engine.scripts.of_table(table) {
            return Ok(Component(script).into());
        } else if vm.is_signal(table) {
            return Ok(Signal(table.clone()).into());
        } else if vm.is_color(table) {
            return Ok(Value::Color(["r", "g", "b", "a"].map(|name| table.raw_get(name).unwrap_or_default())));
        } else if open.len() > MAX_DEPTH || open.contains(table) {
            refuse!(LimitExceeded: "a table that holds itself, or is over {MAX_DEPTH} deep, cannot be copied to Rust");
        }
        open.push(table.clone());
        let copy = if is_list(table) {
            let items = table.sequence_values().flatten().map(|item| self.nested_to_rust(&item, open));
            Value::List(items.collect::<Result<_>>()?)
        } else {
            let entries = named_entries(table)?.into_iter();
            Value::Table(
                entries.map(|(name, item)| Ok((name, self.nested_to_rust(&item, open)?))).collect::<Result<_>>()?,
            )
        };
        open.pop();
        Ok(copy)
    }
}
