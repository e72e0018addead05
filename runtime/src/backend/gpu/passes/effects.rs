//! A camera's ScreenEffects. Each reads a copy of the light so far, and replaces it.

use super::{ViewInput, ViewPass, color_pass};
use crate::assets::shader::MAX_PARAMETERS;
use crate::backend::gpu::pipelines::{PipelineKey, Stage};
use crate::backend::gpu::resources::SceneResources;
use glam::Vec4;

pub(super) struct EffectsPass;

impl ViewPass for EffectsPass {
    fn encode(&mut self, encoder: &mut wgpu::CommandEncoder, resources: &mut SceneResources, view: &ViewInput) {
        let Some(copy) = &view.targets.scene_copy else { return };
        let light = &view.targets.light.view;
        for effect in view.effects {
            resources.filters().copy(encoder, light, copy, effect.shader.needs.reads_color);
            let mut values = effect.values.clone();
            values.resize(MAX_PARAMETERS, Vec4::ZERO);
            let values = resources.gpu.buffer_with(&values, wgpu::BufferUsages::UNIFORM);
            let values = resources.gpu.group(&resources.pipelines.layouts.effect, [values.as_entire_binding()]);
            let key = PipelineKey { stage: Stage::Effect, lighting: view.lighting.of_frame(), samples: 1 };
            let mut pass = color_pass(encoder, light);
            pass.set_pipeline(resources.pipelines.get(key, Some(&effect.shader)));
            pass.set_bind_group(0, &view.frame_group, &[]);
            pass.set_bind_group(1, &values, &[]);
            pass.set_bind_group(2, &view.scene_group, &[]);
            pass.draw(0..3, 0..1);
        }
    }
}
