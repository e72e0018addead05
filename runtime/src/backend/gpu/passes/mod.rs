//! The render passes, each in a file of its own.

mod post;
mod scene;
pub(super) mod shadows;
mod ui;

pub(super) use ui::UiPass;

use super::Gpu;
use super::culling::VisibleSet;
use super::pipelines::Lighting;
use super::resources::SceneResources;
use super::target::ViewTargets;
use crate::components::Environment;
use glam::{Mat4, UVec2};

/// The passes that draw each camera's view, in order. `format` is that of the finished picture. [`UiPass`] follows
/// once, after every camera.
pub(super) fn view_passes(gpu: &Gpu, format: wgpu::TextureFormat) -> Vec<Box<dyn ViewPass>> {
    vec![
        Box::new(shadows::ShadowPass),
        Box::new(scene::MainPass),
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
    pub lighting: Lighting,
    /// For each shadow cascade in use, the matrix from the world to its map.
    pub cascades: &'a [Mat4],
    /// Whether to draw the editor's grid.
    pub has_grid: bool,
    pub targets: &'a ViewTargets,
    /// The finished picture, and the pixel in it at which this view's top left corner goes.
    pub output: &'a wgpu::TextureView,
    pub corner: UVec2,
}

/// With `resolve`, the samples themselves are not kept.
pub(super) fn color_attachment<'a>(
    view: &'a wgpu::TextureView,
    resolve: Option<&'a wgpu::TextureView>,
    load: wgpu::LoadOp<wgpu::Color>,
) -> Option<wgpu::RenderPassColorAttachment<'a>> {
    let store = if resolve.is_some() { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
    Some(wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: resolve,
        ops: wgpu::Operations { load, store },
    })
}

fn cleared_depth(view: &wgpu::TextureView, store: wgpu::StoreOp) -> Option<wgpu::RenderPassDepthStencilAttachment<'_>> {
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store });
    Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None })
}
