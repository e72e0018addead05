//! The main pass: opaque meshes, then the sky and the grid, then transparent meshes.

use super::{ViewInput, ViewPass, cleared_depth, color_attachment};
use crate::backend::gpu::pipelines::{Lighting, PipelineKey};
use crate::backend::gpu::resources::SceneResources;
use wgpu::{LoadOp, StoreOp};

pub(super) struct MainPass;

impl ViewPass for MainPass {
    fn encode(&mut self, encoder: &mut wgpu::CommandEncoder, resources: &mut SceneResources, view: &ViewInput) {
        let light = &view.targets.light.view;
        let clear = LoadOp::Clear(wgpu::Color::BLACK);
        let color = match &view.targets.multisampled {
            Some(samples) => color_attachment(samples, Some(light), clear),
            None => color_attachment(light, None, clear),
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[color],
            depth_stencil_attachment: cleared_depth(&view.targets.depth, StoreOp::Discard),
            ..Default::default()
        });
        pass.set_bind_group(0, &resources.cascades[0].group, &[]);
        pass.set_bind_group(2, &resources.shadow_group, &[]);

        let mesh_pipeline = |features| PipelineKey::Mesh(features, view.lighting);
        resources.draw_meshes(&mut pass, &view.visible.opaque, mesh_pipeline);
        resources.draw_backdrop(
            &mut pass,
            PipelineKey::Sky(Lighting { has_fog: view.lighting.has_fog, ..Lighting::default() }),
        );
        if view.has_grid {
            resources.draw_backdrop(&mut pass, PipelineKey::Grid);
        }
        resources.draw_meshes(&mut pass, &view.visible.transparent, mesh_pipeline);
    }
}
