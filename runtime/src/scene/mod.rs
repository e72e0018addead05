//! Scenes and prefabs: reading and writing their files, expanding their instances, and filling a world from them.

mod blueprint;
mod comments;
mod def;
mod expand;
mod library;
mod nesting;
mod overrides;
pub mod paths;
mod read;
mod write;

pub use blueprint::{Blueprint, Planned, PlannedComponent, dangling_references};
pub use def::{Addition, ComponentDef, EntityDef, Instance, Override, Removal, SceneDef, new_id};
pub use library::{Library, LoadError};
pub use read::{is_scene, read_scene};
pub use write::{write_entities, write_scene};
