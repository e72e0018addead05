//! One test binary, since each would be linked with the whole engine.

mod animation;
mod api;
mod character;
mod cli;
mod document;
mod editor;
mod errors;
mod format;
mod gltf;
mod input;
mod lifecycle;
mod mirror;
mod models;
mod native;
mod physics;
mod pictures;
mod prefabs;
mod reload;
mod replay;
mod rewind;
mod samples;
mod sound;
mod support;
mod timeline;
mod why;
mod widgets;
