//! The render passes, each in a file of its own.

mod effects;
mod lamp_shadows;
mod occlusion;
mod post;
mod scene;
pub(super) mod shadows;
mod ui;

pub(super) use lamp_shadows::LampMaps;
pub(super) use ui::UiPass;

use super::Gpu;
use super::culling::VisibleSet;
use super::features::Lighting;
use super::options::Options;
use super::resources::SceneResources;
use super::target::ViewTargets;
use crate::components::Environment;
use crate::draw::draw_list::EffectItem;
use glam::{Mat4, UVec2};

/// The passes that draw each camera's view, in order. `format` is that of the finished picture. [`UiPass`] follows
/// once, after every camera.
pub(super) fn view_passes(gpu: &Gpu, format: wgpu::TextureFormat) -> Vec<Box<dyn ViewPass>> {
    vec![
        Box::new(shadows::ShadowPass),
        Box::new(lamp_shadows::LampShadowPass),
        Box::new(occlusion::DepthPass),
        Box::new(occlusion::OcclusionPass),
        Box::new(scene::MainPass),
        Box::new(effects::EffectsPass),
        // The passes above this one write light, and it turns that light into the finished picture.
        Box::new(post::PostProcess::new(gpu, format)),
    ]
}

/// One stage in drawing a camera's view.
pub(super) trait ViewPass: Send {
    fn encode(&mut self, encoder: &mut wgpu::CommandEncoder, resources: &mut SceneResources, view: &ViewInput);
}

/// What the passes are told about the view that is being drawn.
pub(super) struct ViewInput<'a> {
    pub visible: &'a VisibleSet<'a>,
    pub environment: &'a Environment,
    pub effects: &'a [EffectItem],
    pub options: &'a Options,
    pub lighting: Lighting,
    pub clip_from_world: Mat4,
    /// Whether anything reads [`ViewTargets::opaque_depths`].
    pub needs_depths: bool,
    /// Bind groups 0 and 2.
    pub frame_group: wgpu::BindGroup,
    pub scene_group: wgpu::BindGroup,
    /// For each shadow cascade in use, the matrix from the world to its map.
    pub cascades: &'a [Mat4],
    /// Whether to draw the editor's grid.
    pub has_grid: bool,
    pub targets: &'a ViewTargets,
    /// The finished picture, and the pixel in it at which this view's top left corner goes.
    pub output: &'a wgpu::TextureView,
    pub corner: UVec2,
}

pub(super) fn color_attachment(
    view: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> Option<wgpu::RenderPassColorAttachment<'_>> {
    let ops = wgpu::Operations { load, store: wgpu::StoreOp::Store };
    Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })
}

/// Begins a pass that replaces all of one texture.
pub(super) fn color_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    output: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    let color_attachments = &[color_attachment(output, wgpu::LoadOp::Clear(wgpu::Color::BLACK))];
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() })
}

pub(super) fn cleared_depth(
    view: &wgpu::TextureView,
    store: wgpu::StoreOp,
) -> Option<wgpu::RenderPassDepthStencilAttachment<'_>> {
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store });
    Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None })
}
