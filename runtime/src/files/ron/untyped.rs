//! Reads a RON value that no schema describes.

use super::read::{address, options};
use crate::schema::{EntityRef, Fields, Value};
use ron::value::RawValue;
use serde::Deserialize;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, Visitor};
use std::fmt;

/// Deeper values are kept as text.
const MAX_DEPTH: usize = 16;

/// A value whose kind is not known here, such as a script property. Its first character tells its form.
pub(super) fn read_untyped<E: de::Error>(raw: &RawValue, depth: usize) -> Result<Value, E> {
    #[derive(Deserialize)]
    enum Reference {
        Entity(Vec<String>),
        Asset(String),
    }
    let text = raw.trim().get_ron();
    let inner = |entries: Vec<(String, &RawValue)>| -> Result<Fields, E> {
        entries.into_iter().map(|(key, raw)| Ok((key.into(), read_untyped(raw, depth + 1)?))).collect()
    };
    let options = options();
    let value = match text.chars().next() {
        _ if depth > MAX_DEPTH => None,
        _ if text == "None" => Some(Value::None),
        _ if let Ok(flag) = text.parse() => Some(Value::Bool(flag)),
        _ if let Ok(integer) = text.parse() => Some(Value::Integer(integer)),
        _ if let Ok(number) = text.parse::<f64>() => Some(Value::Number(number)),
        Some('[') => match options.from_str::<Vec<&RawValue>>(text) {
            Ok(items) => Some(Value::List(
                items.into_iter().map(|item| read_untyped(item, depth + 1)).collect::<Result<_, E>>()?,
            )),
            Err(_) => None,
        },
        Some('{') => options.from_str_seed(text, RawEntries::Map).ok().map(inner).transpose()?.map(Value::Map),
        Some('(') => match options.from_str::<(f32, f32, f32)>(text) {
            Ok(vector) => Some(Value::Vector(vector.into())),
            Err(_) => options.from_str_seed(text, RawEntries::Struct).ok().map(inner).transpose()?.map(Value::Record),
        },
        _ if let Ok(string) = options.from_str(text) => Some(Value::Text(string)),
        _ if let Ok(reference) = options.from_str(text) => Some(match reference {
            Reference::Entity(ids) if ids.is_empty() => Value::None,
            Reference::Entity(ids) => Value::Entity(EntityRef::Address(address(&ids)?)),
            Reference::Asset(path) => Value::Asset(path),
        }),
        Some('A'..='Z') => match text.find('(').map(|bracket| text.split_at(bracket)) {
            None => Some(Value::Variant(text.to_owned().into(), None)),
            Some((name, body)) => (options.from_str_seed(body, RawEntries::Struct).ok().map(inner).transpose()?)
                .map(|fields| Value::Variant(name.trim().to_owned().into(), Some(fields))),
        },
        _ => options.from_str(text).ok().map(Value::Number),
    };
    match value {
        Some(Value::Number(number)) if !number.is_finite() => Err(E::custom(format!("{text} is not a finite number"))),
        Some(Value::Vector(vector)) if !vector.is_finite() => {
            Err(E::custom(format!("{text} must hold finite numbers")))
        }
        value => Ok(value.unwrap_or_else(|| Value::Raw(text.to_owned()))),
    }
}

/// A seed for named values that are left unparsed.
#[derive(Clone, Copy)]
enum RawEntries {
    Map,
    Struct,
}

impl<'de> DeserializeSeed<'de> for RawEntries {
    type Value = Vec<(String, &'de RawValue)>;
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        match self {
            Self::Map => deserializer.deserialize_map(self),
            Self::Struct => deserializer.deserialize_struct("", &[], self),
        }
    }
}

impl<'de> Visitor<'de> for RawEntries {
    type Value = Vec<(String, &'de RawValue)>;
    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("named values")
    }
    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}
