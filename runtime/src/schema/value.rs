use super::Color;
use crate::world::EntityKey;
use glam::Vec3;
use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

/// The id of an entity or a component, or an address: ids through nested prefab instances, joined by `/`.
pub type Id = Arc<str>;
pub type Name = Cow<'static, str>;
/// Named values, in order.
pub type Fields = Vec<(Name, Value)>;

#[derive(Clone, Debug, PartialEq)]
pub enum EntityRef {
    /// As a file holds it.
    Address(Id),
    /// Resolved, inside one world.
    Live(EntityKey),
}

/// The value of any field or script property.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A reference to nothing.
    None,
    Bool(bool),
    Integer(i64),
    Number(f64),
    Text(String),
    Vector(Vec3),
    Color(Color),
    Entity(EntityRef),
    Asset(String),
    List(Vec<Value>),
    Map(Fields),
    Record(Fields),
    /// `Cube` has no fields; `Box()` has an empty list of them.
    Variant(Name, Option<Fields>),
    /// RON that has no other form here, kept as it was written.
    Raw(String),
}

pub fn lookup<'a>(fields: &'a [(Name, Value)], name: &str) -> Option<&'a Value> {
    fields.iter().find(|(key, _)| key == name).map(|(_, value)| value)
}

/// Sets a named value, or removes it, and returns the old one.
pub fn store(fields: &mut Fields, name: &str, value: Option<Value>) -> Option<Value> {
    match (fields.iter().position(|(key, _)| key == name), value) {
        (Some(index), Some(value)) => Some(std::mem::replace(&mut fields[index].1, value)),
        (Some(index), None) => Some(fields.remove(index).1),
        (None, value) => {
            fields.extend(value.map(|value| (name.to_owned().into(), value)));
            None
        }
    }
}

impl Value {
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Number(number) => Some(number),
            Self::Integer(number) => Some(number as f64),
            _ => None,
        }
    }

    pub fn as_text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn collect_assets(&self, paths: &mut Vec<String>) {
        match self {
            Self::Asset(path) => paths.push(path.clone()),
            Self::List(items) => items.iter().for_each(|item| item.collect_assets(paths)),
            Self::Map(fields) => fields.iter().for_each(|(_, value)| value.collect_assets(paths)),
            _ => {}
        }
    }

    /// Rewrites every entity reference inside; one that maps to `None` is cleared.
    pub fn map_entities(&mut self, map: &mut dyn FnMut(&EntityRef) -> Option<EntityRef>) {
        match self {
            Self::Entity(reference) => *self = map(reference).map_or(Self::None, Self::Entity),
            Self::List(items) => items.iter_mut().for_each(|item| item.map_entities(map)),
            Self::Map(fields) | Self::Record(fields) | Self::Variant(_, Some(fields)) => {
                fields.iter_mut().for_each(|(_, value)| value.map_entities(map));
            }
            _ => {}
        }
    }
}

/// The value as one line of RON.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn joined(items: impl Iterator<Item = String>) -> String {
            items.collect::<Vec<_>>().join(", ")
        }
        let named = |fields: &Fields| joined(fields.iter().map(|(name, value)| format!("{name}: {value}")));
        match self {
            Self::None | Self::Entity(EntityRef::Live(_)) => f.write_str("None"),
            Self::Bool(flag) => write!(f, "{flag}"),
            Self::Integer(number) => write!(f, "{number}"),
            // Adding zero turns -0.0 into 0.0, so that equal values are written alike.
            Self::Number(number) => write!(f, "{:?}", number + 0.0),
            Self::Vector(v) => write!(f, "({:?}, {:?}, {:?})", v.x + 0.0, v.y + 0.0, v.z + 0.0),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Color(color) => write!(f, "\"{color}\""),
            Self::Entity(EntityRef::Address(address)) => write!(f, "Entity({:?})", Vec::from_iter(address.split('/'))),
            Self::Asset(path) => write!(f, "Asset({path:?})"),
            Self::List(items) => write!(f, "[{}]", joined(items.iter().map(Self::to_string))),
            Self::Map(fields) => write!(f, "{{{}}}", joined(fields.iter().map(|(k, v)| format!("{k:?}: {v}")))),
            Self::Record(fields) => write!(f, "({})", named(fields)),
            Self::Variant(name, None) => f.write_str(name),
            Self::Variant(name, Some(fields)) => write!(f, "{name}({})", named(fields)),
            Self::Raw(text) => f.write_str(text),
        }
    }
}
