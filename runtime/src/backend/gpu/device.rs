//! The device, and short ways to make its objects.

use super::Faults;
use crate::base::{Code, Error, Result};
use glam::{UVec2, UVec3, Vec4};
use std::sync::Arc;
use wgpu::{TextureFormat, TextureUsages};

/// The shader encodes sRGB itself, since egui and window surfaces both take these bytes as they are.
pub(super) const COLOR_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;
/// Light before tone mapping, which may be brighter than white.
pub(super) const LIGHT_FORMAT: TextureFormat = TextureFormat::Rgba16Float;
/// Ambient occlusion, and the distance that it was found at.
pub(super) const OPENNESS_FORMAT: TextureFormat = TextureFormat::Rg16Float;
pub(super) const DEPTH_FORMAT: TextureFormat = TextureFormat::Depth32Float;

#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub faults: Arc<Faults>,
    pub(super) decoder: Option<Arc<super::textures::BackgroundDecoder>>,
}

impl Gpu {
    /// From here on, the device's errors are kept in `faults` and do not panic.
    pub fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        Self { faults: Faults::watch(&device), device, queue, decoder: None }
    }

    /// Fails if the device is lost, or has had an error since this was last called.
    pub fn check(&self) -> Result {
        self.faults.take().map_or(Ok(()), Err)
    }

    pub fn unusable(error: impl std::fmt::Display) -> Error {
        let remedy = if cfg!(target_family = "wasm") {
            "turn on hardware acceleration in the browser's settings, or try another browser"
        } else if cfg!(target_os = "linux") {
            "install a Vulkan driver, such as Debian's mesa-vulkan-drivers, which needs no GPU"
        } else {
            "install the latest driver for the graphics card"
        };
        // wgpu ends one message with an empty list of reasons.
        Error::coded(
            Code::Unavailable,
            format!("there is no usable GPU ({}); {remedy}", error.to_string().trim_end_matches(": {}")),
        )
    }

    pub fn headless() -> Result<Self> {
        Self::open(&wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env()), None)
            .map(|(gpu, _)| gpu)
    }

    /// Opens the best adapter that can draw on `surface`.
    pub fn open(instance: &wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<(Self, wgpu::Adapter)> {
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let options =
            wgpu::RequestAdapterOptions { power_preference, compatible_surface: surface, ..Default::default() };
        let best = pollster::block_on(instance.request_adapter(&options)).map_err(Self::unusable)?;
        // A driver may be listed and yet fail to open, as Direct3D's does under Wine.
        Self::open_adapter(best).or_else(|error| {
            let others = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all())).into_iter();
            let mut able = others.filter(|adapter| surface.is_none_or(|it| adapter.is_surface_supported(it)));
            able.find_map(|adapter| Self::open_adapter(adapter).ok()).ok_or(error)
        })
    }

    fn open_adapter(adapter: wgpu::Adapter) -> Result<(Self, wgpu::Adapter)> {
        let required_limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let wanted = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&wanted)).map_err(Self::unusable)?;
        Ok((Self::new(device, queue), adapter))
    }

    pub(super) fn texture(
        &self,
        size: UVec2,
        format: TextureFormat,
        samples: u32,
        usage: TextureUsages,
    ) -> wgpu::TextureView {
        self.layered_texture(size.extend(1), format, samples, usage)
    }

    pub(super) fn layered_texture(
        &self,
        size: UVec3,
        format: TextureFormat,
        samples: u32,
        usage: TextureUsages,
    ) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: size.z },
            mip_level_count: 1,
            sample_count: samples,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: usage | TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    /// A texture that holds rows of four numbers, for shaders to look up.
    pub(super) fn number_texture(&self, size: UVec2) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: TextureFormat::Rgba32Float,
            usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    /// Fills a [`Self::number_texture`] line by line, with as many of the rows as fit.
    pub(super) fn write_numbers(&self, texture: &wgpu::TextureView, rows: &[Vec4]) {
        let texture = texture.texture();
        let width = texture.width() as usize;
        let rows = &rows[..rows.len().min(width * texture.height() as usize)];
        let (lines, rest) = rows.split_at(rows.len() / width * width);
        for (top, part) in [(0, lines), (lines.len() / width, rest)].into_iter().filter(|(_, part)| !part.is_empty()) {
            let origin = wgpu::Origin3d { x: 0, y: top as u32, z: 0 };
            let size = UVec2::new(part.len().min(width) as u32, part.len().div_ceil(width) as u32);
            self.queue.write_texture(
                wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
                bytemuck::cast_slice(part),
                wgpu::TexelCopyBufferLayout { bytes_per_row: Some(size.x * 16), ..Default::default() },
                wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 },
            );
        }
    }

    /// A bind group layout whose bindings are numbered in order.
    pub(super) fn layout(&self, types: &[wgpu::BindingType]) -> wgpu::BindGroupLayout {
        let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
        let entries: Vec<_> = (0..)
            .zip(types)
            .map(|(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
            .collect();
        self.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
    }

    pub(super) fn group<'a>(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
    ) -> wgpu::BindGroup {
        let entries: Vec<_> =
            (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
    }

    /// A pipeline that draws triangle strips, with no depth test and no multisampling.
    pub(super) fn flat_pipeline(
        &self,
        module: &wgpu::ShaderModule,
        fragment: &str,
        bind_group_layouts: &[Option<&wgpu::BindGroupLayout>],
        buffers: &[Option<wgpu::VertexBufferLayout>],
        target: wgpu::ColorTargetState,
    ) -> wgpu::RenderPipeline {
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(fragment),
            layout: Some(
                &self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                    bind_group_layouts,
                    ..Default::default()
                }),
            ),
            vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets: &[Some(target)],
            }),
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }

    pub(super) fn smooth_sampler(&self, compare: Option<wgpu::CompareFunction>) -> wgpu::Sampler {
        let smooth = wgpu::FilterMode::Linear;
        self.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: smooth,
            min_filter: smooth,
            compare,
            ..Default::default()
        })
    }

    /// How many items the largest buffer holds.
    pub(super) fn buffer_capacity<T>(&self) -> usize {
        self.device.limits().max_buffer_size.min(u32::MAX.into()) as usize / size_of::<T>()
    }

    /// Unlike wgpu's `create_buffer_init`, this does not panic when the buffer cannot be made.
    pub(super) fn buffer_with(&self, items: &[impl bytemuck::Pod], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let buffer = self.buffer(size_of_val(items), usage);
        self.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(items));
        buffer
    }

    pub(super) fn buffer(&self, size: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size as u64,
            usage,
            mapped_at_creation: false,
        })
    }
}
