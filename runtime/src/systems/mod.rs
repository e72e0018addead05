//! The parts of the simulation. Each owns its state, and none runs a script or uses a device.

pub mod animation;
pub mod input;
pub mod particles;
pub mod physics;
pub mod sound;
pub mod ui;
