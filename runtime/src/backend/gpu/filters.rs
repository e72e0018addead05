//! Mipmaps that are made on the GPU: of the scene behind glass, and of a picture of the sky.

use super::Gpu;
use super::device::LIGHT_FORMAT;
use super::passes::color_pass;
use super::pipelines::{SAMPLER, TEXTURE};
use crate::assets::texture::Image;
use glam::UVec2;
use wgpu::{BindingResource, RenderPipeline, Sampler, TextureView};

const MAX_PANORAMA_WIDTH: u32 = 4096;
const REFLECTIONS_SIZE: UVec2 = UVec2::new(512, 256);
/// From a mirror to chalk. `frame.wgsl` and `filters.wgsl` know this too.
const REFLECTION_LEVELS: u32 = 6;

pub(super) struct MipChain {
    pub whole: TextureView,
    levels: Vec<TextureView>,
}

impl MipChain {
    /// It has at most so many levels.
    pub fn new(gpu: &Gpu, size: UVec2, levels: u32) -> Self {
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: levels.min(size.max_element().ilog2() + 1),
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: LIGHT_FORMAT,
            usage: wgpu::TextureUsages::TEXTURE_BINDING
                | wgpu::TextureUsages::RENDER_ATTACHMENT
                | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        let level = |base_mip_level| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                base_mip_level,
                mip_level_count: Some(1),
                ..Default::default()
            })
        };
        Self {
            whole: texture.create_view(&Default::default()),
            levels: (0..texture.mip_level_count()).map(level).collect(),
        }
    }
}

#[derive(Clone)]
pub(super) struct Sky {
    pub panorama: TextureView,
    pub reflections: TextureView,
}

/// A sampler that blends mipmaps. One for a panorama goes round from its right edge to its left.
pub(super) fn mip_sampler(gpu: &Gpu, is_panorama: bool) -> Sampler {
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: if is_panorama { wgpu::AddressMode::Repeat } else { wgpu::AddressMode::ClampToEdge },
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    })
}

pub(super) struct Filters {
    gpu: Gpu,
    layout: wgpu::BindGroupLayout,
    module: wgpu::ShaderModule,
    copy: RenderPipeline,
    halve: RenderPipeline,
    sampler: Sampler,
}

fn pipeline(gpu: &Gpu, module: &wgpu::ShaderModule, layout: &wgpu::BindGroupLayout, entry: &str) -> RenderPipeline {
    gpu.flat_pipeline(module, entry, &[Some(layout)], &[], LIGHT_FORMAT.into())
}

impl Filters {
    pub fn new(gpu: &Gpu) -> Self {
        let layout = gpu.layout(&[TEXTURE, SAMPLER]);
        let module = gpu.device.create_shader_module(wgpu::include_wgsl!("shaders/filters.wgsl"));
        let [copy, halve] = ["copy", "halve"].map(|entry| pipeline(gpu, &module, &layout, entry));
        Self { gpu: gpu.clone(), layout, module, copy, halve, sampler: mip_sampler(gpu, false) }
    }

    fn draw(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        pipeline: &RenderPipeline,
        (source, sampler): (&TextureView, &Sampler),
        (chain, level): (&MipChain, usize),
    ) {
        let group =
            self.gpu.group(&self.layout, [BindingResource::TextureView(source), BindingResource::Sampler(sampler)]);
        let mut pass = color_pass(encoder, &chain.levels[level]);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &group, &[]);
        let first = level as u32 * 3;
        pass.draw(first..first + 3, 0..1);
    }

    fn fill_mipmaps(&self, encoder: &mut wgpu::CommandEncoder, chain: &MipChain, sampler: &Sampler) {
        for level in 1..chain.levels.len() {
            self.draw(encoder, &self.halve, (&chain.levels[level - 1], sampler), (chain, level));
        }
    }

    pub fn copy(&self, encoder: &mut wgpu::CommandEncoder, source: &TextureView, chain: &MipChain, has_mipmaps: bool) {
        self.draw(encoder, &self.copy, (source, &self.sampler), (chain, 0));
        if has_mipmaps {
            self.fill_mipmaps(encoder, chain, &self.sampler);
        }
    }

    pub fn make_sky(&self, image: &Image) -> Sky {
        let gpu = &self.gpu;
        let floats = image.floats();
        let most = MAX_PANORAMA_WIDTH.min(gpu.device.limits().max_texture_dimension_2d);
        // Each texel is the mean of a square of pixels. The image crate's filters would clip what is brighter than 1.
        let side = floats.width().max(floats.height()).div_ceil(most);
        let size = (UVec2::from(floats.dimensions()) / side).max(UVec2::ONE);
        let mut texels = Vec::with_capacity(size.element_product() as usize);
        for (x, y) in (0..size.y).flat_map(|y| (0..size.x).map(move |x| (x * side, y * side))) {
            let pixel = |at| floats.get_pixel_checked(x + at % side, y + at / side).map(|it| glam::Vec4::from(it.0));
            let mean = (0..side * side).filter_map(pixel).sum::<glam::Vec4>() / (side * side) as f32;
            texels.push(mean.with_w(1.0).to_array().map(|it| half::f16::from_f32(it).to_bits()));
        }
        let panorama = MipChain::new(gpu, size, u32::MAX);
        let texture = panorama.whole.texture();
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(size.x * 8), ..Default::default() };
        gpu.queue.write_texture(texture.as_image_copy(), bytemuck::cast_slice(&texels), layout, texture.size());

        let sampler = &mip_sampler(gpu, true);
        let roughen = &pipeline(gpu, &self.module, &self.layout, "roughen");
        let reflections = MipChain::new(gpu, REFLECTIONS_SIZE, REFLECTION_LEVELS);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        self.fill_mipmaps(&mut encoder, &panorama, sampler);
        for level in 0..reflections.levels.len() {
            self.draw(&mut encoder, roughen, (&panorama.whole, sampler), (&reflections, level));
        }
        gpu.queue.submit([encoder.finish()]);
        Sky { panorama: panorama.whole, reflections: reflections.whole }
    }
}
