//! Runs the passes for each camera of a draw list.

use super::culling::VisibleSet;
use super::device::COLOR_FORMAT;
use super::passes::{UiPass, ViewInput, ViewPass, color_attachment, view_passes};
use super::resources::SceneResources;
use super::target::ViewTargets;
use super::uniforms::FrameUniforms;
use super::{Gpu, RenderTarget};
use crate::draw::{DrawList, View};
use glam::UVec2;

pub struct Renderer {
    samples: u32,
    /// The format of the finished pictures.
    format: wgpu::TextureFormat,
    resources: SceneResources,
    passes: Vec<Box<dyn ViewPass>>,
    /// Made when a scene first has a UI.
    ui: Option<UiPass>,
}

impl Renderer {
    pub fn new(gpu: Gpu, msaa: u32) -> Self {
        Self::with_format(gpu, msaa, COLOR_FORMAT)
    }

    pub fn with_format(gpu: Gpu, msaa: u32, format: wgpu::TextureFormat) -> Self {
        super::heap::keep_freed_memory();
        let samples = if msaa > 1 { 4 } else { 1 };
        Self {
            samples,
            format,
            passes: view_passes(&gpu, format),
            resources: SceneResources::new(gpu, samples),
            ui: None,
        }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.resources.gpu
    }

    pub fn target(&self, size: UVec2) -> RenderTarget {
        RenderTarget::new(self.gpu(), size, self.format)
    }

    /// Draws what the scene's own cameras see, and its UI. The rest of the picture is black.
    pub fn draw(&mut self, target: &mut RenderTarget, list: &DrawList) {
        // A camera that fills the window hides all those before it.
        let first = list.cameras.iter().rposition(|camera| camera.view.viewport == View::WHOLE);
        if first.is_none() {
            self.clear(target);
        }
        for (index, camera) in list.cameras[first.unwrap_or(0)..].iter().enumerate() {
            self.render_view(target, index, list, &camera.view, &camera.layers, false);
        }
        if !list.ui.is_empty() {
            let gpu = &self.resources.gpu;
            self.ui.get_or_insert_with(|| UiPass::new(gpu, self.format)).draw(gpu, target, &list.ui, list.ui_size);
        }
    }

    /// Draws straight onto a window's texture, which saves copying the picture. It must have the target's size.
    pub fn draw_on(&mut self, texture: &wgpu::Texture, target: &mut RenderTarget, list: &DrawList) {
        let own = std::mem::replace(&mut target.color, texture.create_view(&Default::default()));
        self.draw(target, list);
        target.color = own;
    }

    /// Draws every layer, from a view that fills the picture.
    pub fn draw_from(&mut self, target: &mut RenderTarget, list: &DrawList, view: &View, has_grid: bool) {
        self.render_view(target, 0, list, &View { viewport: View::WHOLE, ..*view }, &[], has_grid);
    }

    fn clear(&self, target: &RenderTarget) {
        let mut encoder = self.gpu().device.create_command_encoder(&Default::default());
        let color_attachments = &[color_attachment(&target.color, None, wgpu::LoadOp::Clear(wgpu::Color::BLACK))];
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
        self.gpu().queue.submit([encoder.finish()]);
    }

    /// Draws the picture's view of this `index`.
    fn render_view(
        &mut self,
        target: &mut RenderTarget,
        index: usize,
        list: &DrawList,
        view: &View,
        layers: &[String],
        has_grid: bool,
    ) {
        let whole = target.size.as_vec2();
        let corner = (view.viewport[0] * whole).round().as_uvec2().min(target.size - 1);
        let end = ((view.viewport[0] + view.viewport[1]) * whole).round().as_uvec2().clamp(corner + 1, target.size);
        let size = end - corner;
        if target.views.get(index).is_none_or(|targets| targets.size != size) {
            target.views.truncate(index);
            target.views.push(ViewTargets::new(self.gpu(), size, self.samples));
        }

        let uniforms = FrameUniforms::new(list, view, whole);
        let visible = VisibleSet::new(list, layers, view.position, &uniforms.clip_from_world, uniforms.cascades());
        let input = ViewInput {
            visible: &visible,
            environment: &list.environment,
            lighting: uniforms.lighting(view),
            cascades: uniforms.cascades(),
            has_grid,
            targets: &target.views[index],
            output: &target.color,
            corner,
        };
        self.resources.begin_view(&uniforms, &visible);
        let mut encoder = self.gpu().device.create_command_encoder(&Default::default());
        for pass in &mut self.passes {
            pass.encode(&mut encoder, &mut self.resources, &input);
        }
        self.resources.end_view(encoder);
    }
}
