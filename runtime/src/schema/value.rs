use super::Color;
use crate::base::EntityKey;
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
    /// The entity's address, as a file holds it.
    Address(Id),
    /// The entity's key in one world.
    Live(EntityKey),
}

/// Gives what a reference becomes. With `None`, the reference is cleared.
pub type EntityMap<'a> = &'a mut dyn FnMut(&EntityRef) -> Option<EntityRef>;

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
        (None, Some(value)) => {
            fields.push((name.to_owned().into(), value));
            None
        }
        (None, None) => None,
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

    /// Calls `visit` on this value, and on every value inside it.
    pub fn visit(&self, visit: &mut dyn FnMut(&Value)) {
        visit(self);
        match self {
            Self::List(items) => {
                for item in items {
                    item.visit(visit);
                }
            }
            Self::Map(fields) | Self::Record(fields) | Self::Variant(_, Some(fields)) => {
                for (_, value) in fields {
                    value.visit(visit);
                }
            }
            _ => {}
        }
    }

    /// Rewrites every entity reference inside it.
    pub fn map_entities(&mut self, map: EntityMap) {
        match self {
            Self::Entity(reference) => *self = map(reference).map_or(Self::None, Self::Entity),
            Self::List(items) => {
                for item in items {
                    item.map_entities(map);
                }
            }
            Self::Map(fields) | Self::Record(fields) | Self::Variant(_, Some(fields)) => {
                for (_, value) in fields {
                    value.map_entities(map);
                }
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
