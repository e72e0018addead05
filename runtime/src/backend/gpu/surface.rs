//! Draws on a window, or on a page's canvas.

use super::{Gpu, RenderTarget, Renderer};
use crate::base::Result;
use crate::draw::DrawList;
use glam::UVec2;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use wgpu::CurrentSurfaceTexture;

pub struct Surface {
    /// It is dropped before the surface, since the queue of a lost GPU holds on to the surface's last picture.
    renderer: Renderer,
    target: RenderTarget,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    /// Whether the surface must be configured before the next frame.
    is_outdated: bool,
    instance: wgpu::Instance,
    destination: Box<dyn Fn() -> wgpu::SurfaceTarget<'static>>,
}

/// A surface keeps a picture that a lost GPU can neither show nor discard, and wgpu panics when it drops such a surface.
/// It lets go of the picture only if that is dropped while unwinding, so this unwinds, which prints nothing.
fn abandon(frame: wgpu::SurfaceTexture) {
    _ = catch_unwind(AssertUnwindSafe(move || {
        let _dropped = frame;
        resume_unwind(Box::new(()))
    }));
}

impl Surface {
    /// `destination` gives the window or the canvas. It is called again if the system takes the surface away.
    pub fn new(
        instance: wgpu::Instance,
        destination: impl Fn() -> wgpu::SurfaceTarget<'static> + 'static,
        msaa: u32,
    ) -> Result<Self> {
        let surface = instance.create_surface(destination()).map_err(Gpu::unusable)?;
        let (gpu, adapter) = Gpu::open(&instance, Some(&surface))?;
        let mut config =
            surface.get_default_config(&adapter, 1, 1).ok_or_else(|| Gpu::unusable("it cannot draw on this window"))?;
        // The shader encodes sRGB itself, so the surface must not do it again.
        let is_plain = |format: &wgpu::TextureFormat| {
            matches!(format, wgpu::TextureFormat::Bgra8Unorm | wgpu::TextureFormat::Rgba8Unorm)
        };
        config.format = surface.get_capabilities(&adapter).formats.into_iter().find(is_plain).unwrap_or(config.format);
        let renderer = Renderer::with_format(gpu, msaa, config.format);
        let target = renderer.target(UVec2::ONE);
        Ok(Self { surface, config, is_outdated: true, renderer, target, instance, destination: Box::new(destination) })
    }

    pub fn gpu(&self) -> &Gpu {
        self.renderer.gpu()
    }

    /// Returns whether a picture was shown. `size` is the window's, in physical pixels.
    pub fn present(&mut self, list: &DrawList, size: UVec2, vsync: bool) -> Result<bool> {
        let gpu = self.gpu().clone();
        let size = size.min(UVec2::splat(gpu.device.limits().max_texture_dimension_2d));
        if self.target.size != size {
            self.target = self.renderer.target(size);
            self.is_outdated = true;
        }
        let mode = if vsync { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
        if std::mem::take(&mut self.is_outdated) || self.config.present_mode != mode {
            self.config.present_mode = mode;
            self.config.width = size.x;
            self.config.height = size.y;
            self.surface.configure(&gpu.device, &self.config);
            // wgpu panics if a surface that it could not configure is used.
            gpu.check()?;
        }
        let frame = self.acquire()?;
        let is_shown = frame.is_some();
        if let Some(frame) = frame {
            self.renderer.draw_on(&frame.texture, &mut self.target, list);
            if gpu.faults.loss().is_some() && cfg!(panic = "unwind") {
                abandon(frame);
            } else {
                gpu.queue.present(frame);
            }
        }
        gpu.check()?;
        Ok(is_shown)
    }

    /// The texture to draw on, unless this frame has to be skipped.
    fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        match self.surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) => return Ok(Some(frame)),
            CurrentSurfaceTexture::Suboptimal(frame) => {
                self.is_outdated = true;
                return Ok(Some(frame));
            }
            CurrentSurfaceTexture::Outdated => self.is_outdated = true,
            CurrentSurfaceTexture::Lost => {
                self.surface = self.instance.create_surface((self.destination)()).map_err(Gpu::unusable)?;
                self.is_outdated = true;
            }
            // The cause of a failed validation is among the GPU's faults.
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded | CurrentSurfaceTexture::Validation => {}
        }
        Ok(None)
    }
}
