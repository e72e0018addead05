//! The editor: its documents and runs here, and its panels in `ui`.

mod document;
mod mirror;
mod prefabs;
mod rewind;
mod timeline;
mod ui;
