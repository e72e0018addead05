//! The window, and drawing the game on it.

use crate::backend::gpu::{Gpu, RenderTarget, Renderer};
use crate::base::{Code, Error, Problem};
use crate::engine::Engine;
use crate::files::Settings;
use glam::UVec2;
use std::sync::Arc;
use std::time::Duration;
use winit::dpi::PhysicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::{CursorGrabMode, Window};

pub(super) fn no_window(error: impl std::fmt::Display) -> Problem {
    Problem::error(
        Code::Unavailable,
        "the window",
        format!("it cannot be opened: {error}; run this on a desktop, or pass --headless"),
    )
}

fn no_gpu(error: Error) -> Problem {
    Problem::error(Code::Unavailable, "the window", format!("{error}, or pass --headless"))
}

pub(super) struct GameWindow {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    renderer: Renderer,
    target: RenderTarget,
    window: Arc<Window>,
    is_captured: bool,
    is_typing: bool,
}

impl GameWindow {
    pub fn open(events: &ActiveEventLoop, settings: &Settings) -> Result<Self, Problem> {
        let size = PhysicalSize::new(settings.window.width, settings.window.height);
        let window = Arc::new(
            events
                .create_window(Window::default_attributes().with_title(&settings.name).with_inner_size(size))
                .map_err(no_window)?,
        );
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(
            events.owned_display_handle(),
        )));
        let surface = instance.create_surface(window.clone()).map_err(Gpu::unusable).map_err(no_gpu)?;
        let (gpu, adapter) = Gpu::open(&instance, Some(&surface)).map_err(no_gpu)?;
        let mut config = surface
            .get_default_config(&adapter, 1, 1)
            .ok_or_else(|| no_gpu(Gpu::unusable("it cannot draw on this window")))?;
        // The shader encodes sRGB itself, so the surface must not do it again.
        let is_plain = |format: &wgpu::TextureFormat| {
            matches!(format, wgpu::TextureFormat::Bgra8Unorm | wgpu::TextureFormat::Rgba8Unorm)
        };
        config.format = surface.get_capabilities(&adapter).formats.into_iter().find(is_plain).unwrap_or(config.format);
        config.present_mode =
            if settings.window.vsync { wgpu::PresentMode::AutoVsync } else { wgpu::PresentMode::AutoNoVsync };
        surface.configure(&gpu.device, &config);
        let renderer = Renderer::with_format(gpu, settings.render.msaa, config.format);
        Ok(Self {
            surface,
            config,
            target: renderer.target(UVec2::ONE),
            renderer,
            window,
            is_captured: false,
            is_typing: false,
        })
    }

    pub fn gpu(&self) -> &Gpu {
        self.renderer.gpu()
    }

    pub fn size(&self) -> UVec2 {
        UVec2::from(<[u32; 2]>::from(self.window.inner_size())).max(UVec2::ONE)
    }

    pub fn present(&mut self, game: &Engine) {
        let gpu = self.renderer.gpu().clone();
        if self.target.size != self.size() {
            self.target = self.renderer.target(self.size());
            self.config.width = self.target.size.x;
            self.config.height = self.target.size.y;
            self.surface.configure(&gpu.device, &self.config);
        }
        let frame = match self.surface.get_current_texture() {
            wgpu::CurrentSurfaceTexture::Success(frame) | wgpu::CurrentSurfaceTexture::Suboptimal(frame) => frame,
            // A hidden window does not wait for the display, so without this the game would spin.
            wgpu::CurrentSurfaceTexture::Occluded => return std::thread::sleep(Duration::from_millis(16)),
            _ => return self.surface.configure(&gpu.device, &self.config),
        };
        self.renderer.draw_on(&frame.texture, &mut self.target, &game.draw_list());
        gpu.queue.present(frame);
    }

    pub fn is_captured(&self) -> bool {
        self.is_captured
    }

    /// Hides the pointer and holds it in place, or lets it go.
    pub fn set_captured(&mut self, is_captured: bool) {
        if self.is_captured == is_captured {
            return;
        }
        self.is_captured = is_captured;
        if !is_captured {
            _ = self.window.set_cursor_grab(CursorGrabMode::None);
        } else if self.window.set_cursor_grab(CursorGrabMode::Locked).is_err() {
            // Each system supports only one of the two ways to hold the pointer.
            _ = self.window.set_cursor_grab(CursorGrabMode::Confined);
        }
        self.window.set_cursor_visible(!is_captured);
    }

    pub fn is_typing(&self) -> bool {
        self.is_typing
    }

    /// Offers the system's input method, or withdraws it.
    pub fn set_typing(&mut self, is_typing: bool) {
        if self.is_typing != is_typing {
            self.is_typing = is_typing;
            self.window.set_ime_allowed(is_typing);
        }
    }
}
