//! Plain data, such as the saved game holds. A value is taken whole, or is refused with the place of its fault.

use super::Handle;
use super::convert::{describe, integer_of, vector_of};
use crate::base::{Error, Result};
use crate::schema::{EntityRef, Value};
use mlua::{Table, Value as LuaValue};

/// Deeper than this, a table most likely holds itself.
const MAX_DEPTH: usize = 16;
const MAX_VALUES: usize = 1_000_000;

/// Plain data that may refer to entities, in whatever kind it has.
pub(crate) fn to_value(value: &LuaValue) -> Result<Value> {
    Reader { takes_entities: true, count: 0 }.read(value, 0).map_err(|fault| fault.into_error("value"))
}

/// Plain data that can outlast the run. `name` is what an error calls it.
pub(super) fn to_saved_value(name: &str, value: &LuaValue) -> Result<Value> {
    Reader { takes_entities: false, count: 0 }.read(value, 0).map_err(|fault| fault.into_error(name))
}

struct Fault {
    /// The keys that lead to the fault, such as `.items[3]`.
    place: String,
    reason: String,
}

impl Fault {
    fn new(reason: impl Into<String>) -> Self {
        Self { place: String::new(), reason: reason.into() }
    }

    fn under(self, key: String) -> Self {
        Self { place: key + &self.place, ..self }
    }

    fn into_error(self, name: &str) -> Error {
        Error::new(format!("`{name}{}` cannot be stored: {}", self.place, self.reason))
    }
}

struct Reader {
    takes_entities: bool,
    /// How many values have been read.
    count: usize,
}

impl Reader {
    fn read(&mut self, value: &LuaValue, depth: usize) -> Result<Value, Fault> {
        self.count += 1;
        if depth > MAX_DEPTH {
            let remedy = "look for a table that holds itself";
            return Err(Fault::new(format!("it is more than {MAX_DEPTH} tables deep; {remedy}")));
        }
        if self.count > MAX_VALUES {
            return Err(Fault::new("the whole has more than a million values; split it into several"));
        }
        Ok(match value {
            LuaValue::Nil => Value::None,
            LuaValue::Boolean(flag) => Value::Bool(*flag),
            _ if let Some(number) = integer_of(value) => Value::Integer(number),
            LuaValue::Number(number) if number.is_finite() => Value::Number(*number),
            LuaValue::String(text) => match text.to_str() {
                Ok(text) => Value::Text(text.to_owned()),
                Err(_) => return Err(Fault::new("this string is not UTF-8; encode its bytes, as hex for example")),
            },
            LuaValue::Table(table) => self.read_table(table, depth + 1)?,
            _ if let Some(vector) = vector_of(value).filter(|vector| vector.is_finite()) => Value::Vector(vector),
            _ if let Some(Handle::Entity(key)) = Handle::of(value) => {
                if !self.takes_entities {
                    return Err(Fault::new("an entity cannot be saved; save its `path` or its `id` instead"));
                }
                Value::Entity(EntityRef::Live(key))
            }
            _ => {
                let remedy = "use booleans, finite numbers, UTF-8 strings, vectors and tables of them";
                return Err(Fault::new(format!("it is {}; {remedy}", describe(value))));
            }
        })
    }

    fn read_table(&mut self, table: &Table, depth: usize) -> Result<Value, Fault> {
        let Entries { numbered, named } = Entries::of(table)?;
        if let (Some((index, _)), Some((name, _))) = (numbered.first(), named.first()) {
            return Err(Fault::new(format!(
                "it has both numbers and names as keys, such as {index} and {name:?}; put the list in a field of its own"
            )));
        }
        if !named.is_empty() {
            let mut fields = Vec::with_capacity(named.len());
            for (name, value) in named {
                let value = self.read(&value, depth).map_err(|fault| fault.under(format!(".{name}")))?;
                fields.push((name.into(), value));
            }
            return Ok(Value::Map(fields));
        }
        let mut items = Vec::with_capacity(numbered.len());
        for (expected, (index, value)) in (1..).zip(numbered) {
            if index != expected {
                return Err(Fault::new(format!(
                    "item {expected} of this list is nil, and item {index} is not; fill the gap with false, or use \
                     strings as keys"
                )));
            }
            items.push(self.read(&value, depth).map_err(|fault| fault.under(format!("[{index}]")))?);
        }
        Ok(Value::List(items))
    }
}

/// A table's entries, sorted by key.
#[derive(Default)]
struct Entries {
    numbered: Vec<(i64, LuaValue)>,
    named: Vec<(String, LuaValue)>,
}

impl Entries {
    fn of(table: &Table) -> Result<Self, Fault> {
        let mut entries = Self::default();
        for entry in table.pairs() {
            let (key, value) = entry.map_err(|error| Fault::new(error.to_string()))?;
            match key {
                _ if let Some(index @ 1..) = integer_of(&key) => entries.numbered.push((index, value)),
                LuaValue::String(name) => match name.to_str() {
                    Ok(name) => entries.named.push((name.to_owned(), value)),
                    Err(_) => {
                        return Err(Fault::new("it has a key that is not UTF-8; encode its bytes, as hex for example"));
                    }
                },
                key => {
                    let remedy = "use only strings as keys, or make it a list that starts at 1";
                    return Err(Fault::new(format!("it has {} as a key; {remedy}", describe(&key))));
                }
            }
            if entries.numbered.len() + entries.named.len() > MAX_VALUES {
                return Err(Fault::new("it has more than a million entries; split it into several"));
            }
        }
        entries.numbered.sort_by_key(|(index, _)| *index);
        entries.named.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(entries)
    }
}
