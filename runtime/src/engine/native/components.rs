//! Components, as Rust scripts reach them: by the names that Luau uses.

use super::{Context, Entity, Value, luau_error};
use crate::base::{Result, refuse};
use crate::engine::luau::{Handle, call_handle, read_handle, write_handle};
use crate::world::ComponentKey;
use mlua::{Table, Value as LuaValue};

/// A handle to a built-in component or a script. It may be kept; using it after the component is gone is an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Component(pub(super) ComponentKey);

impl Context<'_> {
    fn call_on(&self, handle: Handle, method: &str, arguments: &[Value]) -> Result<Value> {
        self.to_rust(&call_handle(self.engine, handle, method, self.all_to_luau(arguments)?)?)
    }

    /// The `self` of a script, or `None` for a built-in component.
    fn script_table(&self, component: Component) -> Option<Table> {
        self.engine.scripts.table(component.0)
    }

    /// An entity's first component of a kind. `kind` is a name such as `Light`, or the path of a Luau script.
    pub fn component(&self, entity: Entity, kind: &str) -> Result<Option<Component>> {
        Ok(self.call_on(Handle::Entity(entity.0), "getComponent", &[kind.into()])?.component().ok())
    }

    /// Adds a component, with values for some of its fields.
    pub fn add_component(&self, entity: Entity, kind: &str, fields: &[(&str, Value)]) -> Result<Component> {
        let fields = Value::Table(fields.iter().map(|(name, value)| ((*name).to_owned(), value.clone())).collect());
        self.call_on(Handle::Entity(entity.0), "addComponent", &[kind.into(), fields])?.component()
    }

    /// A field of a component, or of a Luau script's `self`. Names are as in Luau, such as `linearVelocity`.
    pub fn get(&self, component: Component, field: &str) -> Result<Value> {
        self.to_rust(&match self.script_table(component) {
            Some(table) => table.get(field).map_err(luau_error)?,
            None => read_handle(self.engine, Handle::Component(component.0), field)?,
        })
    }

    /// Sets a field of a component, or of a Luau script's `self`.
    pub fn set(&self, component: Component, field: &str, value: impl Into<Value>) -> Result {
        let value = self.to_luau(&value.into())?;
        match self.script_table(component) {
            Some(table) => table.set(field, value).map_err(luau_error),
            None => write_handle(self.engine, Handle::Component(component.0), field, value),
        }
    }

    /// Calls a method of a component, such as a RigidBody's `applyImpulse`, or of a Luau script.
    pub fn call(&self, component: Component, method: &str, arguments: &[Value]) -> Result<Value> {
        let Some(table) = self.script_table(component) else {
            return self.call_on(Handle::Component(component.0), method, arguments);
        };
        let LuaValue::Function(function) = table.get(method).map_err(luau_error)? else {
            refuse!("this script has no method `{method}`; check its name");
        };
        self.to_rust(&function.call((table, self.all_to_luau(arguments)?)).map_err(luau_error)?)
    }
}
