//! A script's `properties` table.

use super::call::{Call, Outcome};
use super::{Form, Section, function};
use crate::base::{Error, Result, refuse};
use crate::engine::Engine;
use crate::engine::luau::convert::{describe, named_entries, number_of};
use crate::schema::{Field, Kind};
use mlua::Value;

const RESERVED: [&str; 4] = ["entity", "enabled", "isDestroyed", "destroy"];

pub(super) static PROPERTY: Section = Section {
    name: "Property",
    form: Form::Library,
    about: "Describes an entry of a script's `properties`. A plain boolean, number, string or vector serves too.",
    members: &[
        function(
            "number",
            "(default: number?, options: PropertyOptions?) -> number",
            "With `min` and `max` it gets a slider.",
            |c| declare(c, Kind::NUMBER),
        ),
        function("integer", "(default: number?, options: PropertyOptions?) -> number", "A whole number.", |c| {
            declare(c, Kind::INTEGER)
        }),
        function("boolean", "(default: boolean?, options: PropertyOptions?) -> boolean", "A tick box.", |c| {
            declare(c, Kind::Bool)
        }),
        function("string", "(default: string?, options: PropertyOptions?) -> string", "A line of text.", |c| {
            declare(c, Kind::Text)
        }),
        function(
            "vector",
            "(default: (vector | number)?, ...any) -> vector",
            "Three numbers. The options come last.",
            |c| {
                let default =
                    number_of(c.peek()).map(|_| c.vector()).transpose()?.map(crate::engine::luau::convert::vector);
                declare_with(c, Kind::Vector, default.unwrap_or_else(|| default_of(c)))
            },
        ),
        function(
            "color",
            "(default: string?, options: PropertyOptions?) -> Color",
            "The default is written like `\"#e8a33d\"`.",
            |c| declare(c, Kind::Color),
        ),
        function(
            "choice",
            "(choices: { string }, default: string?, options: PropertyOptions?) -> string",
            "One of several strings; by default the first.",
            |c| {
                let read = |value: &Value| {
                    value
                        .as_table()?
                        .sequence_values()
                        .collect::<mlua::Result<Vec<String>>>()
                        .ok()
                        .filter(|all| !all.is_empty())
                };
                declare(
                    c,
                    Kind::Choice(
                        c.expect("a list of strings first, as in Property.choice({ \"Easy\", \"Hard\" })", read)?,
                    ),
                )
            },
        ),
        function("entity", "(options: PropertyOptions?) -> Entity?", "An entity of the same scene or prefab.", |c| {
            declare(c, Kind::Entity)
        }),
        function(
            "asset",
            "(default: string?, options: PropertyOptions?) -> string?",
            "The path of a project file.",
            |c| declare(c, Kind::Asset),
        ),
        function(
            "list",
            "<T>(item: T, default: { T }?, options: PropertyOptions?) -> { T }",
            "A list of what `item` describes, such as `Property.entity()`. Empty references are left out.",
            |c| {
                let item = field_of(c, "item", c.take())?;
                declare_with(
                    c,
                    Kind::List(Box::new(item.kind)),
                    if c.peek().as_table().is_some_and(|it| it.raw_len() == 0 && !it.is_empty()) {
                        Value::Nil
                    } else {
                        c.take().clone()
                    },
                )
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
    let (min, max) =
        (min.maybe(Call::number)?.unwrap_or(f64::NEG_INFINITY), max.maybe(Call::number)?.unwrap_or(f64::INFINITY));
    if min > max {
        refuse!("`min` is {min} and `max` is {max}; swap them");
    }
    let tooltip = tooltip.maybe(Call::text)?.unwrap_or_default().into();
    let mut field = Field { tooltip, ..Field::new("default", kind.clone(), kind.blank()) }.range(min, max);
    field.default = if default.is_nil() { field.kind.blank() } else { c.to_field(&field, &default)? };
    c.give(c.vm.lua.create_any_userdata(field)?)
}

fn kind_of(name: &str, value: &Value) -> Result<Kind> {
    Ok(match value {
        Value::Boolean(_) => Kind::Bool,
        Value::Integer(_) | Value::Number(_) => Kind::NUMBER,
        Value::String(_) => Kind::Text,
        Value::Vector(_) => Kind::Vector,
        Value::Table(list)
            if let Some(first) = list.raw_get::<Value>(1).ok().filter(|it| !it.is_nil() && !it.is_table()) =>
        {
            Kind::List(Box::new(kind_of(name, &first)?))
        }
        _ => refuse!(
            "the property `{name}` cannot be {}; give a boolean, number, string or vector, or use Property, as in Property.list(Property.number())",
            describe(value)
        ),
    })
}

fn field_of(engine: &Engine, name: &str, value: &Value) -> Result<Field> {
    let name = name.to_owned().into();
    if let Some(field) = value.as_userdata().and_then(|data| data.borrow::<Field>().ok()) {
        return Ok(Field { name, ..field.clone() });
    }
    let kind = kind_of(&name, value)?;
    let field = Field::new(name, kind.clone(), kind.blank());
    Ok(Field { default: engine.to_field(&field, value)?, ..field })
}

/// In the order in which `text` gives them. An error comes with the word to blame.
pub(in crate::engine::luau) fn declared_properties(
    engine: &Engine,
    table: &Value,
    text: &str,
) -> Result<Vec<Field>, (String, Error)> {
    let whole = |error: Error| ("properties".to_owned(), error);
    let entries = match table {
        Value::Nil => Vec::new(),
        Value::Table(table) => named_entries(table).map_err(whole)?,
        _ => return Err(whole("`properties` must be a table, such as { speed = 1.0 }".into())),
    };
    let field = |(name, value): (String, Value)| match RESERVED.contains(&name.as_str()) {
        true => Err((
            format!("{name} ="),
            Error::new(format!("every script has `{name}` already; give this property another name")),
        )),
        false => field_of(engine, &name, &value).map_err(|error| (format!("{name} ="), error)),
    };
    let mut fields = entries.into_iter().map(field).collect::<Result<Vec<_>, _>>()?;
    let text = text.find("properties").map_or(text, |start| &text[start..]);
    let position = |name: &str| {
        let is_word = |at: usize| !text[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
        let is_key = |&at: &usize| is_word(at) && text[at + name.len()..].trim_start().starts_with('=');
        text.match_indices(name).map(|(at, _)| at).find(is_key).unwrap_or(usize::MAX)
    };
    fields.sort_by_cached_key(|field| position(&field.name));
    Ok(fields)
}
