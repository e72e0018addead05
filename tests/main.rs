//! One test binary, since each would be linked with the whole engine.

mod cli;
mod editor;
mod layers;
mod runtime;
mod support;
#[cfg(target_os = "linux")]
mod window;
