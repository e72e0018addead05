//! Devices: the GPU, the speakers, the keyboard, the mouse and gamepads.
//!
//! They reach a run only through its input events. Each is behind a Cargo feature.
#![allow(clippy::disallowed_methods, reason = "the last digits of what is drawn and heard never reach a run")]

#[cfg(feature = "gamepad")]
pub mod gamepads;
#[cfg(feature = "gpu")]
pub mod gpu;
#[cfg(feature = "window")]
pub mod keyboard;
#[cfg(feature = "window")]
pub mod mouse;
#[cfg(feature = "audio")]
pub mod speakers;
#[cfg(feature = "audio")]
mod streamed;
