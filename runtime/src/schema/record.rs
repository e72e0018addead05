//! The macros that declare a struct or an enum together with the description of its fields.

use super::{EntityMap, Field, Fields, Value};
use crate::base::Result;

/// A struct whose fields can be reached by name.
pub trait Record {
    fn fields(&self) -> &'static [Field];
    fn get(&self, name: &str) -> Option<Value>;
    /// Rewrites each entity reference in its fields.
    fn map_references(&mut self, map: EntityMap);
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
}

macro_rules! describe_field {
    ($($tip:literal)+ $name:ident: $type:ty = $default:expr $(, $refine:ident($($argument:expr),*))*) => {
        $crate::schema::Field {
            name: stringify!($name).into(),
            kind: <$type as $crate::schema::FieldType>::kind(),
            default: <$type as $crate::schema::FieldType>::to_value(&$default),
            tooltip: concat!($($tip),+).trim().into(),
            names_from: None,
            conditions: Vec::new(),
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
                    vec![$($crate::schema::describe_field!($($tip)+ $name: $type = $default $(, $refine($($argument),*))*)),+]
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
            fn map_references(&mut self, map: $crate::schema::EntityMap) {
                $($crate::schema::FieldType::map_entities(&mut self.$name, map);)+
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
                for (name, value) in fields {
                    $crate::schema::Record::put(&mut record, &name, value);
                }
                Some(record)
            }
            fn map_entities(&mut self, map: $crate::schema::EntityMap) {
                $crate::schema::Record::map_references(self, map);
            }
        }
    };
}

/// Declares an enum that a field can have. Its variants may have described fields of their own.
/// It is `Copy`, unless `owned` comes before its name.
macro_rules! variants {
    ($(#[doc = $doc:literal])* owned $enum:ident { $($body:tt)+ }) => {
        $crate::schema::variants! { @[] $(#[doc = $doc])* $enum { $($body)+ } }
    };
    ($(#[doc = $doc:literal])* $enum:ident { $($body:tt)+ }) => {
        $crate::schema::variants! { @[Copy] $(#[doc = $doc])* $enum { $($body)+ } }
    };
    (@[$($copy:ident)?] $(#[doc = $doc:literal])* $enum:ident {
        $($(#[doc = $about:literal])* $variant:ident $({
            $($(#[doc = $tip:literal])+ $name:ident: $type:ty = $default:expr $(, $refine:ident($($argument:expr),*))*;)+
        })?,)+
    }) => {
        $(#[doc = $doc])*
        #[derive(Clone, $($copy,)? Debug, PartialEq)]
        pub enum $enum {
            $($(#[doc = $about])* $variant $({ $($(#[doc = $tip])+ $name: $type,)+ })?,)+
        }

        impl $crate::schema::FieldType for $enum {
            fn kind() -> $crate::schema::Kind {
                static ALL: std::sync::LazyLock<Vec<$crate::schema::Variant>> = std::sync::LazyLock::new(|| {
                    vec![$($crate::schema::Variant {
                        name: stringify!($variant),
                        fields: vec![$($(
                            $crate::schema::describe_field!($($tip)+ $name: $type = $default $(, $refine($($argument),*))*)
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
            fn map_entities(&mut self, _map: $crate::schema::EntityMap) {
                match self {
                    $(Self::$variant $({ $($name),+ })? => { $($($crate::schema::FieldType::map_entities($name, _map);)+)? })+
                }
            }
        }
    };
}

pub(crate) use {describe_field, record, variants};
