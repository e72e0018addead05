//! One call from a script into the engine, and its arguments.

use crate::base::{Error, refuse, suggest};
use crate::engine::Engine;
use crate::engine::lifecycle::{TaskId, Wait};
use crate::engine::luau::convert::{describe, integer_of, named_entries, number_of, vector_of};
use crate::engine::luau::{Handle, Vm};
use crate::world::{ComponentKey, EntityKey};
use glam::Vec3;
use mlua::{Function, IntoLua, MultiValue, Table, Value};
use std::cell::Cell;

pub(super) enum Fault {
    /// The script asked for something wrong, and is told so at its line.
    Refused(Error),
    Luau(mlua::Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

impl From<mlua::Error> for Fault {
    fn from(error: mlua::Error) -> Self {
        Self::Luau(error)
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Refused(error) => error,
            Fault::Luau(error) => Self::new(error.to_string()),
        }
    }
}

pub(super) type Outcome<T = Value> = Result<T, Fault>;

/// Each method that reads an argument takes the next one, and refuses a value of the wrong type.
pub(super) struct Call<'a> {
    engine: &'a Engine,
    /// The name of the member or the option, for error messages.
    pub name: &'a str,
    /// The entity that the receiver is, or belongs to.
    pub entity: EntityKey,
    /// The component that the receiver is, if it is one.
    pub component: ComponentKey,
    values: MultiValue,
    next: Cell<usize>,
}

impl std::ops::Deref for Call<'_> {
    type Target = Engine;
    fn deref(&self) -> &Engine {
        self.engine
    }
}

impl<'a> Call<'a> {
    pub fn new(engine: &'a Engine, name: &'a str, values: MultiValue) -> Self {
        Self {
            engine,
            name,
            entity: EntityKey::default(),
            component: ComponentKey::default(),
            values,
            next: Cell::new(0),
        }
    }

    pub fn vm(&self) -> &'a Vm {
        &self.engine.scripts.vm
    }

    /// Schedules the task that is making this call, and is about to yield.
    pub fn wait(&self, wait: Wait) -> Result<(TaskId, Option<ComponentKey>), Error> {
        self.lifecycle.wait(&self.vm().lua.current_thread(), wait)
    }

    pub fn peek(&self) -> &Value {
        self.values.get(self.next.get()).unwrap_or(&Value::Nil)
    }

    pub fn take(&self) -> &Value {
        let value = self.peek();
        self.next.update(|next| next + 1);
        value
    }

    pub fn rest(&self) -> MultiValue {
        self.values.iter().skip(self.next.get()).cloned().collect()
    }

    pub fn expect<T>(&self, wanted: &str, read: impl FnOnce(&Value) -> Option<T>) -> Outcome<T> {
        let value = self.take();
        read(value).ok_or_else(|| Error::new(format!("`{}` needs {wanted}, not {}", self.name, describe(value))).into())
    }

    /// An argument that may be left out.
    pub fn maybe<T>(&self, read: impl FnOnce(&Self) -> Outcome<T>) -> Outcome<Option<T>> {
        if self.peek().is_nil() {
            self.take();
            return Ok(None);
        }
        read(self).map(Some)
    }

    pub fn flag(&self) -> Outcome<bool> {
        self.expect("true or false", Value::as_boolean)
    }

    pub fn number(&self) -> Outcome<f64> {
        self.expect("a finite number", |value| number_of(value).filter(|&number| (number as f32).is_finite()))
    }

    pub fn not_negative(&self) -> Outcome<f64> {
        self.expect("a number that is 0 or more", |value| number_of(value).filter(|&number| number >= 0.0))
    }

    /// An index that the script counts from 1, returned as one that counts from 0.
    pub fn index(&self) -> Outcome<usize> {
        let index: i64 = self.expect("a whole number", integer_of)?;
        if index < 1 {
            refuse!("indices start at 1, as everywhere in Luau; use {}(1) for the first", self.name);
        }
        Ok(usize::try_from(index - 1).unwrap_or(usize::MAX))
    }

    pub fn text(&self) -> Outcome<String> {
        self.expect("a string", |value| Some(value.as_string()?.to_string_lossy()))
    }

    pub fn table(&self) -> Outcome<Table> {
        self.expect("a table", |value| value.as_table().cloned())
    }

    pub fn function(&self) -> Outcome<Function> {
        self.expect("a function", |value| value.as_function().cloned())
    }

    /// A vector, or three numbers.
    pub fn vector(&self) -> Outcome<Vec3> {
        if number_of(self.peek()).is_some() && self.values.len() > self.next.get() + 1 {
            return Ok(Vec3::new(self.number()? as f32, self.number()? as f32, self.number()? as f32));
        }
        self.expect("a vector of finite numbers", |value| vector_of(value).filter(|v| v.is_finite()))
    }

    /// An entity that can still be read.
    pub fn entity_argument(&self) -> Outcome<EntityKey> {
        let key = self
            .expect("an entity", |value| if let Handle::Entity(key) = Handle::of(value)? { Some(key) } else { None })?;
        self.world().readable(key)?;
        Ok(key)
    }

    /// The script that a task or a connection belongs to.
    pub fn owner(&self) -> Outcome<ComponentKey> {
        let wanted = "a script that still exists as its first argument, usually `self`";
        self.expect(wanted, |value| self.scripts.of_table(value.as_table()?))
    }

    /// The entries of a table that may be left out, sorted by name.
    pub fn entries(&self) -> Outcome<Vec<(String, Value)>> {
        match self.maybe(Self::table)? {
            Some(table) => Ok(named_entries(&table)?),
            None => Ok(Vec::new()),
        }
    }

    /// A table of options, which may be left out. Each known one comes as a call of its own, to be read as an argument.
    pub fn options<const N: usize>(&self, names: [&'static str; N]) -> Outcome<[Call<'a>; N]> {
        let entries = self.entries()?;
        if let Some((unknown, _)) = entries.iter().find(|(name, _)| !names.contains(&name.as_str())) {
            refuse!("`{}` has no option `{unknown}`; {}", self.name, suggest(unknown, names));
        }
        let given = |name| entries.iter().filter(|(other, _)| other == name).map(|(_, value)| value.clone()).collect();
        Ok(names.map(|name| Call::new(self.engine, name, given(name))))
    }

    pub fn give(&self, value: impl IntoLua) -> Outcome {
        Ok(value.into_lua(&self.vm().lua)?)
    }

    pub fn give_entities(&self, keys: impl IntoIterator<Item = EntityKey>) -> Outcome {
        self.give(self.vm().lua.create_sequence_from(keys.into_iter().map(Handle::Entity))?)
    }
}

/// The outcome of a call that may be refused, and returns nothing.
pub(super) fn done<T>(result: Result<T, Error>) -> Outcome {
    Ok(result.map(|_| Value::Nil)?)
}

/// The outcome of a call that cannot be refused, and returns nothing.
pub(super) fn nothing((): ()) -> Outcome {
    Ok(Value::Nil)
}
