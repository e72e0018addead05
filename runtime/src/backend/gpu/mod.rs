//! Turns a draw list into pixels.

mod buffers;
mod clusters;
mod culling;
mod detail;
mod device;
mod faults;
mod features;
mod filters;
#[cfg(not(target_family = "wasm"))]
mod heap;
mod lights;
mod occluders;
mod options;
mod passes;
mod pipelines;
mod renderer;
mod resources;
mod surface;
mod table;
mod target;
mod textures;
mod uniforms;
mod uploads;

pub use device::Gpu;
pub use faults::{Faults, LossHistory};
pub use renderer::{Renderer, Work};
pub use surface::Surface;
pub use target::RenderTarget;
