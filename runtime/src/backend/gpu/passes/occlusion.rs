//! The depths of the opaque things, and the ambient occlusion that is found from them.

use super::{ViewInput, ViewPass, color_pass};
use crate::backend::gpu::pipelines::Stage;
use crate::backend::gpu::resources::SceneResources;
use wgpu::BindingResource::{Sampler, TextureView};

/// The main pass's own depths may be multisampled, and WebGL2 cannot read such a texture.
pub(super) struct DepthPass;

impl ViewPass for DepthPass {
    fn encode(&mut self, encoder: &mut wgpu::CommandEncoder, resources: &mut SceneResources, view: &ViewInput) {
        if let Some(depths) = &view.targets.opaque_depths
            && view.needs_depths
        {
            resources.draw_depths(
                encoder,
                (depths, view.clip_from_world),
                &view.visible.opaque,
                view.options,
                view.lighting.is_orthographic,
            );
        }
    }
}

pub(super) struct OcclusionPass;

impl ViewPass for OcclusionPass {
    fn encode(&mut self, encoder: &mut wgpu::CommandEncoder, resources: &mut SceneResources, view: &ViewInput) {
        if let Some(depths) = &view.targets.opaque_depths
            && let Some([noisy, blurred]) = &view.targets.openness
            && view.lighting.has_occlusion
        {
            for (stage, source, output) in [(Stage::Occlusion, depths, noisy), (Stage::OcclusionBlur, noisy, blurred)] {
                let layout = &resources.pipelines.layouts.occlusion;
                let source = resources.gpu.group(layout, [TextureView(source), Sampler(&resources.texel_sampler)]);
                let mut pass = color_pass(encoder, output);
                pass.set_bind_group(0, &view.frame_group, &[]);
                pass.set_bind_group(1, &source, &[]);
                resources.draw_screen(&mut pass, stage, view, 1);
            }
        }
    }
}
