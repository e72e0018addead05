//! The textures that are drawn into.

use super::Gpu;
use super::device::{DEPTH_FORMAT, LIGHT_FORMAT, OPENNESS_FORMAT};
use super::filters::MipChain;
use super::passes::LampMaps;
use super::pipelines::{SAMPLER, TEXTURE, UNIFORM};
use crate::base::{Code, Error, Result};
use glam::UVec2;
use wgpu::{BindingResource, TextureFormat, TextureUsages, TextureView};

pub(super) const BLOOM_LEVELS: usize = 4;
const SCENE_COPY_LEVELS: u32 = 7;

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
    pub samples: u32,
    /// With multisampling, what the main pass draws into. It is resolved into `light`.
    pub multisampled: Option<TextureView>,
    pub depth: TextureView,
    /// The scene before tone mapping.
    pub light: SampledTexture,
    /// The first level is a quarter of the view's size, and each further one is half the size of the one before.
    pub bloom: [SampledTexture; BLOOM_LEVELS],
    /// The `settings` of `post.wgsl`.
    pub post_settings: wgpu::Buffer,
    pub lamps: LampMaps,
    /// This and those after it are made when they are first needed.
    pub opaque_depths: Option<TextureView>,
    /// Ambient occlusion at half the size, before and after its blur.
    pub openness: Option<[TextureView; 2]>,
    /// What glass and screen effects read.
    pub scene_copy: Option<MipChain>,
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
            samples,
            lamps: LampMaps::default(),
            opaque_depths: None,
            openness: None,
            scene_copy: None,
        }
    }

    pub fn add_opaque_depths(&mut self, gpu: &Gpu) {
        self.opaque_depths
            .get_or_insert_with(|| gpu.texture(self.size, DEPTH_FORMAT, 1, TextureUsages::TEXTURE_BINDING));
    }

    pub fn add_openness(&mut self, gpu: &Gpu) {
        let half = |()| gpu.texture((self.size + 1) / 2, OPENNESS_FORMAT, 1, TextureUsages::TEXTURE_BINDING);
        self.openness.get_or_insert_with(|| [(); 2].map(half));
    }

    pub fn add_scene_copy(&mut self, gpu: &Gpu) {
        self.scene_copy.get_or_insert_with(|| MipChain::new(gpu, self.size, SCENE_COPY_LEVELS));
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
        let rows_at_once = (gpu.buffer_capacity::<u8>() / self.padded_row() as usize) as u32;
        let mut pixels = Vec::new();
        for top in (0..self.size.y).step_by(rows_at_once as usize) {
            self.read_rows(gpu, top, rows_at_once.min(self.size.y - top), &mut pixels)?;
        }
        let mut png = Vec::new();
        // `image`'s table of formats would link every encoder that the editor has.
        let encoder = image::codecs::png::PngEncoder::new(&mut png);
        image::ImageEncoder::write_image(encoder, &pixels, self.size.x, self.size.y, image::ExtendedColorType::Rgba8)
            .map_err(unreadable)?;
        Ok(png)
    }

    /// The bytes that one row takes in a buffer.
    fn padded_row(&self) -> u32 {
        (self.size.x * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
    }

    fn read_rows(&self, gpu: &Gpu, top: u32, height: u32, pixels: &mut Vec<u8>) -> Result {
        let texture = self.color.texture();
        let buffer = gpu.buffer((self.padded_row() * height) as usize, wgpu::BufferUsages::MAP_READ);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(self.padded_row()), ..Default::default() };
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x: 0, y: top, z: 0 }, ..texture.as_image_copy() },
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            wgpu::Extent3d { height, ..texture.size() },
        );
        gpu.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        // wgpu panics if a device that is lost is waited for.
        gpu.check()?;
        gpu.device.poll(wgpu::PollType::wait_indefinitely()).map_err(unreadable)?;
        for row in buffer.get_mapped_range(..).map_err(unreadable)?.chunks(self.padded_row() as usize) {
            pixels.extend_from_slice(&row[..self.size.x as usize * 4]);
        }
        Ok(())
    }
}

fn unreadable(error: impl std::fmt::Display) -> Error {
    Error::coded(Code::Unavailable, format!("the picture could not be read from the GPU: {error}"))
}
