//! The main pass: opaque meshes, then the sky and the grid, then transparent meshes and glass.

use super::{ViewInput, ViewPass};
use crate::backend::gpu::pipelines::Stage;
use crate::backend::gpu::resources::SceneResources;
use wgpu::{LoadOp, Operations, StoreOp};

pub(super) struct MainPass;

/// The pass is split in two where something first needs a copy of what is behind it.
fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    view: &ViewInput,
    is_first: bool,
    is_last: bool,
) -> wgpu::RenderPass<'a> {
    let light = &view.targets.light.view;
    let multisampled = view.targets.multisampled.as_ref();
    let kept_for_later = if is_last { StoreOp::Discard } else { StoreOp::Store };
    let color = wgpu::RenderPassColorAttachment {
        view: multisampled.unwrap_or(light),
        depth_slice: None,
        resolve_target: multisampled.and(Some(light)),
        ops: Operations {
            load: if is_first { LoadOp::Clear(wgpu::Color::BLACK) } else { LoadOp::Load },
            store: if multisampled.is_some() { kept_for_later } else { StoreOp::Store },
        },
    };
    let has_no_depths = is_first && !view.lighting.wants_depth_prepass();
    let depth_ops =
        Some(Operations { load: if has_no_depths { LoadOp::Clear(0.0) } else { LoadOp::Load }, store: kept_for_later });
    let depth = wgpu::RenderPassDepthStencilAttachment { view: &view.targets.depth, depth_ops, stencil_ops: None };
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(color)],
        depth_stencil_attachment: Some(depth),
        ..Default::default()
    });
    pass.set_bind_group(0, &view.frame_group, &[]);
    pass.set_bind_group(2, &view.scene_group, &[]);
    pass
}

impl ViewPass for MainPass {
    fn encode(&mut self, encoder: &mut wgpu::CommandEncoder, resources: &mut SceneResources, view: &ViewInput) {
        let late = &view.visible.late;
        let first_glass = late.iter().position(|draw| draw.batch.surface.reads_scene_color(view.options));
        let (behind_glass, from_glass) = late.split_at(first_glass.unwrap_or(late.len()));

        if view.lighting.wants_depth_prepass() {
            let depths = (&view.targets.depth, view.clip_from_world);
            resources.draw_depths(encoder, depths, &view.visible.opaque, view.options, view.lighting.is_orthographic);
        }
        let mut pass = begin(encoder, view, true, from_glass.is_empty());
        resources.draw_meshes(&mut pass, &view.visible.opaque, view);
        resources.draw_screen(&mut pass, Stage::Sky, view, view.options.samples);
        if view.has_grid {
            resources.draw_screen(&mut pass, Stage::Grid, view, view.options.samples);
        }
        resources.draw_meshes(&mut pass, behind_glass, view);
        drop(pass);

        if let Some(copy) = &view.targets.scene_copy
            && !from_glass.is_empty()
        {
            resources.filters().copy(encoder, &view.targets.light.view, copy, true);
            resources.draw_meshes(&mut begin(encoder, view, false, true), from_glass, view);
        }
    }
}
