//! Draws the game's UI over the finished picture.

use super::Target;
use super::gpu::{Gpu, attachment};
use super::pipelines::{PICTURE, SAMPLER};
use super::uploads::upload_image;
use crate::assets::font::MARGIN;
use crate::assets::texture::Image;
use crate::systems::ui::{Area, Content, Quad};
use glam::Vec2;
use rustc_hash::FxHashMap;
use wgpu::BindingResource;

/// A picture's or a paragraph's number, and for a paragraph the size of its em.
type Key = (u64, u32);

pub(super) struct Overlay {
    layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    pipeline: wgpu::RenderPipeline,
    /// What the last drawing used, each with its size in pixels.
    textures: FxHashMap<Key, (wgpu::BindGroup, Vec2)>,
}

impl Overlay {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let (layout, module) =
            (gpu.layout(&[PICTURE, SAMPLER]), &gpu.device.create_shader_module(wgpu::include_wgsl!("overlay.wgsl")));
        let attributes = &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4];
        let buffer = wgpu::VertexBufferLayout {
            array_stride: size_of::<[[f32; 4]; 4]>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes,
        };
        let target = wgpu::ColorTargetState {
            format,
            blend: Some(wgpu::BlendState::ALPHA_BLENDING),
            write_mask: wgpu::ColorWrites::COLOR,
        };
        let pipeline = gpu.flat_pipeline(module, "paint", &[Some(&layout)], &[Some(buffer)], target);
        let smooth = wgpu::FilterMode::Linear;
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: smooth,
            min_filter: smooth,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        Self { layout, sampler, pipeline, textures: FxHashMap::default() }
    }

    /// `whole` is the size that the quads were laid out in.
    pub fn draw(&mut self, gpu: &Gpu, target: &Target, quads: &[Quad], whole: Vec2) {
        let (pixels, mut unused) = (target.size.as_vec2(), std::mem::take(&mut self.textures));
        let (scale, mut numbers, mut groups) = (pixels.y / whole.y, Vec::new(), Vec::new());
        let snapped =
            |area: Area| [(area.corner * scale).round(), (area.end() * scale).round() - (area.corner * scale).round()];
        for quad in quads.iter().filter(|it| it.color.w > 0.0) {
            let (key, em) = match &quad.content {
                Content::Text(paragraph, em) => ((paragraph.key, paragraph.fitting(em * scale).to_bits()), em * scale),
                Content::Picture(image) => ((image.id, 0), 0.0),
                _ => ((0, 0), 0.0),
            };
            let (group, size) = self.textures.entry(key).or_insert_with(|| {
                unused.remove(&key).unwrap_or_else(|| {
                    let image = match &quad.content {
                        Content::Text(paragraph, _) => paragraph.picture(f32::from_bits(key.1)),
                        Content::Picture(image) => image.clone(),
                        _ => Image::white(),
                    };
                    let view = upload_image(gpu, &image, false, key.1 == 0);
                    (
                        gpu.group(
                            &self.layout,
                            [BindingResource::TextureView(&view), BindingResource::Sampler(&self.sampler)],
                        ),
                        image.size(),
                    )
                })
            });
            let (mut area, ring) =
                (snapped(quad.area), if let Content::Ring(width) = quad.content { width * scale } else { 0.0 });
            if key.1 != 0 {
                let stretch = em / f32::from_bits(key.1);
                area = [area[0] - MARGIN * stretch, *size * stretch];
            }
            let four = |[corner, size]: [Vec2; 2]| [corner.x, corner.y, size.x, size.y];
            numbers.push([
                four(area),
                four(snapped(quad.clip)),
                quad.color.to_array(),
                [quad.radius * scale, ring, pixels.x, pixels.y],
            ]);
            groups.push(group.clone());
        }
        if numbers.is_empty() {
            return;
        }
        let (mut encoder, buffer) =
            (gpu.device.create_command_encoder(&Default::default()), gpu.filled(&numbers, wgpu::BufferUsages::VERTEX));
        let color_attachments = &[attachment(&target.color, None, wgpu::LoadOp::Load)];
        let mut pass =
            encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
        pass.set_pipeline(&self.pipeline);
        for (index, group) in groups.iter().enumerate() {
            pass.set_bind_group(0, group, &[]);
            pass.set_vertex_buffer(0, buffer.slice((index * size_of_val(&numbers[0])) as u64..));
            pass.draw(0..4, 0..1);
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }
}
