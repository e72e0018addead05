//! Luau: the sandbox, script files as classes, and the API that scripts see.

mod api;
mod classes;
pub(super) mod convert;
pub(super) mod data;
pub mod debug;
mod handle;
mod inspect;
pub mod lexer;
mod loader;
mod own_globals;
mod positions;
mod properties;
pub mod reference;
mod snapshot;
mod vm;

pub(super) use api::{
    PointerData, ScriptTween, agent_fields, character_fields, emit_signal, input_event_table, run_tweens,
};
pub(super) use api::{call_api, call_handle, read_handle, value_of, write_handle};
pub(super) use classes::{Class, ClassId, Classes, Misspelling};
pub(crate) use convert::camel_case;
pub(super) use handle::Handle;
pub(super) use inspect::Inspector;
pub(super) use loader::ClassLoader;
pub use loader::{ClassInfo, required_path};
pub use own_globals::assigns_global;
pub(crate) use properties::{check_property, check_source, empty_script, property_problem};
pub(super) use snapshot::Snapshot;
pub(super) use vm::{PassCursor, Vm};
