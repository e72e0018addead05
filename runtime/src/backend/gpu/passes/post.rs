//! From light to pixels: bloom, exposure and tone mapping.

use super::{ViewInput, ViewPass, color_attachment};
use crate::backend::gpu::Gpu;
use crate::backend::gpu::device::LIGHT_FORMAT;
use crate::backend::gpu::resources::SceneResources;
use crate::backend::gpu::target::{BLOOM_LEVELS, SampledTexture, sampled_layout};
use crate::components::ToneCurve;
use rustc_hash::FxHashMap;
use wgpu::{BlendState, LoadOp, RenderPipeline};

pub(super) struct PostProcess {
    /// Keeps only the light that is bright enough to bloom.
    threshold: RenderPipeline,
    downsample: RenderPipeline,
    /// Adds a level of the bloom to the next larger one.
    upsample: RenderPipeline,
    /// By the name of the entry point. Each is made when it is first needed.
    tone_maps: FxHashMap<&'static str, RenderPipeline>,
    module: wgpu::ShaderModule,
    layout: wgpu::BindGroupLayout,
    output_format: wgpu::TextureFormat,
}

impl PostProcess {
    pub fn new(gpu: &Gpu, output_format: wgpu::TextureFormat) -> Self {
        let layout = sampled_layout(gpu);
        let module = gpu.device.create_shader_module(wgpu::include_wgsl!("../shaders/post.wgsl"));
        let pipeline = |entry, blend| {
            let target = wgpu::ColorTargetState { format: LIGHT_FORMAT, blend, write_mask: wgpu::ColorWrites::ALL };
            gpu.flat_pipeline(&module, entry, &[Some(&layout)], &[], target)
        };
        let add = wgpu::BlendComponent {
            src_factor: wgpu::BlendFactor::One,
            dst_factor: wgpu::BlendFactor::One,
            ..Default::default()
        };
        Self {
            threshold: pipeline("threshold", None),
            downsample: pipeline("downsample", None),
            upsample: pipeline("upsample", Some(BlendState { color: add, alpha: add })),
            tone_maps: FxHashMap::default(),
            module,
            layout,
            output_format,
        }
    }
}

/// Begins a pass whose pipeline reads `inputs`.
fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    pipeline: &RenderPipeline,
    inputs: &[&SampledTexture],
    output: &wgpu::TextureView,
    load: LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    let color_attachments = &[color_attachment(output, load)];
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
    pass.set_pipeline(pipeline);
    for (index, input) in (0..).zip(inputs) {
        pass.set_bind_group(index, &input.group, &[]);
    }
    pass
}

impl ViewPass for PostProcess {
    fn encode(&mut self, encoder: &mut wgpu::CommandEncoder, resources: &mut SceneResources, view: &ViewInput) {
        let targets = view.targets;
        let environment = view.environment;
        let settings = [
            environment.exposure as f32,
            environment.bloom as f32 / BLOOM_LEVELS as f32,
            environment.contrast as f32,
            environment.saturation as f32,
        ];
        resources.gpu.queue.write_buffer(&targets.post_settings, 0, bytemuck::bytes_of(&settings));

        if view.environment.bloom > 0.0 {
            let clear = LoadOp::Clear(wgpu::Color::BLACK);
            begin(encoder, &self.threshold, &[&targets.light], &targets.bloom[0].view, clear).draw(0..3, 0..1);
            for [larger, smaller] in targets.bloom.array_windows() {
                begin(encoder, &self.downsample, &[larger], &smaller.view, clear).draw(0..3, 0..1);
            }
            for [larger, smaller] in targets.bloom.array_windows().rev() {
                begin(encoder, &self.upsample, &[smaller], &larger.view, LoadOp::Load).draw(0..3, 0..1);
            }
        }
        let entry = match environment.tone_curve {
            ToneCurve::Classic => "classic",
            ToneCurve::Neutral => "neutral",
            ToneCurve::AgX => "agx",
            ToneCurve::ACES => "aces",
        };
        let tone_map = self.tone_maps.entry(entry).or_insert_with(|| {
            resources.gpu.flat_pipeline(&self.module, entry, &[Some(&self.layout); 2], &[], self.output_format.into())
        });
        let mut pass = begin(encoder, tone_map, &[&targets.light, &targets.bloom[0]], view.output, LoadOp::Load);
        let corner = view.corner.as_vec2();
        let size = targets.size.as_vec2();
        pass.set_viewport(corner.x, corner.y, size.x, size.y, 0.0, 1.0);
        pass.draw(0..3, 0..1);
    }
}
