//! From light to pixels: bloom, exposure and tone mapping.

use super::gpu::{DEPTH_FORMAT, Gpu, LIGHT_FORMAT, attachment};
use super::pipelines::{PICTURE, SAMPLER, UNIFORM};
use crate::components::Environment;
use glam::UVec2;
use wgpu::{BindGroup, BindingResource, LoadOp, RenderPipeline, TextureUsages, TextureView};

const BLOOM_LEVELS: u32 = 4;

/// The textures that one camera draws into.
pub(super) struct Film {
    pub size: UVec2,
    pub multisampled: Option<TextureView>,
    pub depth: TextureView,
    /// The scene's light, then its glow at a quarter of the size and ever smaller. Each with the group that reads it.
    pub levels: Vec<(TextureView, BindGroup)>,
}

pub(super) struct Post {
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    settings: wgpu::Buffer,
    /// Finding what glows, shrinking it, spreading it, and the final picture.
    pipelines: [RenderPipeline; 4],
}

impl Post {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let (device, layout) = (&gpu.device, gpu.layout(&[PICTURE, SAMPLER, UNIFORM]));
        let module = &device.create_shader_module(wgpu::include_wgsl!("post.wgsl"));
        let add = wgpu::BlendComponent {
            src_factor: wgpu::BlendFactor::One,
            dst_factor: wgpu::BlendFactor::One,
            ..Default::default()
        };
        let pipeline = |entry: &str| {
            let (format, groups) = if entry == "finish" { (format, 2) } else { (LIGHT_FORMAT, 1) };
            let (blend, bind_group_layouts) = (
                (entry == "spread").then_some(wgpu::BlendState { color: add, alpha: add }),
                &[Some(&layout); 2][..groups],
            );
            gpu.flat_pipeline(
                module,
                entry,
                bind_group_layouts,
                &[],
                wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL },
            )
        };
        let pipelines = ["glow", "shrink", "spread", "finish"].map(pipeline);
        Self {
            sampler: gpu.smooth_sampler(None),
            settings: gpu.buffer(16, wgpu::BufferUsages::UNIFORM),
            pipelines,
            layout,
        }
    }

    pub fn film(&self, gpu: &Gpu, size: UVec2, samples: u32) -> Film {
        let level = |level: u32| {
            let size = (size >> if level == 0 { 0 } else { level + 1 }).max(UVec2::ONE);
            let view = gpu.texture(size, LIGHT_FORMAT, 1, TextureUsages::TEXTURE_BINDING);
            let group = gpu.group(
                &self.layout,
                [
                    BindingResource::TextureView(&view),
                    BindingResource::Sampler(&self.sampler),
                    self.settings.as_entire_binding(),
                ],
            );
            (view, group)
        };
        Film {
            size,
            multisampled: (samples > 1).then(|| gpu.texture(size, LIGHT_FORMAT, samples, TextureUsages::empty())),
            depth: gpu.texture(size, DEPTH_FORMAT, samples, TextureUsages::empty()),
            levels: (0..=BLOOM_LEVELS).map(level).collect(),
        }
    }

    /// Puts the film's picture on `target`, with its top left at `corner`.
    pub fn develop(
        &self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        film: &Film,
        environment: &Environment,
        target: &TextureView,
        corner: UVec2,
    ) {
        let settings = [environment.exposure as f32, environment.bloom as f32 / BLOOM_LEVELS as f32, 0.0, 0.0];
        gpu.queue.write_buffer(&self.settings, 0, bytemuck::bytes_of(&settings));
        let mut run = |stage: usize, from: &[usize], to: &TextureView| {
            let load = if stage < 2 { LoadOp::Clear(wgpu::Color::BLACK) } else { LoadOp::Load };
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[attachment(to, None, load)],
                ..Default::default()
            });
            if to == target {
                pass.set_viewport(corner.x as f32, corner.y as f32, film.size.x as f32, film.size.y as f32, 0.0, 1.0);
            }
            pass.set_pipeline(&self.pipelines[stage]);
            (0..).zip(from).for_each(|(index, &level)| pass.set_bind_group(index, &film.levels[level].1, &[]));
            pass.draw(0..3, 0..1);
        };
        if environment.bloom > 0.0 {
            (1..film.levels.len()).for_each(|level| run(usize::from(level > 1), &[level - 1], &film.levels[level].0));
            (2..film.levels.len()).rev().for_each(|level| run(2, &[level], &film.levels[level - 1].0));
        }
        run(3, &[0, 1], target);
    }
}
