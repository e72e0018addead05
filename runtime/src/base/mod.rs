//! What every other layer uses: errors and problems, project paths, keys, and the names of callbacks and controls.

mod callback;
mod code;
mod control;
mod error;
mod key;
mod lookalike;
pub mod math;
mod path;
mod problem;
mod source;
mod spelling;

pub use callback::{Callback, CallbackSet, meant_callback};
pub use code::Code;
pub use control::{Control, Device, MAX_PLAYERS};
pub(crate) use error::refuse;
pub use error::{Error, Result};
pub(crate) use key::PackedKey;
pub use key::{ComponentKey, EntityKey};
pub(crate) use lookalike::{CURLY_QUOTES, explain_lookalike, is_lookalike};
pub use path::{ProjectPath, compose_accents, has_extension};
pub(crate) use path::{entries_within, look_the_same};
pub use problem::{Problem, Severity};
pub use source::{Offsets, Place, Source};
pub use spelling::{nearest, suggest};
