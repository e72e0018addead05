//! The Cuelight editor. This library exists for its binaries and tests; none of it is a stable API.
//!
//! Its layers are `base`, `analysis`, `project`, `documents`, `play`, `workspace`, `ui` and `cli`. Each imports only
//! from those before it, and only `ui` has widgets.
#![doc(hidden)]

pub mod analysis;
pub mod base;
pub mod cli;
pub mod documents;
pub mod play;
pub mod project;
pub mod ui;
pub mod workspace;

// A scene is many small blocks, and loads in a quarter less time than with glibc's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
