//! Describes each field once. Files, the Inspector, scripts, overrides and undo all work from these descriptions.

pub mod asset;
mod color;
mod condition;
mod field;
mod field_type;
mod kind;
mod paths;
mod record;
mod value;

pub use asset::{AssetKind, AssetPath};
pub use color::Color;
pub use condition::{Condition, Need};
pub use field::{Field, NameList, Variant};
pub use field_type::FieldType;
pub use kind::Kind;
pub use paths::PathUse;
pub use record::Record;
pub(crate) use record::{describe_field, record, variants};
pub use value::{EntityMap, EntityRef, Fields, Id, Name, Value, lookup, store};
