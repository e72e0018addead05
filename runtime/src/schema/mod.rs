//! Describes each field once. Files, the Inspector, scripts, overrides and undo all work from these descriptions.

mod color;
mod kind;
mod record;
mod value;

pub use color::Color;
pub use kind::{Field, Kind, Variant};
pub use record::{FieldType, Record};
pub(crate) use record::{field, record, variants};
pub use value::{EntityRef, Fields, Id, Name, Value, lookup, store};
