//! The editor's window. Panels read the workspace and queue changes, which are made at the end of each frame.
//!
//! The layers are `kit`, `commands`, `shared`, `panels` and `shell`. Each imports only from those before it.

pub mod commands;
pub mod kit;
pub mod panels;
mod shared;
pub mod shell;

pub use shell::{Editor, open_window};
