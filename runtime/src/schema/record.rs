use super::{Color, EntityRef, Field, Fields, Kind, Value};
use crate::problem::Result;
use glam::Vec3;
use std::collections::BTreeMap;

/// A Rust type that a field can have.
pub trait FieldType: Sized {
    fn kind() -> Kind;
    fn to_value(&self) -> Value;
    /// Takes a value that [`Self::kind`] has coerced.
    fn from_value(value: Value) -> Option<Self>;
}

/// A struct whose fields can be reached by name.
pub trait Record {
    fn fields(&self) -> &'static [Field];
    fn get(&self, name: &str) -> Option<Value>;
    /// Stores a value that has been coerced already.
    fn put(&mut self, name: &str, value: Value);

    fn set(&mut self, name: &str, value: Value) -> Result {
        let value = Field::find(self.fields(), name)?.coerce(value)?;
        self.put(name, value);
        Ok(())
    }

    fn values(&self) -> Fields {
        self.fields().iter().filter_map(|field| Some((field.name.clone(), self.get(&field.name)?))).collect()
    }

    /// See [`Value::map_entities`].
    fn map_entities(&mut self, map: &mut dyn FnMut(&EntityRef) -> Option<EntityRef>) {
        for field in self.fields().iter().filter(|field| matches!(field.kind, Kind::Entity | Kind::Map(_))) {
            if let Some(mut value) = self.get(&field.name) {
                value.map_entities(map);
                self.put(&field.name, value);
            }
        }
    }
}

macro_rules! field_type {
    ($type:ty, $kind:expr, $variant:ident) => {
        field_type!($type, $kind, |it| Value::$variant(it.clone()), Value::$variant(it) => it);
    };
    ($type:ty, $kind:expr, |$it:ident| $to_value:expr, $($pattern:pat => $from_value:expr),+) => {
        impl FieldType for $type {
            fn kind() -> Kind {
                $kind
            }
            fn to_value(&self) -> Value {
                let $it = self;
                $to_value
            }
            fn from_value(value: Value) -> Option<Self> {
                match value {
                    $($pattern => Some($from_value),)+
                    _ => None,
                }
            }
        }
    };
}

field_type!(bool, Kind::Bool, Bool);
field_type!(f64, Kind::NUMBER, Number);
field_type!(String, Kind::Text, Text);
field_type!(Vec3, Kind::Vector, Vector);
field_type!(Color, Kind::Color, Color);
field_type!(Fields, Kind::Map(Box::new(Kind::Any)), Map);
field_type!(u32, Kind::Integer { min: 0.0, max: u32::MAX.into() }, |it| Value::Integer((*it).into()), Value::Integer(n) => n as u32);
field_type!(
    Option<EntityRef>, Kind::Entity, |it| it.clone().map_or(Value::None, Value::Entity),
    Value::Entity(reference) => Some(reference), Value::None => None
);
field_type!(
    Vec<String>, Kind::List(Box::new(Kind::Text)), |it| Value::List(it.iter().map(String::to_value).collect()),
    Value::List(items) => items.into_iter().filter_map(String::from_value).collect()
);
field_type!(
    Vec<f64>, Kind::List(Box::new(Kind::NUMBER)), |it| Value::List(it.iter().map(f64::to_value).collect()),
    Value::List(items) => items.into_iter().filter_map(f64::from_value).collect()
);
field_type!(
    BTreeMap<String, Vec<String>>, Kind::Map(Box::new(Vec::<String>::kind())),
    |it| Value::Map(it.iter().map(|(key, list)| (key.clone().into(), list.to_value())).collect()),
    Value::Map(entries) => entries.into_iter().filter_map(|(key, list)| Some((key.into(), Vec::from_value(list)?))).collect()
);

macro_rules! field {
    ($($tip:literal)+ $name:ident: $type:ty = $default:expr $(, $refine:ident($($argument:expr),*))*) => {
        $crate::schema::Field {
            name: stringify!($name).into(),
            kind: <$type as $crate::schema::FieldType>::kind(),
            default: <$type as $crate::schema::FieldType>::to_value(&$default),
            tooltip: concat!($($tip),+).trim().into(),
        }$(.$refine($($argument),*))*
    };
}

/// Declares a struct and the description of its fields. A field's doc comment is its tooltip.
macro_rules! record {
    ($(#[doc = $doc:literal])* $record:ident {
        $($(#[doc = $tip:literal])+ $name:ident: $type:ty = $default:expr $(, $refine:ident($($argument:expr),*))*;)+
    }) => {
        $(#[doc = $doc])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $record {
            $($(#[doc = $tip])+ pub $name: $type,)+
        }

        impl Default for $record {
            fn default() -> Self {
                Self { $($name: $default,)+ }
            }
        }

        impl $record {
            pub fn schema() -> &'static [$crate::schema::Field] {
                static FIELDS: std::sync::LazyLock<Vec<$crate::schema::Field>> = std::sync::LazyLock::new(|| {
                    vec![$($crate::schema::field!($($tip)+ $name: $type = $default $(, $refine($($argument),*))*)),+]
                });
                &FIELDS
            }
        }

        impl $crate::schema::Record for $record {
            fn fields(&self) -> &'static [$crate::schema::Field] {
                Self::schema()
            }
            fn get(&self, name: &str) -> Option<$crate::schema::Value> {
                match name {
                    $(stringify!($name) => Some($crate::schema::FieldType::to_value(&self.$name)),)+
                    _ => None,
                }
            }
            fn put(&mut self, name: &str, value: $crate::schema::Value) {
                match name {
                    $(stringify!($name) => {
                        if let Some(value) = $crate::schema::FieldType::from_value(value) {
                            self.$name = value;
                        }
                    })+
                    _ => {}
                }
            }
        }

        impl $crate::schema::FieldType for $record {
            fn kind() -> $crate::schema::Kind {
                $crate::schema::Kind::Record(Self::schema())
            }
            fn to_value(&self) -> $crate::schema::Value {
                $crate::schema::Value::Record($crate::schema::Record::values(self))
            }
            fn from_value(value: $crate::schema::Value) -> Option<Self> {
                let $crate::schema::Value::Record(fields) = value else { return None };
                let mut record = Self::default();
                fields.into_iter().for_each(|(name, value)| $crate::schema::Record::put(&mut record, &name, value));
                Some(record)
            }
        }
    };
}

/// Declares an enum that a field can have. Its variants may have described fields of their own.
macro_rules! variants {
    ($(#[doc = $doc:literal])* $enum:ident {
        $($(#[doc = $about:literal])* $variant:ident $({
            $($(#[doc = $tip:literal])+ $name:ident: $type:ty = $default:expr $(, $refine:ident($($argument:expr),*))*;)+
        })?,)+
    }) => {
        $(#[doc = $doc])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum $enum {
            $($(#[doc = $about])* $variant $({ $($(#[doc = $tip])+ $name: $type,)+ })?,)+
        }

        impl $crate::schema::FieldType for $enum {
            fn kind() -> $crate::schema::Kind {
                static ALL: std::sync::LazyLock<Vec<$crate::schema::Variant>> = std::sync::LazyLock::new(|| {
                    vec![$($crate::schema::Variant {
                        name: stringify!($variant),
                        fields: vec![$($(
                            $crate::schema::field!($($tip)+ $name: $type = $default $(, $refine($($argument),*))*)
                        ),+)?],
                    }),+]
                });
                $crate::schema::Kind::Variant(&ALL)
            }
            fn to_value(&self) -> $crate::schema::Value {
                let (name, fields): (&str, $crate::schema::Fields) = match self {
                    $(Self::$variant $({ $($name),+ })? => (
                        stringify!($variant),
                        vec![$($((stringify!($name).into(), $crate::schema::FieldType::to_value($name))),+)?],
                    ),)+
                };
                $crate::schema::Value::Variant(name.into(), (!fields.is_empty()).then_some(fields))
            }
            fn from_value(value: $crate::schema::Value) -> Option<Self> {
                let $crate::schema::Value::Variant(name, _fields) = value else { return None };
                match &*name {
                    $(stringify!($variant) => Some(Self::$variant $({ $(
                        $name: $crate::schema::FieldType::from_value(
                            $crate::schema::lookup(_fields.as_ref()?, stringify!($name))?.clone()
                        )?
                    ),+ })?),)+
                    _ => None,
                }
            }
        }
    };
}

pub(crate) use {field, record, variants};
