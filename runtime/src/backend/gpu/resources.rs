//! The pipelines, buffers and shadow maps that the passes share.

use super::Gpu;
use super::buffers::InstanceBuffers;
use super::culling::{Draw, VisibleSet};
use super::device::DEPTH_FORMAT;
use super::passes::shadows::{CASCADES, MAP_SIZE};
use super::pipelines::{MeshFeatures, PipelineKey, Pipelines};
use super::uniforms::FrameUniforms;
use super::uploads::Uploads;
use glam::{Mat4, UVec2};
use wgpu::{BindingResource, BufferUsages};

pub(super) struct Cascade {
    pub map: wgpu::TextureView,
    pub matrix: wgpu::Buffer,
    /// Binds the frame's uniforms together with this cascade's matrix.
    pub group: wgpu::BindGroup,
}

pub(super) struct SceneResources {
    pub gpu: Gpu,
    pub cascades: [Cascade; CASCADES],
    /// Binds the shadow maps for reading.
    pub shadow_group: wgpu::BindGroup,
    pipelines: Pipelines,
    uploads: Uploads,
    uniforms: wgpu::Buffer,
    instances: InstanceBuffers,
}

impl SceneResources {
    pub fn new(gpu: Gpu, samples: u32) -> Self {
        let pipelines = Pipelines::new(&gpu, samples);
        let uniforms = gpu.buffer(size_of::<FrameUniforms>(), BufferUsages::UNIFORM);
        let maps_size = UVec2::splat(MAP_SIZE).extend(CASCADES as u32);
        let maps = gpu.layered_texture(maps_size, DEPTH_FORMAT, 1, wgpu::TextureUsages::TEXTURE_BINDING);
        let cascades = std::array::from_fn(|layer| {
            let matrix = gpu.buffer(size_of::<Mat4>(), BufferUsages::UNIFORM);
            let map = maps.texture().create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer: layer as u32,
                array_layer_count: Some(1),
                ..Default::default()
            });
            let group = gpu.group(&pipelines.frame_layout, [uniforms.as_entire_binding(), matrix.as_entire_binding()]);
            Cascade { map, matrix, group }
        });
        let comparison = gpu.smooth_sampler(Some(wgpu::CompareFunction::GreaterEqual));
        let shadow_group = gpu.group(
            &pipelines.shadow_layout,
            [BindingResource::TextureView(&maps), BindingResource::Sampler(&comparison)],
        );
        let instances = InstanceBuffers::new(&gpu);
        Self { gpu, cascades, shadow_group, pipelines, uploads: Uploads::default(), uniforms, instances }
    }

    /// Uploads what the passes of one view will read.
    pub fn begin_view(&mut self, uniforms: &FrameUniforms, visible: &VisibleSet) {
        self.instances.write(&self.gpu, &visible.instances);
        self.gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(uniforms));
    }

    /// Submits a view's passes, and frees the copies of assets that have been dropped.
    pub fn end_view(&mut self, encoder: wgpu::CommandEncoder) {
        self.gpu.queue.submit([encoder.finish()]);
        self.uploads.drop_unused();
    }

    pub fn draw_meshes(
        &mut self,
        pass: &mut wgpu::RenderPass,
        draws: &[Draw],
        pipeline: impl Fn(MeshFeatures) -> PipelineKey,
    ) {
        for (batch, range) in draws {
            pass.set_pipeline(self.pipelines.get(pipeline(MeshFeatures::of(batch))));
            pass.set_bind_group(
                1,
                self.uploads.surface(&self.gpu, &self.pipelines.surface_layout, &batch.surface),
                &[],
            );
            let parts = self.uploads.shape(&self.gpu, &batch.shape);
            for (instances, count) in self.instances.slices(range) {
                pass.set_vertex_buffer(1, instances);
                for part in parts {
                    pass.set_vertex_buffer(0, part.vertices.slice(..));
                    pass.set_index_buffer(part.indices.slice(..), wgpu::IndexFormat::Uint32);
                    pass.draw_indexed(0..part.index_count, 0, 0..count);
                }
            }
        }
    }

    /// Draws one triangle that covers the view.
    pub fn draw_backdrop(&mut self, pass: &mut wgpu::RenderPass, pipeline: PipelineKey) {
        pass.set_pipeline(self.pipelines.get(pipeline));
        pass.draw(0..3, 0..1);
    }
}
