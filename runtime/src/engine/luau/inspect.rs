//! A running script's own fields, for the Inspector. Nothing here runs script code.

use super::convert::{describe, is_list, number_of, to_field, to_kind, to_lua, vector_of};
use super::{Handle, Vm};
use crate::base::{Error, Result, refuse};
use crate::engine::scripts::Scripts;
use crate::schema::{EntityRef, Field, Fields, Kind, Value};
use crate::world::{ComponentKey, World};
use mlua::{Table, Value as LuaValue};

const MAX_DEPTH: usize = 5;
const MAX_ENTRIES: usize = 100;
const MAX_VALUES: usize = 2000;

pub(in crate::engine) struct Inspector<'a> {
    world: &'a World,
    scripts: &'a Scripts,
}

/// What the entry of a table with this key is called.
pub(super) fn key_name(world: &World, key: &LuaValue) -> String {
    match (key, Handle::of(key)) {
        (LuaValue::String(name), _) => name.to_string_lossy(),
        (_, Some(Handle::Entity(key))) if let Some(entity) = world.get(key) => {
            format!("[{} {}]", entity.name, entity.serial)
        }
        _ => format!("[{}]", describe(key)),
    }
}

impl<'a> Inspector<'a> {
    pub fn new(world: &'a World, scripts: &'a Scripts) -> Self {
        Self { world, scripts }
    }

    fn vm(&self) -> &Vm {
        &self.scripts.vm
    }

    /// The declared properties in their order, then the other fields by name. Each `default` is the current value.
    pub fn fields(&self, script: ComponentKey) -> Vec<Field> {
        let (Some(table), Some(class)) = (self.scripts.table(script), self.scripts.class_of(script)) else {
            return Vec::new();
        };
        let current = |field: &Field| {
            let default = to_field(field, &table.raw_get(&*field.name).ok()?).ok()?;
            Some(Field { default, ..field.clone() })
        };
        let mut fields: Vec<Field> = class.properties.iter().filter_map(current).collect();
        for (name, default) in self.entries(&table, &mut vec![table.clone()], &mut 0) {
            if name != "entity" && fields.iter().all(|field| field.name != name) {
                fields.push(Field::new(name, Kind::Any, default));
            }
        }
        fields
    }

    /// `open` holds the tables that this one is inside, and `count` is how many values have been shown so far.
    fn entries(&self, table: &Table, open: &mut Vec<Table>, count: &mut usize) -> Fields {
        let name = |key: &LuaValue| key_name(self.world, key);
        let mut entries: Vec<(String, LuaValue)> =
            table.pairs().flatten().take(MAX_ENTRIES).map(|(key, value)| (name(&key), value)).collect();
        if table.raw_len() > MAX_ENTRIES || !is_list(table) {
            entries.sort_by(|a, b| a.0.cmp(&b.0));
        }
        entries.into_iter().map(|(name, value)| (name.into(), self.inspected(&value, open, count))).collect()
    }

    fn inspected(&self, value: &LuaValue, open: &mut Vec<Table>, count: &mut usize) -> Value {
        *count += 1;
        match self.plain_table(value) {
            Some(table) if open.len() <= MAX_DEPTH && *count < MAX_VALUES && !open.contains(table) => {
                open.push(table.clone());
                let entries = self.entries(table, open, count);
                open.pop();
                Value::Map(entries)
            }
            _ => self.leaf(value),
        }
    }

    /// The value, if it is a table whose entries are shown: one that is no script, signal or colour.
    pub(super) fn plain_table<'v>(&self, value: &'v LuaValue) -> Option<&'v Table> {
        let is_special =
            |table| self.scripts.of_table(table).is_some() || self.vm().is_signal(table) || self.vm().is_color(table);
        value.as_table().filter(|table| !is_special(table))
    }

    /// A value without its entries.
    pub(super) fn leaf(&self, value: &LuaValue) -> Value {
        match value {
            LuaValue::Boolean(flag) => Value::Bool(*flag),
            LuaValue::String(text) => Value::Text(text.to_string_lossy()),
            _ if let Some(number) = number_of(value).filter(|number| number.is_finite()) => Value::Number(number),
            _ if let Some(vector) = vector_of(value).filter(|vector| vector.is_finite()) => Value::Vector(vector),
            _ if let Some(Handle::Entity(key)) = Handle::of(value) => Value::Entity(EntityRef::Live(key)),
            LuaValue::Table(table) if let Some(script) = self.scripts.of_table(table) => {
                Value::Raw(format!("a script on {}", self.world[self.world[script].entity].name))
            }
            LuaValue::Table(table) if self.vm().is_signal(table) => Value::Raw("a signal".into()),
            LuaValue::Table(table) if self.vm().is_color(table) => to_kind(&Kind::Color, value).unwrap_or(Value::None),
            _ => Value::Raw(describe(value)),
        }
    }

    /// Writes a field. `path` has the names that [`Self::fields`] gave.
    pub fn set_field(&self, script: ComponentKey, path: &[String], value: &Value) -> Result {
        let gone = || Error::from("this field is no longer there");
        let mut table = self.scripts.table(script).ok_or_else(gone)?;
        let (last, outer) = path.split_last().ok_or_else(gone)?;
        for name in outer {
            table = table.raw_get(self.key_in(&table, name).ok_or_else(gone)?).map_err(|_| gone())?;
        }
        if table.is_readonly() {
            refuse!("the script has frozen this table, so it cannot be changed");
        }
        let key = self.key_in(&table, last).ok_or_else(gone)?;
        // A recording holds a colour as text, so the kind comes from the declaration or from what is there.
        let class = self.scripts.class_of(script).ok_or_else(gone)?;
        let mut declared = Field::find(&class.properties, &path[0]).map_or(&Kind::Any, |field| &field.kind);
        for name in &path[1..] {
            declared = declared.inner(name);
        }
        let holds_color = table.raw_get::<Table>(&key).is_ok_and(|old| self.vm().is_color(&old));
        let kind = if *declared == Kind::Any && holds_color { &Kind::Color } else { declared };
        to_lua(self.vm(), &Kind::Any, &kind.coerce(value.clone()).unwrap_or_else(|_| value.clone()))
            .and_then(|value| table.raw_set(key, value))
            .map_err(|error| Error::new(error.to_string()))
    }

    /// The key of a table that [`Self::entries`] showed under this name.
    pub(super) fn key_in(&self, table: &Table, name: &str) -> Option<LuaValue> {
        let text = LuaValue::String(self.vm().lua.create_string(name).ok()?);
        let Some(inner) = name.strip_prefix('[').and_then(|name| name.strip_suffix(']')) else { return Some(text) };
        let serial = inner.rsplit(' ').next().and_then(|serial| serial.parse::<u32>().ok());
        let matches = |key: &LuaValue| match Handle::of(key) {
            Some(Handle::Entity(key)) => self.world.get(key).map(|entity| entity.serial) == serial,
            _ => *key == text || describe(key) == inner,
        };
        table.pairs::<LuaValue, LuaValue>().flatten().map(|(key, _)| key).find(matches)
    }
}
