//! The scene's pipelines, each made when it is first needed.

use super::buffers::GpuInstance;
use super::device::{DEPTH_FORMAT, Gpu, LIGHT_FORMAT, OPENNESS_FORMAT};
use super::features::{Lighting, MeshFeatures};
use crate::assets::shader::{FRAME_WGSL, Shader, standard_surface_wgsl};
use crate::assets::shape::Vertex;
use rustc_hash::FxHashMap;
use std::sync::{Arc, Weak};
use wgpu::{BindGroupLayout, BindingType, RenderPipeline, SamplerBindingType, TextureSampleType, TextureViewDimension};

const fn texture(sample_type: TextureSampleType, view_dimension: TextureViewDimension) -> BindingType {
    BindingType::Texture { sample_type, view_dimension, multisampled: false }
}

pub(super) const UNIFORM: BindingType =
    BindingType::Buffer { ty: wgpu::BufferBindingType::Uniform, has_dynamic_offset: false, min_binding_size: None };
pub(super) const TEXTURE: BindingType =
    texture(TextureSampleType::Float { filterable: true }, TextureViewDimension::D2);
/// A texture that is read texel by texel. WebGL2 can read depths only so, or by comparing them.
const NUMBERS: BindingType = texture(TextureSampleType::Float { filterable: false }, TextureViewDimension::D2);
/// Without one of these, WebGL2 takes a texture of depths for one that is filtered, and reads zeros from it.
const TEXEL_SAMPLER: BindingType = BindingType::Sampler(SamplerBindingType::NonFiltering);
const SHADOW_MAPS: BindingType = texture(TextureSampleType::Depth, TextureViewDimension::D2Array);
pub(super) const SAMPLER: BindingType = BindingType::Sampler(SamplerBindingType::Filtering);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Stage {
    Sky,
    Grid,
    Mesh(MeshFeatures),
    /// Only a mesh's depths, for a shadow map or for the camera.
    Depth(MeshFeatures),
    Occlusion,
    OcclusionBlur,
    Effect,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct PipelineKey {
    pub stage: Stage,
    pub lighting: Lighting,
    pub samples: u32,
}

pub(super) struct Layouts {
    /// Bind group 0.
    pub frame: BindGroupLayout,
    /// Bind group 1 of a mesh, and of a screen effect.
    pub surface: BindGroupLayout,
    pub effect: BindGroupLayout,
    /// Bind group 2.
    pub scene: BindGroupLayout,
    /// One texture of numbers: a mesh's bind group 3.
    pub numbers: BindGroupLayout,
    /// Bind group 1 of ambient occlusion.
    pub occlusion: BindGroupLayout,
}

/// One WGSL module, and the pipelines that have been made of it.
struct Program {
    module: wgpu::ShaderModule,
    made: FxHashMap<PipelineKey, RenderPipeline>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum BuiltIn {
    Surface,
    Backdrop,
    Occlusion,
}

pub(super) struct Pipelines {
    pub layouts: Layouts,
    gpu: Gpu,
    built_in: FxHashMap<BuiltIn, Program>,
    custom: FxHashMap<u64, (Weak<Shader>, Program)>,
}

impl Program {
    fn new(gpu: &Gpu, wgsl: &str) -> Self {
        let source = wgpu::ShaderSource::Wgsl(wgsl.into());
        let module = gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        Self { module, made: FxHashMap::default() }
    }
}

impl BuiltIn {
    fn wgsl(self) -> String {
        match self {
            Self::Surface => standard_surface_wgsl(),
            Self::Backdrop => [FRAME_WGSL, include_str!("shaders/backdrop.wgsl")].concat(),
            Self::Occlusion => [FRAME_WGSL, include_str!("shaders/occlusion.wgsl")].concat(),
        }
    }
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Self {
        let comparison = BindingType::Sampler(SamplerBindingType::Comparison);
        let layouts = Layouts {
            frame: gpu.layout(&[UNIFORM, UNIFORM, NUMBERS, TEXTURE, TEXTURE, SAMPLER]),
            surface: gpu.layout(&[&[UNIFORM][..], [[TEXTURE, SAMPLER]; 5].as_flattened()].concat()),
            effect: gpu.layout(&[UNIFORM]),
            scene: gpu.layout(&[
                SHADOW_MAPS,
                SHADOW_MAPS,
                comparison,
                NUMBERS,
                NUMBERS,
                TEXTURE,
                SAMPLER,
                TEXEL_SAMPLER,
            ]),
            numbers: gpu.layout(&[NUMBERS]),
            occlusion: gpu.layout(&[NUMBERS, TEXEL_SAMPLER]),
        };
        Self { layouts, gpu: gpu.clone(), built_in: FxHashMap::default(), custom: FxHashMap::default() }
    }

    pub fn drop_unused(&mut self) {
        self.custom.retain(|_, it| it.0.strong_count() > 0);
    }

    pub fn get(&mut self, key: PipelineKey, shader: Option<&Arc<Shader>>) -> &RenderPipeline {
        let gpu = &self.gpu;
        let Program { module, made } = if let Some(shader) = shader {
            let make = || (Arc::downgrade(shader), Program::new(gpu, &shader.wgsl));
            &mut self.custom.entry(shader.id).or_insert_with(make).1
        } else {
            let built_in = match key.stage {
                Stage::Sky | Stage::Grid => BuiltIn::Backdrop,
                Stage::Occlusion | Stage::OcclusionBlur => BuiltIn::Occlusion,
                Stage::Mesh(_) | Stage::Depth(_) | Stage::Effect => BuiltIn::Surface,
            };
            self.built_in.entry(built_in).or_insert_with(|| Program::new(gpu, &built_in.wgsl()))
        };
        made.entry(key).or_insert_with(|| make_pipeline(gpu, &self.layouts, module, key))
    }
}

fn make_pipeline(gpu: &Gpu, layouts: &Layouts, module: &wgpu::ShaderModule, key: PipelineKey) -> RenderPipeline {
    let Layouts { frame, surface, effect, scene, numbers, occlusion } = layouts;
    let of_mesh = vec![frame, surface, scene, numbers];
    let (vertex, fragment, groups) = match key.stage {
        Stage::Sky => ("screen_vertex", Some("sky_fragment"), vec![frame]),
        Stage::Grid => ("screen_vertex", Some("grid_fragment"), vec![frame]),
        Stage::Mesh(_) => ("mesh_vertex", Some("mesh_fragment"), of_mesh),
        Stage::Depth(features) => ("depth_vertex", features.has_holes.then_some("depth_fragment"), of_mesh),
        Stage::Occlusion => ("occlusion_vertex", Some("occlusion_fragment"), vec![frame, occlusion]),
        Stage::OcclusionBlur => ("occlusion_vertex", Some("blur_fragment"), vec![frame, occlusion]),
        Stage::Effect => ("effect_vertex", Some("effect_fragment"), vec![frame, effect, scene]),
    };
    let (is_mesh, features) = match key.stage {
        Stage::Mesh(features) | Stage::Depth(features) => (true, features),
        _ => (false, MeshFeatures::default()),
    };
    let per_vertex = wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Float32x4];
    let per_instance = wgpu::vertex_attr_array![
        4 => Float32x3, 5 => Float32x3, 6 => Float32x3, 7 => Float32x3, 8 => Float32x4, 9 => Uint32
    ];
    let buffer = |stride: usize, step_mode, attributes| {
        Some(wgpu::VertexBufferLayout { array_stride: stride as u64, step_mode, attributes })
    };
    let buffers = [
        buffer(size_of::<Vertex>(), wgpu::VertexStepMode::Vertex, &per_vertex[..]),
        buffer(size_of::<GpuInstance>(), wgpu::VertexStepMode::Instance, &per_instance),
    ];
    // Every override is false unless it is set, and a module declares only those that concern it.
    let overrides = key.lighting.overrides().into_iter().chain(features.overrides());
    let constants: Vec<_> = overrides.filter(|(_, is_on)| *is_on).map(|(name, _)| (name, 1.0)).collect();
    let options = wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
    let is_occlusion = matches!(key.stage, Stage::Occlusion | Stage::OcclusionBlur);
    let targets = [Some(wgpu::ColorTargetState {
        format: if is_occlusion { OPENNESS_FORMAT } else { LIGHT_FORMAT },
        blend: (features.is_transparent || key.stage == Stage::Grid).then_some(wgpu::BlendState::ALPHA_BLENDING),
        write_mask: wgpu::ColorWrites::ALL,
    })];
    let bind_group_layouts = &Vec::from_iter(groups.into_iter().map(Some));
    let layout =
        gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() });
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: fragment.or(Some(vertex)),
        layout: Some(&layout),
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
        depth_stencil: (!is_occlusion && key.stage != Stage::Effect).then(|| wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(is_mesh && !features.is_transparent),
            depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: wgpu::MultisampleState { count: key.samples, ..Default::default() },
        fragment: fragment.map(|entry| wgpu::FragmentState {
            module,
            entry_point: Some(entry),
            compilation_options: options,
            targets: if matches!(key.stage, Stage::Depth(_)) { &[] } else { &targets },
        }),
        multiview_mask: None,
        cache: None,
    })
}
