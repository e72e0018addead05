//! The Cuelight editor. This library exists for its binaries and tests; none of it is a stable API.
//!
//! Only `ui` has widgets in it. Its panels read the `workspace`, and queue changes to it.
#![doc(hidden)]

pub mod assets;
pub mod catalog;
pub mod cli;
pub mod console;
pub mod diff;
pub mod document;
pub mod export;
pub mod field_edit;
pub mod home;
pub mod job;
pub mod outside;
pub mod play;
pub mod recovery;
pub mod scripts;
pub mod stage;
pub mod templates;
pub mod timeline;
pub mod ui;
pub mod warnings;
pub mod workspace;

// A scene is many small blocks, and loads in a quarter less time than with glibc's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
