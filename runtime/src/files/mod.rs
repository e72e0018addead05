//! A project as files: its folder or its pack, its settings, and the RON that most of them are written in.

mod atomic;
mod listing;
pub mod pack;
mod project;
pub mod ron;
mod settings;
pub mod stock;
mod store;
pub mod tables;
#[cfg(feature = "watch")]
pub mod watch;

pub use atomic::{write_atomically, write_atomically_with, write_executable};
pub use project::{PROJECT_FILE, Project};
pub use settings::{ModelCollider, PhysicsSettings, Quality, RenderSettings, Settings};
pub use store::{Contents, Files, decode};
