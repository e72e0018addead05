//! The scene's pipelines, each made when it is first needed.

use super::gpu::{DEPTH_FORMAT, Gpu, LIGHT_FORMAT};
use crate::assets::material::Alpha;
use crate::assets::shape::Vertex;
use crate::draw::draw_list::{Batch, Instance};
use rustc_hash::FxHashMap;
use wgpu::{BindGroupLayout, BindingType, RenderPipeline, SamplerBindingType, TextureSampleType, TextureViewDimension};

pub(super) const UNIFORM: BindingType =
    BindingType::Buffer { ty: wgpu::BufferBindingType::Uniform, has_dynamic_offset: false, min_binding_size: None };
pub(super) const PICTURE: BindingType = BindingType::Texture {
    sample_type: TextureSampleType::Float { filterable: true },
    view_dimension: TextureViewDimension::D2,
    multisampled: false,
};
pub(super) const SAMPLER: BindingType = BindingType::Sampler(SamplerBindingType::Filtering);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Job {
    Sky(Lighting),
    Grid,
    Mesh(Style, Lighting),
    Shadow(Style),
}

/// What a plain surface need not pay for is left out of its shader.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Style {
    has_color_map: bool,
    has_other_maps: bool,
    is_masked: bool,
    is_clear: bool,
    is_double_sided: bool,
    is_mirrored: bool,
    faces_camera: bool,
    lacks_normals: bool,
    is_unlit: bool,
    glows: bool,
}

impl Style {
    pub fn of(Batch { shape, surface, is_mirrored, .. }: &Batch) -> Self {
        Self {
            has_color_map: surface.maps[0].is_some(),
            has_other_maps: surface.maps[1..].iter().any(Option::is_some),
            is_masked: matches!(surface.alpha, Alpha::Mask { .. }),
            is_clear: surface.alpha == Alpha::Blend,
            is_double_sided: surface.double_sided,
            is_mirrored: *is_mirrored,
            faces_camera: surface.faces_camera,
            lacks_normals: shape.lacks_normals,
            is_unlit: surface.unlit,
            glows: surface.emission != glam::Vec3::ZERO,
        }
    }
}

/// Likewise what the scene and its camera do not have.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Lighting {
    pub has_shadows: bool,
    pub has_more_lamps: bool,
    pub has_fog: bool,
    pub is_orthographic: bool,
}

pub(super) struct Pipelines {
    /// The frame, a surface, and the shadow maps.
    pub layouts: [BindGroupLayout; 3],
    gpu: Gpu,
    module: wgpu::ShaderModule,
    samples: u32,
    made: FxHashMap<Job, RenderPipeline>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu, samples: u32) -> Self {
        let source = concat!(include_str!("frame.wgsl"), include_str!("surface.wgsl"), include_str!("backdrop.wgsl"));
        let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(source.into()),
        });
        let maps = BindingType::Texture {
            sample_type: TextureSampleType::Depth,
            view_dimension: TextureViewDimension::D2Array,
            multisampled: false,
        };
        let layouts = [
            gpu.layout(&[UNIFORM; 2]),
            gpu.layout(&[&[UNIFORM][..], [[PICTURE, SAMPLER]; 5].as_flattened()].concat()),
            gpu.layout(&[maps, BindingType::Sampler(SamplerBindingType::Comparison)]),
        ];
        Self { layouts, gpu: gpu.clone(), module, samples, made: FxHashMap::default() }
    }

    pub fn get(&mut self, job: Job) -> &RenderPipeline {
        if !self.made.contains_key(&job) {
            self.made.insert(job, self.make(job));
        }
        &self.made[&job]
    }

    fn make(&self, job: Job) -> RenderPipeline {
        let (vertex, fragment, groups, style) = match job {
            Job::Sky(_) => ("screen_vertex", Some("sky_fragment"), 1, None),
            Job::Grid => ("screen_vertex", Some("grid_fragment"), 1, None),
            Job::Mesh(style, _) => ("mesh_vertex", Some("mesh_fragment"), 3, Some(style)),
            Job::Shadow(style) => ("shadow_vertex", style.is_masked.then_some("shadow_fragment"), 2, Some(style)),
        };
        let (is_mesh, is_shadow, style) = (style.is_some(), matches!(job, Job::Shadow(_)), style.unwrap_or_default());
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
        let lighting =
            if let Job::Mesh(_, lighting) | Job::Sky(lighting) = job { lighting } else { Lighting::default() };
        let flags = [
            ("SHADOWS", lighting.has_shadows),
            ("MORE_LAMPS", lighting.has_more_lamps),
            ("FOG", lighting.has_fog),
            ("ORTHOGRAPHIC", lighting.is_orthographic),
            ("LACKS_NORMALS", style.lacks_normals),
            ("DOUBLE_SIDED", style.is_double_sided),
            ("UNLIT", style.is_unlit),
            ("GLOWS", style.glows),
            ("COLOR_MAP", style.has_color_map),
            ("OTHER_MAPS", style.has_other_maps),
            ("MASKED", style.is_masked),
            ("CLEAR", style.is_clear),
            ("FACES_CAMERA", style.faces_camera),
        ];
        let constants = flags.map(|(name, is_on)| (name, f64::from(is_on)));
        let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
        let blend = (style.is_clear || job == Job::Grid).then_some(wgpu::BlendState::ALPHA_BLENDING);
        let targets =
            [Some(wgpu::ColorTargetState { format: LIGHT_FORMAT, blend, write_mask: wgpu::ColorWrites::ALL })];
        let (device, module, bind_group_layouts) =
            (&self.gpu.device, &self.module, &self.layouts.each_ref().map(Some)[..groups]);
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
                cull_mode: (is_mesh && !style.is_double_sided).then_some(wgpu::Face::Back),
                front_face: if style.is_mirrored { wgpu::FrontFace::Cw } else { wgpu::FrontFace::Ccw },
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(is_mesh && !style.is_clear),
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
