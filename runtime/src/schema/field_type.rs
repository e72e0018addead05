//! The Rust types that a field can have.

use super::{Color, EntityMap, EntityRef, Fields, Kind, Value};
use glam::Vec3;
use std::collections::BTreeMap;

pub trait FieldType: Sized {
    fn kind() -> Kind;
    fn to_value(&self) -> Value;
    /// Takes a value that [`Self::kind`] has coerced.
    fn from_value(value: Value) -> Option<Self>;
    /// Rewrites each entity reference that it holds. Most types hold none.
    fn map_entities(&mut self, _map: EntityMap) {}
}

/// A type that one variant of [`Value`] holds as it is.
macro_rules! plain_type {
    ($type:ty, $kind:expr, $variant:ident) => {
        impl FieldType for $type {
            fn kind() -> Kind {
                $kind
            }
            fn to_value(&self) -> Value {
                Value::$variant(self.clone())
            }
            fn from_value(value: Value) -> Option<Self> {
                if let Value::$variant(inner) = value { Some(inner) } else { None }
            }
        }
    };
}

plain_type!(bool, Kind::Bool, Bool);
plain_type!(f64, Kind::NUMBER, Number);
plain_type!(String, Kind::Text, Text);
plain_type!(Vec3, Kind::Vector, Vector);
plain_type!(Color, Kind::Color, Color);

impl FieldType for u32 {
    fn kind() -> Kind {
        Kind::Integer { min: 0.0, max: u32::MAX.into() }
    }
    fn to_value(&self) -> Value {
        Value::Integer((*self).into())
    }
    fn from_value(value: Value) -> Option<Self> {
        if let Value::Integer(number) = value { Some(number as u32) } else { None }
    }
}

impl FieldType for Option<EntityRef> {
    fn kind() -> Kind {
        Kind::Entity
    }
    fn to_value(&self) -> Value {
        self.clone().map_or(Value::None, Value::Entity)
    }
    fn from_value(value: Value) -> Option<Self> {
        match value {
            Value::Entity(reference) => Some(Some(reference)),
            Value::None => Some(None),
            _ => None,
        }
    }
    fn map_entities(&mut self, map: EntityMap) {
        *self = self.as_ref().and_then(map);
    }
}

/// A value whose kind depends on what it is used for.
impl FieldType for Value {
    fn kind() -> Kind {
        Kind::Any
    }
    fn to_value(&self) -> Value {
        self.clone()
    }
    fn from_value(value: Value) -> Option<Self> {
        Some(value)
    }
    fn map_entities(&mut self, map: EntityMap) {
        Value::map_entities(self, map);
    }
}

/// Named values of any kind, such as a script's properties.
impl FieldType for Fields {
    fn kind() -> Kind {
        Kind::Map(Box::new(Kind::Any))
    }
    fn to_value(&self) -> Value {
        Value::Map(self.clone())
    }
    fn from_value(value: Value) -> Option<Self> {
        if let Value::Map(entries) = value { Some(entries) } else { None }
    }
    fn map_entities(&mut self, map: EntityMap) {
        for (_, value) in self {
            value.map_entities(map);
        }
    }
}

/// A list of any field type, records included.
impl<T: FieldType> FieldType for Vec<T> {
    fn kind() -> Kind {
        Kind::List(Box::new(T::kind()))
    }
    fn to_value(&self) -> Value {
        Value::List(self.iter().map(T::to_value).collect())
    }
    fn from_value(value: Value) -> Option<Self> {
        let Value::List(items) = value else { return None };
        items.into_iter().map(T::from_value).collect()
    }
    fn map_entities(&mut self, map: EntityMap) {
        for item in self {
            item.map_entities(map);
        }
    }
}

impl<T: FieldType> FieldType for BTreeMap<String, T> {
    fn kind() -> Kind {
        Kind::Map(Box::new(T::kind()))
    }
    fn to_value(&self) -> Value {
        Value::Map(self.iter().map(|(key, item)| (key.clone().into(), item.to_value())).collect())
    }
    fn from_value(value: Value) -> Option<Self> {
        let Value::Map(entries) = value else { return None };
        entries.into_iter().map(|(key, item)| Some((key.into(), T::from_value(item)?))).collect()
    }
    fn map_entities(&mut self, map: EntityMap) {
        for item in self.values_mut() {
            item.map_entities(map);
        }
    }
}
