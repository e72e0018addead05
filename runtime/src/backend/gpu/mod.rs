//! Turns a draw list into pixels.

mod buffers;
mod culling;
mod device;
mod faults;
mod heap;
mod passes;
mod pipelines;
mod renderer;
mod resources;
mod target;
mod textures;
mod uniforms;
mod uploads;

pub use device::Gpu;
pub use faults::{Faults, LossHistory};
pub use renderer::Renderer;
pub use target::RenderTarget;
