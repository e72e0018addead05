//! The scene's pipelines, each made when it is first needed.

use super::device::{DEPTH_FORMAT, Gpu, LIGHT_FORMAT};
use crate::assets::material::Alpha;
use crate::assets::shape::Vertex;
use crate::draw::draw_list::{Batch, Instance};
use rustc_hash::FxHashMap;
use wgpu::{BindGroupLayout, BindingType, RenderPipeline, SamplerBindingType, TextureSampleType, TextureViewDimension};

pub(super) const UNIFORM: BindingType =
    BindingType::Buffer { ty: wgpu::BufferBindingType::Uniform, has_dynamic_offset: false, min_binding_size: None };
pub(super) const TEXTURE: BindingType = BindingType::Texture {
    sample_type: TextureSampleType::Float { filterable: true },
    view_dimension: TextureViewDimension::D2,
    multisampled: false,
};
pub(super) const SAMPLER: BindingType = BindingType::Sampler(SamplerBindingType::Filtering);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum PipelineKey {
    Sky(Lighting),
    Grid,
    Mesh(MeshFeatures, Lighting),
    Shadow(MeshFeatures),
}

/// What a mesh and its surface use. What they do not use is left out of their shader.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct MeshFeatures {
    has_color_map: bool,
    has_other_maps: bool,
    is_masked: bool,
    is_transparent: bool,
    is_double_sided: bool,
    is_mirrored: bool,
    faces_camera: bool,
    lacks_normals: bool,
    is_unlit: bool,
    is_emissive: bool,
    has_grid: bool,
}

impl MeshFeatures {
    pub fn of(Batch { shape, surface, is_mirrored, .. }: &Batch) -> Self {
        Self {
            has_color_map: surface.maps[0].is_some(),
            has_other_maps: surface.maps[1..].iter().any(Option::is_some),
            is_masked: matches!(surface.alpha, Alpha::Mask { .. }),
            is_transparent: surface.alpha == Alpha::Blend,
            is_double_sided: surface.double_sided,
            is_mirrored: *is_mirrored,
            faces_camera: surface.faces_camera,
            lacks_normals: shape.lacks_normals,
            is_unlit: surface.unlit,
            is_emissive: surface.emission != glam::Vec3::ZERO,
            has_grid: surface.has_grid,
        }
    }
}

/// What the scene and its camera use. What they do not use is left out of the shaders.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Lighting {
    pub has_shadows: bool,
    pub has_more_lights: bool,
    pub has_fog: bool,
    pub is_orthographic: bool,
}

pub(super) struct Pipelines {
    /// The layouts of bind groups 0, 1 and 2.
    pub frame_layout: BindGroupLayout,
    pub surface_layout: BindGroupLayout,
    pub shadow_layout: BindGroupLayout,
    gpu: Gpu,
    module: wgpu::ShaderModule,
    samples: u32,
    made: FxHashMap<PipelineKey, RenderPipeline>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, samples: u32) -> Self {
        let source = concat!(
            include_str!("shaders/frame.wgsl"),
            include_str!("shaders/surface.wgsl"),
            include_str!("shaders/backdrop.wgsl")
        );
        let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let maps = BindingType::Texture {
            sample_type: TextureSampleType::Depth,
            view_dimension: TextureViewDimension::D2Array,
            multisampled: false,
        };
        Self {
            frame_layout: gpu.layout(&[UNIFORM; 2]),
            surface_layout: gpu.layout(&[&[UNIFORM][..], [[TEXTURE, SAMPLER]; 5].as_flattened()].concat()),
            shadow_layout: gpu.layout(&[maps, BindingType::Sampler(SamplerBindingType::Comparison)]),
            gpu: gpu.clone(),
            module,
            samples,
            made: FxHashMap::default(),
        }
    }

    pub fn get(&mut self, key: PipelineKey) -> &RenderPipeline {
        if !self.made.contains_key(&key) {
            self.made.insert(key, self.make(key));
        }
        &self.made[&key]
    }

    fn make(&self, key: PipelineKey) -> RenderPipeline {
        let (vertex, fragment, groups, features) = match key {
            PipelineKey::Sky(_) => ("screen_vertex", Some("sky_fragment"), 1, None),
            PipelineKey::Grid => ("screen_vertex", Some("grid_fragment"), 1, None),
            PipelineKey::Mesh(features, _) => ("mesh_vertex", Some("mesh_fragment"), 3, Some(features)),
            PipelineKey::Shadow(features) => {
                ("shadow_vertex", features.is_masked.then_some("shadow_fragment"), 2, Some(features))
            }
        };
        let is_mesh = features.is_some();
        let is_shadow = matches!(key, PipelineKey::Shadow(_));
        let features = features.unwrap_or_default();
        let per_vertex = wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Float32x4];
        let per_instance =
            wgpu::vertex_attr_array![4 => Float32x3, 5 => Float32x3, 6 => Float32x3, 7 => Float32x3, 8 => Float32x4];
        let buffer = |stride: usize, step_mode, attributes| {
            Some(wgpu::VertexBufferLayout { array_stride: stride as u64, step_mode, attributes })
        };
        let buffers = [
            buffer(size_of::<Vertex>(), wgpu::VertexStepMode::Vertex, &per_vertex[..]),
            buffer(size_of::<Instance>(), wgpu::VertexStepMode::Instance, &per_instance),
        ];
        let lighting = if let PipelineKey::Mesh(_, lighting) | PipelineKey::Sky(lighting) = key {
            lighting
        } else {
            Lighting::default()
        };
        let flags = [
            ("SHADOWS", lighting.has_shadows),
            ("MORE_LIGHTS", lighting.has_more_lights),
            ("FOG", lighting.has_fog),
            ("ORTHOGRAPHIC", lighting.is_orthographic),
            ("LACKS_NORMALS", features.lacks_normals),
            ("DOUBLE_SIDED", features.is_double_sided),
            ("UNLIT", features.is_unlit),
            ("EMISSIVE", features.is_emissive),
            ("METRE_GRID", features.has_grid),
            ("COLOR_MAP", features.has_color_map),
            ("OTHER_MAPS", features.has_other_maps),
            ("MASKED", features.is_masked),
            ("TRANSPARENT", features.is_transparent),
            ("FACES_CAMERA", features.faces_camera),
        ];
        let constants = flags.map(|(name, is_on)| (name, f64::from(is_on)));
        let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let blend = (features.is_transparent || key == PipelineKey::Grid).then_some(wgpu::BlendState::ALPHA_BLENDING);
        let targets =
            [Some(wgpu::ColorTargetState { format: LIGHT_FORMAT, blend, write_mask: wgpu::ColorWrites::ALL })];
        let device = &self.gpu.device;
        let module = &self.module;
        let bind_group_layouts =
            &[Some(&self.frame_layout), Some(&self.surface_layout), Some(&self.shadow_layout)][..groups];
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: fragment.or(Some(vertex)),
            layout: Some(
                &device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                    bind_group_layouts,
                    ..Default::default()
                }),
            ),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: options.clone(),
                buffers: if is_mesh { &buffers } else { &[] },
            },
            primitive: wgpu::PrimitiveState {
                cull_mode: (is_mesh && !features.is_double_sided).then_some(wgpu::Face::Back),
                front_face: if features.is_mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(is_mesh && !features.is_transparent),
                depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: if is_shadow { 1 } else { self.samples },
                ..Default::default()
            },
            fragment: fragment.map(|entry| wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: options,
                targets: if is_shadow { &[] } else { &targets },
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}
