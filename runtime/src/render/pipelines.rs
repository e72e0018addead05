use super::draw_list::Instance;
use super::gpu::{COLOR_FORMAT, DEPTH_FORMAT};
use wgpu::{BindGroupLayout, BindingType, CompareFunction, RenderPipeline, ShaderStages};

pub(super) struct Pipelines {
    pub frame_layout: BindGroupLayout,
    pub shadow_layout: BindGroupLayout,
    pub shadow: RenderPipeline,
    pub sky: RenderPipeline,
    pub mesh: RenderPipeline,
    pub grid: RenderPipeline,
}

fn layout(device: &wgpu::Device, types: &[BindingType]) -> BindGroupLayout {
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: ShaderStages::VERTEX_FRAGMENT,
        ty,
        count: None,
    };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, samples: u32) -> Self {
        let module = &device.create_shader_module(wgpu::include_wgsl!("scene.wgsl"));
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let (sample_type, view_dimension) = (wgpu::TextureSampleType::Depth, wgpu::TextureViewDimension::D2);
        let shadow_map = BindingType::Texture { sample_type, view_dimension, multisampled: false };
        let frame_layout = layout(device, &[uniform]);
        let shadow_layout = layout(device, &[shadow_map, BindingType::Sampler(wgpu::SamplerBindingType::Comparison)]);
        let per_vertex = wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3];
        let per_instance =
            wgpu::vertex_attr_array![2 => Float32x3, 3 => Float32x3, 4 => Float32x3, 5 => Float32x3, 6 => Float32x3];
        let mesh_buffers = [
            Some(wgpu::VertexBufferLayout {
                array_stride: 24,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &per_vertex,
            }),
            Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<Instance>() as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &per_instance,
            }),
        ];
        let pipeline = |vertex: &str, fragment: Option<&str>| {
            let (is_mesh, is_grid) = (vertex != "screen_vertex", fragment == Some("grid_fragment"));
            let bind_group_layouts =
                &[Some(&frame_layout), Some(&shadow_layout)][..1 + usize::from(fragment.is_some())];
            let layout = device
                .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() });
            let blend = is_grid.then_some(wgpu::BlendState::ALPHA_BLENDING);
            let targets =
                [Some(wgpu::ColorTargetState { format: COLOR_FORMAT, blend, write_mask: wgpu::ColorWrites::ALL })];
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: fragment.or(Some(vertex)),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers: if is_mesh { &mesh_buffers } else { &[] },
                },
                primitive: wgpu::PrimitiveState {
                    cull_mode: is_mesh.then_some(wgpu::Face::Back),
                    ..Default::default()
                },
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH_FORMAT,
                    depth_write_enabled: Some(is_mesh),
                    depth_compare: Some(CompareFunction::GreaterEqual),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: wgpu::MultisampleState { count: fragment.map_or(1, |_| samples), ..Default::default() },
                fragment: fragment.map(|entry| wgpu::FragmentState {
                    module,
                    entry_point: Some(entry),
                    compilation_options: Default::default(),
                    targets: &targets,
                }),
                multiview_mask: None,
                cache: None,
            })
        };
        Self {
            shadow: pipeline("shadow_vertex", None),
            sky: pipeline("screen_vertex", Some("sky_fragment")),
            mesh: pipeline("mesh_vertex", Some("mesh_fragment")),
            grid: pipeline("screen_vertex", Some("grid_fragment")),
            frame_layout,
            shadow_layout,
        }
    }
}
