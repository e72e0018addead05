//! A script's `properties` table.

use super::call::{Call, Outcome};
use super::{Form, Section, function};
use crate::base::{Result, refuse};
use crate::engine::luau::convert::{describe, named_entries, number_of, to_field, vector};
use crate::schema::{Field, Kind};
use mlua::Value;

const MAX_DEPTH: usize = 6;
const RESERVED: [&str; 4] = ["entity", "enabled", "isDestroyed", "destroy"];

pub(super) static PROPERTY: Section = Section {
    name: "Property",
    form: Form::Library,
    about: "Declares an entry of a script's `properties`. A plain boolean, number, string or vector declares one \
             too, and so does a list, or a table of named fields such as `{ damage = 5, sound = Property.asset() }`.",
    members: &[
        function(
            "number",
            "(default: number?, options: PropertyOptions?) -> number",
            "A number. With `min` and `max`, the Inspector shows a slider.",
            |c| declare(c, Kind::NUMBER),
        ),
        function("integer", "(default: number?, options: PropertyOptions?) -> number", "A whole number.", |c| {
            declare(c, Kind::INTEGER)
        }),
        function(
            "boolean",
            "(default: boolean?, options: PropertyOptions?) -> boolean",
            "True or false, shown as a tick box.",
            |c| declare(c, Kind::Bool),
        ),
        function("string", "(default: string?, options: PropertyOptions?) -> string", "A line of text.", |c| {
            declare(c, Kind::Text)
        }),
        function(
            "vector",
            "(default: (vector | number)?, ...any) -> vector",
            "A vector. The default may be given as three numbers, and the options come last.",
            |c| {
                let default = if number_of(c.peek()).is_some() { vector(c.vector()?) } else { default_of(c) };
                declare_with(c, Kind::Vector, default)
            },
        ),
        function(
            "color",
            "(default: string?, options: PropertyOptions?) -> Color",
            "A colour. The default is written like `\"#e8a33d\"`.",
            |c| declare(c, Kind::Color),
        ),
        function(
            "choice",
            "(choices: { string }, default: string?, options: PropertyOptions?) -> string",
            "One of several strings. Without a default, it is the first.",
            |c| {
                let wanted = "a list of strings first, as in Property.choice({ \"Easy\", \"Hard\" })";
                let choices = c.expect(wanted, |value| {
                    let choices: Vec<String> = value.as_table()?.sequence_values().collect::<mlua::Result<_>>().ok()?;
                    if choices.is_empty() { None } else { Some(choices) }
                })?;
                declare(c, Kind::Choice(choices))
            },
        ),
        function(
            "entity",
            "(options: PropertyOptions?) -> Entity?",
            "A reference to an entity of the same scene or prefab.",
            |c| declare(c, Kind::Entity),
        ),
        function(
            "asset",
            "(default: string?, options: PropertyOptions?) -> string?",
            "The path of a project file.",
            |c| declare(c, Kind::Asset),
        ),
        function(
            "list",
            "<T>(item: T, default: { T }?, options: PropertyOptions?) -> { T }",
            "A list of what `item` declares, such as `Property.entity()`. Empty references are left out of the \
             list.",
            |c| {
                let item = field_of("item", c.take(), 0)?;
                // The default is a list, so a table of named values must be the options.
                let is_at_options = c.peek().as_table().is_some_and(|table| table.raw_len() == 0 && !table.is_empty());
                let default = if is_at_options { Value::Nil } else { c.take().clone() };
                declare_with(c, Kind::List(Box::new(item.kind)), default)
            },
        ),
    ],
};

/// The default, which may be left out before the options.
fn default_of(c: &Call) -> Value {
    if c.peek().is_table() { Value::Nil } else { c.take().clone() }
}

fn declare(c: &Call, kind: Kind) -> Outcome {
    declare_with(c, kind, default_of(c))
}

fn declare_with(c: &Call, kind: Kind, default: Value) -> Outcome {
    let [min, max, tooltip] = c.options(["min", "max", "tooltip"])?;
    let min = min.maybe(Call::number)?.unwrap_or(f64::NEG_INFINITY);
    let max = max.maybe(Call::number)?.unwrap_or(f64::INFINITY);
    if min > max {
        refuse!("`min` is {min} and `max` is {max}; swap them");
    }
    let tooltip = tooltip.maybe(Call::text)?.unwrap_or_default().into();
    let mut field = Field { tooltip, ..Field::new("default", kind.clone(), kind.blank()) }.range(min, max);
    field.default = if default.is_nil() { field.kind.blank() } else { to_field(&field, &default)? };
    c.give(c.vm().lua.create_any_userdata(field)?)
}

/// `depth` counts the tables that the value is inside.
fn kind_of(name: &str, value: &Value, depth: usize) -> Result<Kind> {
    if depth > MAX_DEPTH {
        refuse!(LimitExceeded: "the property `{name}` is inside more than {MAX_DEPTH} tables; declare it nearer the top");
    }
    Ok(match value {
        Value::Boolean(_) => Kind::Bool,
        Value::Integer(_) | Value::Number(_) => Kind::NUMBER,
        Value::String(_) => Kind::Text,
        Value::Vector(_) => Kind::Vector,
        Value::Table(list) if list.raw_len() > 0 => {
            Kind::List(Box::new(kind_of(name, &list.raw_get(1).unwrap_or_default(), depth + 1)?))
        }
        Value::Table(table) if !table.is_empty() && !table.has_metatable() => {
            let entries = named_entries(table)?;
            Kind::Table(entries.iter().map(|(name, value)| field_of(name, value, depth + 1)).collect::<Result<_>>()?)
        }
        _ => refuse!(
            "the property `{name}` cannot be {}; give a boolean, number, string, vector or table of them, or use \
             Property, as in Property.list(Property.number())",
            describe(value)
        ),
    })
}

fn field_of(name: &str, value: &Value, depth: usize) -> Result<Field> {
    let name = name.to_owned().into();
    if let Some(field) = value.as_userdata().and_then(|data| data.borrow::<Field>().ok()) {
        return Ok(Field { name, ..field.clone() });
    }
    let kind = kind_of(&name, value, depth)?;
    let field = Field::new(name, kind.clone(), kind.blank());
    // Each field of a table has its own default already.
    if matches!(kind, Kind::Table(_)) { Ok(field) } else { Ok(Field { default: to_field(&field, value)?, ..field }) }
}

/// The field that one entry of a script's `properties` declares.
pub(crate) fn declared_property(name: &str, value: &Value) -> Result<Field> {
    if RESERVED.contains(&name) {
        refuse!("every script has `{name}` already; give this property another name");
    }
    field_of(name, value, 0)
}
