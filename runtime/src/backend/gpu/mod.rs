//! Turns a draw list into pixels.

mod gpu;
mod heap;
mod overlay;
mod pipelines;
mod plan;
mod post;
mod renderer;
mod shadows;
mod uploads;

pub use gpu::{Gpu, Target};
pub use renderer::Renderer;
