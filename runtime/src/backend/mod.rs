//! Devices: the GPU, the speakers and gamepads. They follow the simulation, and never change a run.
//!
//! Each is behind a Cargo feature.

#[cfg(feature = "gamepad")]
pub mod gamepads;
#[cfg(feature = "gpu")]
pub mod gpu;
#[cfg(feature = "audio")]
pub mod speakers;
