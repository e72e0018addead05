//! Field values to and from Luau.

use super::data::to_value;
use super::{Handle, Vm};
use crate::base::{Code, Error, Result, refuse};
use crate::schema::{Color, EntityRef, Field, Fields, Kind, Value, Variant};
use glam::Vec3;
use mlua::{Table, Value as LuaValue};
use std::borrow::Cow;

pub(crate) fn vector(v: Vec3) -> LuaValue {
    LuaValue::Vector(mlua::Vector::new(v.x, v.y, v.z))
}

pub(crate) fn vector_of(value: &LuaValue) -> Option<Vec3> {
    if let LuaValue::Vector(v) = value { Some(Vec3::new(v.x(), v.y(), v.z())) } else { None }
}

pub(crate) fn number_of(value: &LuaValue) -> Option<f64> {
    match *value {
        LuaValue::Number(number) => Some(number),
        LuaValue::Integer(number) => Some(number as f64),
        _ => None,
    }
}

/// A whole number that fits in `T`. mlua's own integers have only 32 bits in a browser.
pub(crate) fn integer_of<T: TryFrom<i64>>(value: &LuaValue) -> Option<T> {
    let number = number_of(value)?;
    let whole = number as i64;
    // The cast saturates, and drops the sign of a zero.
    if whole == i64::MAX || (whole as f64).to_bits() != number.to_bits() {
        return None;
    }
    T::try_from(whole).ok()
}

pub(super) fn frozen(table: Table) -> Table {
    table.set_readonly(true);
    table
}

/// A field's name as scripts write it.
pub(crate) fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |all, word| all + &word[..1].to_uppercase() + &word[1..])
}

/// The field that a script means by `name`.
pub(super) fn field_named<'a>(fields: &'a [Field], name: &str) -> Option<&'a Field> {
    let same_letters =
        |field: &&Field| field.name.bytes().filter(|&b| b != b'_').eq(name.bytes().map(|b| b.to_ascii_lowercase()));
    fields.iter().filter(same_letters).find(|field| camel_case(&field.name) == name)
}

/// A value in a few words, for an error message.
pub(super) fn describe(value: &LuaValue) -> String {
    match (value, Handle::of(value)) {
        (_, Some(Handle::Entity(_))) => "an entity".into(),
        (_, Some(Handle::Transform(_))) => "a transform".into(),
        (_, Some(Handle::Component(_))) => "a component".into(),
        (LuaValue::Nil, _) => "nil".into(),
        (LuaValue::Boolean(flag), _) => flag.to_string(),
        (LuaValue::String(text), _) => format!("{:?}", text.to_string_lossy().chars().take(40).collect::<String>()),
        _ if let Some(number) = number_of(value) => number.to_string(),
        _ if let Some(v) = vector_of(value) => format!("the vector ({}, {}, {})", v.x, v.y, v.z),
        _ => format!("a {}", value.type_name()),
    }
}

/// What a script must give for a kind, for an error message.
fn wanted(kind: &Kind) -> String {
    match kind {
        Kind::Text | Kind::Path(_) => "a string".into(),
        Kind::Vector => "a vector, such as vector.create(1, 2, 3)".into(),
        Kind::Entity => "an entity or nil".into(),
        Kind::Asset => "a file's path or nil".into(),
        Kind::List(item) => format!("a list, where each item is {}", wanted(item)),
        Kind::Record(_) | Kind::Map(_) | Kind::Table(_) => "a table of named values".into(),
        Kind::Variant(variants) => {
            let spelt = |v: &Variant| {
                if v.fields.is_empty() { format!("{:?}", v.name) } else { format!("{{ kind = {:?}, … }}", v.name) }
            };
            format!("one of {}", variants.iter().map(spelt).collect::<Vec<_>>().join(", "))
        }
        _ => kind.description(),
    }
}

pub(crate) fn to_lua(vm: &Vm, kind: &Kind, value: &Value) -> mlua::Result<LuaValue> {
    let lua = &vm.lua;
    let named = |fields: &[Field], values: &Fields| {
        let table = lua.create_table()?;
        for (name, value) in values {
            match fields.iter().find(|field| field.name == *name) {
                Some(field) => table.raw_set(camel_case(name), to_lua(vm, &field.kind, value)?)?,
                None => table.raw_set(&**name, to_lua(vm, &Kind::Any, value)?)?,
            }
        }
        mlua::Result::Ok(table)
    };
    Ok(match (kind, value) {
        (_, Value::None | Value::Entity(EntityRef::Address(_))) => LuaValue::Nil,
        (_, Value::Bool(flag)) => LuaValue::Boolean(*flag),
        (_, Value::Integer(number)) => LuaValue::Number(*number as f64),
        (_, Value::Number(number)) => LuaValue::Number(*number),
        (_, Value::Text(text) | Value::Asset(text) | Value::Raw(text)) => LuaValue::String(lua.create_string(text)?),
        (_, Value::Vector(v)) => vector(*v),
        (_, Value::Entity(EntityRef::Live(key))) => Handle::Entity(*key).value(),
        (_, Value::Color(color)) => {
            let table = lua.create_table_from(["r", "g", "b", "a"].into_iter().zip(color.0))?;
            table.set_metatable(Some(vm.api().color.clone()))?;
            LuaValue::Table(frozen(table))
        }
        (Kind::List(item), Value::List(items)) => {
            let items = items.iter().map(|value| to_lua(vm, item, value)).collect::<mlua::Result<Vec<_>>>()?;
            // An empty reference would otherwise cut the list short.
            LuaValue::Table(lua.create_sequence_from(items.into_iter().filter(|item| !item.is_nil()))?)
        }
        (_, Value::List(items)) => {
            let items = items.iter().map(|value| to_lua(vm, &Kind::Any, value)).collect::<mlua::Result<Vec<_>>>()?;
            LuaValue::Table(lua.create_sequence_from(items)?)
        }
        // A record is a copy, so a write to it would be lost. Freezing it makes that write an error.
        (Kind::Record(fields), Value::Record(values)) => LuaValue::Table(frozen(named(fields, values)?)),
        (Kind::Map(_) | Kind::Table(_), Value::Map(values)) => {
            let table = lua.create_table()?;
            for (name, value) in values {
                table.raw_set(&**name, to_lua(vm, kind.inner(name), value)?)?;
            }
            LuaValue::Table(table)
        }
        (_, Value::Map(values) | Value::Record(values)) => LuaValue::Table(named(&[], values)?),
        (Kind::Variant(variants), Value::Variant(name, values)) if variants.iter().any(|it| !it.fields.is_empty()) => {
            let fields = Variant::find(variants, name).map_or(&[][..], |variant| &variant.fields);
            let table = named(fields, values.as_ref().unwrap_or(&Fields::new()))?;
            table.raw_set("kind", &**name)?;
            LuaValue::Table(frozen(table))
        }
        (_, Value::Variant(name, _)) => LuaValue::String(lua.create_string(&**name)?),
    })
}

pub(crate) fn to_field(field: &Field, value: &LuaValue) -> Result<Value> {
    to_kind(&field.kind, value).and_then(|value| field.kind.coerce(value)).map_err(|error| {
        // A built-in field's name is static and in snake case. A script's property keeps the name that it was given.
        let name = match &field.name {
            Cow::Borrowed(name) => camel_case(name),
            Cow::Owned(name) => name.clone(),
        };
        Error::coded(Code::InvalidValue, format!("`{name}` {error}"))
    })
}

/// A Luau value as a value of one kind. An error is worded to follow the field's name, as in "must be…".
pub(super) fn to_kind(kind: &Kind, value: &LuaValue) -> Result<Value> {
    let raw = |table: &Table, key: &str| table.raw_get::<LuaValue>(key).unwrap_or_default();
    Ok(match (kind, value) {
        (Kind::Any, _) => to_value(value)?,
        (Kind::Bool, LuaValue::Boolean(flag)) => Value::Bool(*flag),
        (Kind::Number { .. } | Kind::Integer { .. }, _) if let Some(number) = number_of(value) => Value::Number(number),
        (Kind::Vector | Kind::Color, _) if let Some(v) = vector_of(value) => Value::Vector(v),
        (Kind::Entity | Kind::Asset, LuaValue::Nil) => Value::None,
        (Kind::Entity, _) if let Some(Handle::Entity(key)) = Handle::of(value) => Value::Entity(EntityRef::Live(key)),
        (
            Kind::Text | Kind::Path(_) | Kind::Choice(_) | Kind::Color | Kind::Asset | Kind::Variant(_),
            LuaValue::String(text),
        ) => Value::Text(text.to_string_lossy()),
        (Kind::Color, LuaValue::Table(table))
            if let [Some(r), Some(g), Some(b), a] =
                ["r", "g", "b", "a"].map(|key| number_of(&raw(table, key)).filter(|n| n.is_finite())) =>
        {
            Value::Color(Color([r, g, b, a.unwrap_or(1.0)].map(|channel| channel.clamp(0.0, 1.0) as f32)))
        }
        (Kind::List(item), LuaValue::Table(table)) => {
            Value::List(table.sequence_values().flatten().map(|value| to_kind(item, &value)).collect::<Result<_>>()?)
        }
        (Kind::Record(fields), LuaValue::Table(table)) => Value::Record(to_fields(fields, table, "").map_err(inside)?),
        (Kind::Map(item), LuaValue::Table(table)) => {
            let convert = |(name, value): (String, LuaValue)| Ok((name.into(), to_kind(item, &value)?));
            Value::Map(named_entries(table)?.into_iter().map(convert).collect::<Result<_>>()?)
        }
        (Kind::Table(fields), LuaValue::Table(table)) => {
            let convert = |(name, value): (String, LuaValue)| {
                let value = to_field(Field::find(fields, &name)?, &value)?;
                Ok((name.into(), value))
            };
            Value::Map(named_entries(table)?.into_iter().map(convert).collect::<Result<_>>().map_err(inside)?)
        }
        (Kind::Variant(variants), LuaValue::Table(table)) if let LuaValue::String(name) = raw(table, "kind") => {
            let variant = Variant::find(variants, &name.to_string_lossy())?;
            Value::Variant(variant.name.into(), Some(to_fields(&variant.fields, table, "kind").map_err(inside)?))
        }
        _ => refuse!("must be {}, not {}", wanted(kind), describe(value)),
    })
}

/// A table's entries as values of the described fields. The entry named `except` is left out.
pub(super) fn to_fields(fields: &[Field], table: &Table, except: &str) -> Result<Fields> {
    let convert = |(name, value): (String, LuaValue)| {
        let field = field_named(fields, &name).ok_or_else(|| {
            let known: Vec<String> = fields.iter().map(|field| camel_case(&field.name)).collect();
            Error::new(format!(
                "there is no field `{name}`; {}",
                crate::base::suggest(&name, known.iter().map(String::as_str))
            ))
        })?;
        Ok((field.name.clone(), to_field(field, &value)?))
    };
    named_entries(table)?.into_iter().filter(|(name, _)| name != except).map(convert).collect()
}

fn inside(error: Error) -> Error {
    Error::new(format!("is wrong: {error}"))
}

/// A table's entries, sorted by name. Every key must be a string.
pub(crate) fn named_entries(table: &Table) -> Result<Vec<(String, LuaValue)>> {
    let entry = |(key, value): (LuaValue, LuaValue)| match key {
        LuaValue::String(name) => Ok((name.to_string_lossy(), value)),
        key => Err(Error::new(format!(
            "a table here has {} as a key; use only names, or make it a plain list",
            describe(&key)
        ))),
    };
    let mut entries = table.pairs().flatten().map(entry).collect::<Result<Vec<_>>>()?;
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(entries)
}

pub(crate) fn is_list(table: &Table) -> bool {
    let length = table.raw_len();
    table.sequence_values::<LuaValue>().count() == length && table.pairs::<LuaValue, LuaValue>().count() == length
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::schema::{FieldType, Record, record};

    record! {
        Waypoint {
            /// Where to go.
            position: Vec3 = Vec3::ZERO;
            /// How long to stay.
            wait_time: f64 = 1.0, at_least(0.0);
        }
    }

    record! {
        Patrol {
            /// The places to visit.
            waypoints: Vec<Waypoint> = Vec::new();
        }
    }

    #[test]
    fn a_list_of_records_goes_to_luau_and_comes_back() {
        let vm = Vm::new().unwrap();
        let field = &Patrol::schema()[0];
        let first = Waypoint { position: Vec3::X, wait_time: 2.0 };
        let given = to_lua(&vm, &field.kind, &vec![first.clone()].to_value()).unwrap();
        let script = "local list = ... \n\
                      assert(not pcall(function() list[1].waitTime = 0 end), 'a record is a frozen copy') \n\
                      table.insert(list, { waitTime = list[1].waitTime + list[1].position.x }) \n\
                      return list";
        let returned: LuaValue = vm.lua.load(script).call(given).unwrap();
        let mut patrol = Patrol::default();
        patrol.set("waypoints", to_field(field, &returned).unwrap()).unwrap();
        assert_eq!(patrol.waypoints, [first, Waypoint { position: Vec3::ZERO, wait_time: 3.0 }]);
    }

    #[test]
    fn a_wrong_record_in_a_list_is_refused_by_its_field() {
        let vm = Vm::new().unwrap();
        let error = |list: &str| to_field(&Patrol::schema()[0], &vm.lua.load(list).eval().unwrap()).unwrap_err();
        assert_eq!(
            error("{ {}, { waitTime = -1 } }").message(),
            "`waypoints` is wrong: `waitTime` must be at least 0, not -1"
        );
        assert!(error("{ { waitTim = 1 } }").message().contains("did you mean `waitTime`?"));
    }
}
