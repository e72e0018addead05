//! The GPU's copies of shapes, pictures and surfaces. Each lasts for as long as its original.

use super::Gpu;
use super::buffers::{ShapePart, upload_shape};
pub(super) use super::textures::upload_image;
use crate::assets::shader::MAX_PARAMETERS;
use crate::assets::texture::{Image, Map, Sampling, Wrap};
use crate::assets::{Shape, Surface};
use crate::components::Parameters;
use crate::draw::draw_list::Batch;
use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Weak};
use wgpu::{AddressMode, BindingResource, BufferUsages, FilterMode};

#[derive(Default)]
pub(super) struct Uploads {
    shapes: FxHashMap<u64, (Weak<Shape>, Vec<ShapePart>)>,
    /// These and the samplers are kept for each anisotropy.
    surfaces: FxHashMap<(u64, u16), (Weak<Surface>, wgpu::BindGroup)>,
    /// By each picture's id, and by whether it is read as sRGB.
    images: FxHashMap<(u64, bool), (Weak<Image>, wgpu::TextureView)>,
    samplers: FxHashMap<(Sampling, u16), wgpu::Sampler>,
}

fn make_sampler(gpu: &Gpu, sampling: Sampling, anisotropy: u16) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = sampling.wrap.map(|wrap| match wrap {
        Wrap::Repeat => AddressMode::Repeat,
        Wrap::Mirror => AddressMode::MirrorRepeat,
        Wrap::Clamp => AddressMode::ClampToEdge,
    });
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: if sampling.is_nearest { FilterMode::Nearest } else { FilterMode::Linear },
        min_filter: FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        anisotropy_clamp: if sampling.is_nearest { 1 } else { anisotropy },
        lod_max_clamp: if sampling.skips_mipmaps { 0.25 } else { 32.0 },
        ..Default::default()
    })
}

/// The layout of `PackedMaterial` in `mesh.wgsl`.
fn material_uniforms(surface: &Surface, maps: &[Map; 5]) -> Vec<Vec4> {
    let normal_scale = surface.normal_scale * f32::from(surface.maps[3].is_some());
    let factors = Vec4::new(normal_scale, surface.occlusion_strength, surface.glass.ior, surface.glass.thickness);
    let uv_transform = |map: &Map| {
        [
            Vec4::from(map.transform.matrix2.to_cols_array()),
            map.transform.translation.extend(map.uv_set as f32).extend(0.0),
        ]
    };
    let mut values = surface.values(&Parameters::NONE, Vec3::ZERO);
    values.resize(3 + MAX_PARAMETERS, Vec4::ZERO);
    values.into_iter().chain([factors]).chain(maps.iter().flat_map(uv_transform)).collect()
}

impl Uploads {
    pub fn drop_unused(&mut self) {
        self.shapes.retain(|_, it| it.0.strong_count() > 0);
        self.surfaces.retain(|_, it| it.0.strong_count() > 0);
        self.images.retain(|_, it| it.0.strong_count() > 0);
    }

    pub fn shape(&mut self, gpu: &Gpu, layout: &wgpu::BindGroupLayout, batch: &Batch) -> &[ShapePart] {
        let shape = &batch.shape;
        &self.shapes.entry(shape.id).or_insert_with(|| (Arc::downgrade(shape), upload_shape(gpu, layout, batch))).1
    }

    pub fn surface(
        &mut self,
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        surface: &Arc<Surface>,
        anisotropy: u16,
    ) -> &wgpu::BindGroup {
        let upload = || {
            let maps = surface.maps.clone().map(|map| map.unwrap_or_else(|| Map::plain(Image::white())));
            let mut bound = Vec::new();
            for (slot, Map { image, sampling, .. }) in maps.iter().enumerate() {
                // The first two maps, colour and emission, hold sRGB. The others hold plain numbers.
                let is_color = slot < 2;
                let (_, view) = self
                    .images
                    .entry((image.id, is_color))
                    .or_insert_with(|| (Arc::downgrade(image), upload_image(gpu, image, is_color, true)));
                let sampler = self
                    .samplers
                    .entry((*sampling, anisotropy))
                    .or_insert_with(|| make_sampler(gpu, *sampling, anisotropy));
                bound.push((view.clone(), sampler.clone()));
            }
            let uniforms = gpu.buffer_with(&material_uniforms(surface, &maps), BufferUsages::UNIFORM);
            let pictures = bound
                .iter()
                .flat_map(|(view, sampler)| [BindingResource::TextureView(view), BindingResource::Sampler(sampler)]);
            (Arc::downgrade(surface), gpu.group(layout, [uniforms.as_entire_binding()].into_iter().chain(pictures)))
        };
        &self.surfaces.entry((surface.id, anisotropy)).or_insert_with(upload).1
    }
}
