//! Renders scenes into textures that egui shows.

use super::theme;
use cuelight_runtime::backend::gpu::{Gpu, RenderTarget, Renderer};
use cuelight_runtime::draw::{DrawList, View};
use cuelight_runtime::glam::UVec2;
use eframe::egui::{Context, Pos2, Rect, TextureId, Ui, pos2};
use eframe::egui_wgpu::RenderState;
use eframe::wgpu::FilterMode;
use std::time::{Duration, Instant};

/// The one renderer that all viewports share.
pub struct SharedRenderer {
    /// It is turned off when drawing scenes makes the GPU fail again and again.
    pub is_enabled: bool,
    state: RenderState,
    gpu: Gpu,
    /// Made on first use, and again when the MSAA sample count, stored beside it, changes.
    renderer: Option<(u32, Renderer)>,
}

impl SharedRenderer {
    pub fn new(state: RenderState, ctx: &Context) -> Self {
        let mut gpu = Gpu::new(state.device.clone(), state.queue.clone());
        let ctx = ctx.clone();
        gpu.decode_in_background(move || ctx.request_repaint());
        Self { is_enabled: true, gpu, state, renderer: None }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }
}

/// How a viewport is rendered. It is rendered again only when these or its size change.
#[derive(Clone, Copy, PartialEq)]
pub struct RenderParams {
    /// Changes whenever the draw list does.
    pub revision: u64,
    /// `None` renders through the scene's own cameras.
    pub view: Option<View>,
    pub grid: bool,
    pub msaa: u32,
}

struct RenderedImage {
    target: RenderTarget,
    texture: TextureId,
    params: RenderParams,
    size: UVec2,
    /// How many pictures had reached the GPU when it was rendered, if others were still being decoded.
    incomplete_at: Option<u64>,
    state: RenderState,
}

impl Drop for RenderedImage {
    fn drop(&mut self) {
        self.state.renderer.write().free_texture(&self.texture);
    }
}

/// A rectangle of the window that shows a draw list.
#[derive(Default)]
pub struct Viewport {
    image: Option<RenderedImage>,
}

impl Viewport {
    /// Shows nothing without a renderer, as in an editor that has no GPU. If the list had to be drawn, gives the time
    /// and the draw calls that this took.
    pub fn show(
        &mut self,
        ui: &Ui,
        renderer: Option<&mut SharedRenderer>,
        rect: Rect,
        list: &DrawList,
        params: RenderParams,
    ) -> Option<(Duration, usize)> {
        let Some(SharedRenderer { is_enabled: true, state, gpu, renderer }) = renderer else { return None };
        if !rect.is_positive() {
            return None;
        }
        renderer.take_if(|(msaa, _)| *msaa != params.msaa);
        let (_, renderer) = renderer.get_or_insert_with(|| (params.msaa, Renderer::new(gpu.clone(), params.msaa)));
        let pixels = (rect.size() * ui.ctx().pixels_per_point()).round();
        let size = UVec2::new(pixels.x as u32, pixels.y as u32);
        self.image.take_if(|image| image.size != size || image.params.msaa != params.msaa);
        let pictures = gpu.receive_pictures();
        let is_current = self
            .image
            .as_ref()
            .is_some_and(|image| image.params == params && image.incomplete_at.is_none_or(|it| it == pictures));
        let image = self.image.get_or_insert_with(|| {
            let target = renderer.target(size);
            let texture =
                state.renderer.write().register_native_texture(&state.device, &target.color, FilterMode::Linear);
            RenderedImage { target, texture, params, size, incomplete_at: None, state: state.clone() }
        });
        let began = Instant::now();
        if !is_current {
            match &params.view {
                Some(view) => renderer.draw_from(&mut image.target, list, view, params.grid),
                None => renderer.draw(&mut image.target, list),
            }
            image.params = params;
            image.incomplete_at = gpu.awaits_pictures().then_some(pictures);
        }
        let whole_texture = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
        ui.painter().image(image.texture, rect, whole_texture, theme::STRONG);
        (!is_current).then(|| (began.elapsed(), renderer.work.draw_calls))
    }
}
