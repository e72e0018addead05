//! The engine, played with no editor.

mod animation;
mod api;
mod api_surface;
mod assets;
mod character;
mod errors;
mod files;
pub mod format;
mod healthy;
mod input;
mod lifecycle;
mod models;
mod native;
mod nesting;
mod paths;
mod physics;
mod pictures;
mod problems;
mod reload;
mod replay;
mod samples;
mod script_problems;
mod sound;
mod why;
mod widgets;
mod world;
