//! Luau: the sandbox, script files as classes, and the API that scripts see.

mod api;
mod classes;
mod convert;
mod errors;
mod handle;
mod inspect;
mod loader;
mod properties;
pub mod reference;
mod vm;
mod watchdog;

pub(crate) use api::PointerData;
pub(crate) use classes::{ClassId, Classes};
pub(crate) use convert::vector_of;
pub(crate) use errors::explain_error;
pub(crate) use handle::Handle;
pub use loader::ClassInfo;
pub(crate) use vm::Vm;

pub(crate) use properties::{check_property, check_source, empty_script, property_problem};
