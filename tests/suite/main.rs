//! One test binary, since each would be linked with the whole engine.

mod api;
mod character;
mod cli;
mod document;
mod editor;
mod errors;
mod format;
mod input;
mod lifecycle;
mod mirror;
mod native;
mod physics;
mod reload;
mod replay;
mod rewind;
mod support;
mod timeline;
mod why;
