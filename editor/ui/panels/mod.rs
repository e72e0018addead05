//! The panels, a folder for each. A panel reads the workspace and queues changes to it, and imports no other panel.

pub mod animation;
pub mod assets;
pub mod breakpoints;
pub mod changes;
pub mod console;
pub mod debugger;
pub mod game;
pub mod hierarchy;
pub mod history;
pub mod inspector;
pub mod problems;
pub mod profile;
pub mod scene;
pub mod script;
pub mod settings;
pub mod states;
pub mod tests;
pub mod timeline;
