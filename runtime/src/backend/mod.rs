//! Devices: the GPU, the speakers and gamepads. They follow the simulation, and never change a run.

pub mod gamepads;
pub mod gpu;
pub mod speakers;
