//! The textures that are drawn into.

use super::Gpu;
use super::device::{DEPTH_FORMAT, LIGHT_FORMAT};
use super::pipelines::{SAMPLER, TEXTURE, UNIFORM};
use crate::base::{Code, Error, Result};
use glam::UVec2;
use wgpu::{BindingResource, TextureFormat, TextureUsages, TextureView};

pub(super) const BLOOM_LEVELS: usize = 4;

/// A texture of light, with the bind group through which post-processing reads it.
pub(super) struct SampledTexture {
    pub view: TextureView,
    pub group: wgpu::BindGroup,
}

/// The layout of [`SampledTexture::group`].
pub(super) fn sampled_layout(gpu: &Gpu) -> wgpu::BindGroupLayout {
    gpu.layout(&[TEXTURE, SAMPLER, UNIFORM])
}

/// The textures that one camera draws into.
pub(super) struct ViewTargets {
    pub size: UVec2,
    /// With multisampling, what the main pass draws into. It is resolved into `light`.
    pub multisampled: Option<TextureView>,
    pub depth: TextureView,
    /// The scene before tone mapping.
    pub light: SampledTexture,
    /// The first level is a quarter of the view's size, and each further one is half the size of the one before.
    pub bloom: [SampledTexture; BLOOM_LEVELS],
    /// The `settings` of `post.wgsl`.
    pub post_settings: wgpu::Buffer,
}

impl ViewTargets {
    pub fn new(gpu: &Gpu, size: UVec2, samples: u32) -> Self {
        let layout = sampled_layout(gpu);
        let sampler = gpu.smooth_sampler(None);
        let post_settings = gpu.buffer(16, wgpu::BufferUsages::UNIFORM);
        let sampled = |size: UVec2| {
            let view = gpu.texture(size.max(UVec2::ONE), LIGHT_FORMAT, 1, TextureUsages::TEXTURE_BINDING);
            let resources = [
                BindingResource::TextureView(&view),
                BindingResource::Sampler(&sampler),
                post_settings.as_entire_binding(),
            ];
            SampledTexture { group: gpu.group(&layout, resources), view }
        };
        Self {
            size,
            multisampled: if samples > 1 {
                Some(gpu.texture(size, LIGHT_FORMAT, samples, TextureUsages::empty()))
            } else {
                None
            },
            depth: gpu.texture(size, DEPTH_FORMAT, samples, TextureUsages::empty()),
            light: sampled(size),
            bloom: std::array::from_fn(|level| sampled(size >> (level as u32 + 2))),
            post_settings,
        }
    }
}

/// A picture to draw into.
pub struct RenderTarget {
    /// The finished picture.
    pub color: wgpu::TextureView,
    pub size: UVec2,
    /// The textures of each camera that draws on the picture.
    pub(super) views: Vec<ViewTargets>,
}

impl RenderTarget {
    pub(super) fn new(gpu: &Gpu, size: UVec2, format: TextureFormat) -> Self {
        let size = size.clamp(UVec2::ONE, UVec2::splat(gpu.device.limits().max_texture_dimension_2d));
        Self {
            color: gpu.texture(size, format, 1, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC),
            views: Vec::new(),
            size,
        }
    }

    /// The picture as a PNG file.
    pub fn to_png(&self, gpu: &Gpu) -> Result<Vec<u8>> {
        let failed = |error: &dyn std::fmt::Display| {
            Error::coded(Code::Unavailable, format!("the picture could not be read from the GPU: {error}"))
        };
        let texture = self.color.texture();
        let row = self.size.x * 4;
        let padded = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.buffer((padded * self.size.y) as usize, wgpu::BufferUsages::MAP_READ);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(padded), ..Default::default() };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        gpu.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        gpu.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| failed(&error))?;
        let mapped = buffer.get_mapped_range(..).map_err(|error| failed(&error))?;
        let pixels: Vec<u8> =
            mapped.chunks(padded as usize).map(|line| &line[..row as usize]).collect::<Vec<_>>().concat();
        let mut png = std::io::Cursor::new(Vec::new());
        image::write_buffer_with_format(
            &mut png,
            &pixels,
            self.size.x,
            self.size.y,
            image::ColorType::Rgba8,
            image::ImageFormat::Png,
        )
        .map_err(|error| failed(&error))?;
        Ok(png.into_inner())
    }
}
