//! Draws scenes into textures that egui shows.

use super::theme;
use cuelight_runtime::glam::UVec2;
use cuelight_runtime::render::{DrawList, Gpu, Renderer, Target, View};
use eframe::egui::{self, Rect, TextureId, Ui};
use eframe::egui_wgpu::RenderState;
use eframe::wgpu::FilterMode;

/// What all the views share.
pub struct Painter {
    state: RenderState,
    /// With the setting for smoothing that it was made for.
    renderer: Option<(u32, Renderer)>,
}

impl Painter {
    pub fn new(state: RenderState) -> Self {
        Self { state, renderer: None }
    }
}

/// A picture is drawn again only when one of these differs.
#[derive(Clone, Copy, PartialEq)]
pub struct Shot {
    /// Stands for the draw list.
    pub revision: u64,
    /// With none, the scene's own cameras.
    pub view: Option<View>,
    pub grid: bool,
    pub msaa: u32,
}

struct Picture {
    target: Target,
    texture: TextureId,
    shot: Shot,
    size: UVec2,
    state: RenderState,
}

impl Drop for Picture {
    fn drop(&mut self) {
        self.state.renderer.write().free_texture(&self.texture);
    }
}

#[derive(Default)]
pub struct Canvas(Option<Picture>);

impl Canvas {
    pub fn show(&mut self, ui: &Ui, painter: Option<&mut Painter>, rect: Rect, list: &DrawList, shot: Shot) {
        let Some(Painter { state, renderer }) = painter.filter(|_| rect.is_positive()) else { return };
        renderer.take_if(|(msaa, _)| *msaa != shot.msaa);
        let gpu = || Gpu { device: state.device.clone(), queue: state.queue.clone() };
        let (_, renderer) = renderer.get_or_insert_with(|| (shot.msaa, Renderer::new(gpu(), shot.msaa)));
        let pixels = (rect.size() * ui.ctx().pixels_per_point()).round();
        let size = UVec2::new(pixels.x as u32, pixels.y as u32);
        self.0.take_if(|picture| picture.size != size || picture.shot.msaa != shot.msaa);
        let is_current = self.0.as_ref().is_some_and(|picture| picture.shot == shot);
        let picture = self.0.get_or_insert_with(|| {
            let target = renderer.target(size);
            let texture =
                state.renderer.write().register_native_texture(&state.device, &target.color, FilterMode::Linear);
            Picture { target, texture, shot, size, state: state.clone() }
        });
        if !is_current {
            match &shot.view {
                Some(view) => renderer.draw_from(&mut picture.target, list, view, shot.grid),
                None => renderer.draw(&mut picture.target, list),
            }
            picture.shot = shot;
        }
        ui.painter().image(
            picture.texture,
            rect,
            Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0)),
            theme::STRONG,
        );
    }
}
