//! Turns a draw list into pixels.

mod buffers;
mod clusters;
mod culling;
mod device;
mod faults;
mod features;
mod filters;
mod heap;
mod lights;
mod options;
mod passes;
mod pipelines;
mod renderer;
mod resources;
mod table;
mod target;
mod textures;
mod uniforms;
mod uploads;

pub use device::Gpu;
pub use faults::{Faults, LossHistory};
pub use renderer::{Renderer, Work};
pub use target::RenderTarget;
