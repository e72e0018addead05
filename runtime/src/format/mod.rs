//! Projects and scenes as files: reading them, writing them canonically, and expanding prefab instances.

mod blueprint;
mod comments;
mod expand;
mod project;
mod read;
mod read_scene;
mod scene;
mod write;

pub use blueprint::{Blueprint, Library, Planned, PlannedComponent};
pub(crate) use comments::comment_lines;
pub use comments::string_literals;
pub use expand::CYCLE;
pub use project::{PROJECT_FILE, PhysicsSettings, Project, Settings};
pub(crate) use read::read_record;
pub use read_scene::{is_scene, read_scene};
pub use scene::{Addition, ComponentDef, EntityDef, Instance, Override, Removal, SceneDef, new_id};
pub(crate) use write::write_record;
pub use write::{write_entities, write_scene};

/// The newest version of projects, scenes and saved games that this build reads, and the one that it writes.
pub const VERSION: i64 = 1;
/// How deep entities may nest.
pub const MAX_DEPTH: usize = 200;
