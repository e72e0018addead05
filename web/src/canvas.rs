//! The surface on a page's canvas.

use cuelight_runtime::Result;
use cuelight_runtime::backend::gpu::Surface;
use web_sys::HtmlCanvasElement;

#[cfg(target_family = "wasm")]
pub fn open_surface(canvas: HtmlCanvasElement, msaa: u32) -> Result<Surface> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
    Surface::new(instance, move || wgpu::SurfaceTarget::Canvas(canvas.clone()), msaa)
}

/// wgpu knows of canvases only in a page. With this, the lints can check the rest of the crate on any system.
#[cfg(not(target_family = "wasm"))]
pub fn open_surface(_: HtmlCanvasElement, _: u32) -> Result<Surface> {
    Err("there is no canvas outside a page".into())
}
