//! Draws the game's UI over the finished picture.

use super::color_attachment;
use crate::assets::font::MARGIN;
use crate::assets::texture::Image;
use crate::backend::gpu::pipelines::{SAMPLER, TEXTURE};
use crate::backend::gpu::uploads::upload_image;
use crate::backend::gpu::{Gpu, RenderTarget};
use crate::components::Filter;
use crate::systems::ui::{Area, Content, Quad};
use glam::Vec2;
use rustc_hash::FxHashMap;
use wgpu::BindingResource;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum TextureKey {
    White,
    /// A picture's id, and whether it is enlarged without smoothing.
    Picture(u64, bool),
    /// A paragraph's key, and the bits of the em size in pixels that it is rasterised at.
    Text(u64, u32),
}

/// The layout of `Quad` in `ui.wgsl`.
type QuadInstance = [[f32; 4]; 4];
pub(crate) struct UiPass {
    layout: wgpu::BindGroupLayout,
    /// A smooth one, and one for pixel art.
    samplers: [wgpu::Sampler; 2],
    pipeline: wgpu::RenderPipeline,
    /// The textures that the last drawing used, each with its size in pixels.
    textures: FxHashMap<TextureKey, (wgpu::BindGroup, Vec2)>,
}

impl UiPass {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let layout = gpu.layout(&[TEXTURE, SAMPLER]);
        let module = &gpu.device.create_shader_module(wgpu::include_wgsl!("../shaders/ui.wgsl"));
        let attributes = &wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4];
        let buffer = wgpu::VertexBufferLayout {
            array_stride: size_of::<QuadInstance>() as u64,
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
        let samplers = [smooth, wgpu::FilterMode::Nearest].map(|mag_filter| {
            gpu.device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter,
                min_filter: smooth,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            })
        });
        Self { layout, samplers, pipeline, textures: FxHashMap::default() }
    }

    fn upload(&self, gpu: &Gpu, content: &Content, key: TextureKey) -> (wgpu::BindGroup, Vec2) {
        let image = match (content, key) {
            (Content::Text(paragraph, _), TextureKey::Text(_, em)) => paragraph.picture(f32::from_bits(em)),
            (Content::Picture(image, _), _) => image.clone(),
            _ => Image::white(),
        };
        // Text is rasterised at the size that it is drawn at, so it needs no mipmaps.
        let view = upload_image(gpu, &image, false, !matches!(key, TextureKey::Text(..)));
        let sampler = &self.samplers[usize::from(matches!(key, TextureKey::Picture(_, true)))];
        let group = gpu.group(&self.layout, [BindingResource::TextureView(&view), BindingResource::Sampler(sampler)]);
        (group, image.size())
    }

    /// `layout_size` is the size of the window in the units that the quads were laid out in.
    pub fn draw(&mut self, gpu: &Gpu, target: &RenderTarget, quads: &[Quad], layout_size: Vec2) {
        let pixels = target.size.as_vec2();
        let scale = pixels.y / layout_size.y;
        let snapped = |area: Area| {
            let corner = (area.corner * scale).round();
            Area { corner, size: (area.end() * scale).round() - corner }
        };
        let packed = |area: Area| [area.corner.x, area.corner.y, area.size.x, area.size.y];

        let mut previous = std::mem::take(&mut self.textures);
        let mut instances: Vec<QuadInstance> = Vec::new();
        let mut groups = Vec::new();
        for quad in quads.iter().filter(|quad| quad.color.w > 0.0) {
            let key = match &quad.content {
                Content::Text(paragraph, em) => {
                    TextureKey::Text(paragraph.key, paragraph.fitting(em * scale).to_bits())
                }
                Content::Picture(image, filter) => TextureKey::Picture(image.id, *filter == Filter::Nearest),
                Content::Fill | Content::Ring(_) => TextureKey::White,
            };
            if !self.textures.contains_key(&key) {
                let texture = previous.remove(&key).unwrap_or_else(|| self.upload(gpu, &quad.content, key));
                self.textures.insert(key, texture);
            }
            let (group, texture_size) = &self.textures[&key];

            let mut area = snapped(quad.area);
            if let (Content::Text(_, em), TextureKey::Text(_, rasterised_em)) = (&quad.content, key) {
                let stretch = em * scale / f32::from_bits(rasterised_em);
                area = Area { corner: area.corner - MARGIN * stretch, size: *texture_size * stretch };
            }
            let ring = if let Content::Ring(width) = quad.content { width * scale } else { 0.0 };
            instances.push([
                packed(area),
                packed(snapped(quad.clip)),
                quad.color.to_array(),
                [quad.radius * scale, ring, pixels.x, pixels.y],
            ]);
            groups.push(group.clone());
        }
        if instances.is_empty() {
            return;
        }

        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let color_attachments = &[color_attachment(&target.color, wgpu::LoadOp::Load)];
        let mut pass =
            encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
        pass.set_pipeline(&self.pipeline);
        let capacity = gpu.buffer_capacity::<QuadInstance>();
        for (instances, groups) in instances.chunks(capacity).zip(groups.chunks(capacity)) {
            let buffer = gpu.buffer_with(instances, wgpu::BufferUsages::VERTEX);
            for (index, group) in groups.iter().enumerate() {
                pass.set_bind_group(0, group, &[]);
                pass.set_vertex_buffer(0, buffer.slice((index * size_of::<QuadInstance>()) as u64..));
                pass.draw(0..4, 0..1);
            }
        }
        drop(pass);
        gpu.queue.submit([encoder.finish()]);
    }
}
