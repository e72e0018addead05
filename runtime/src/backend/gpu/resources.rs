//! The pipelines, buffers and textures that the passes share.

use super::Gpu;
use super::buffers::InstanceBuffers;
use super::culling::{Draw, VisibleSet};
use super::device::{DEPTH_FORMAT, LIGHT_FORMAT};
use super::features::{Lighting, MeshFeatures};
use super::filters::{Filters, Sky, mip_sampler};
use super::options::Options;
use super::passes::shadows::{CASCADES, ShadowMaps};
use super::passes::{ViewInput, cleared_depth};
use super::pipelines::{PipelineKey, Pipelines, Stage};
use super::table::Table;
use super::target::ViewTargets;
use super::uniforms::FrameUniforms;
use super::uploads::Uploads;
use crate::assets::texture::Image;
use glam::{Mat4, UVec2};
use rustc_hash::FxHashMap;
use std::sync::{Arc, Weak};
use wgpu::BindingResource::{Sampler, TextureView};
use wgpu::{BindGroup, BufferUsages, TextureUsages};

/// What is bound in place of the textures that a view does without.
struct Blanks {
    texture: wgpu::TextureView,
    maps: wgpu::TextureView,
    deformations: BindGroup,
}

pub(super) struct SceneResources {
    pub gpu: Gpu,
    pub pipelines: Pipelines,
    pub draw_calls: usize,
    pub triangles: usize,
    uploads: Uploads,
    uniforms: wgpu::Buffer,
    table: wgpu::TextureView,
    instances: InstanceBuffers,
    /// By the width of each map.
    sun_maps: FxHashMap<u32, ShadowMaps>,
    /// By the id of each picture.
    skies: FxHashMap<u64, (Weak<Image>, Sky)>,
    /// That of the view that is being drawn.
    sky: Option<Sky>,
    filters: Option<Filters>,
    blanks: Blanks,
    sky_sampler: wgpu::Sampler,
    scene_sampler: wgpu::Sampler,
    shadow_sampler: wgpu::Sampler,
    pub texel_sampler: wgpu::Sampler,
    /// Bind group 2 for the passes that draw depths, which may not read what they write.
    blank_scene: Option<BindGroup>,
}

impl SceneResources {
    pub fn new(gpu: Gpu) -> Self {
        let pipelines = Pipelines::new(&gpu);
        let texture = gpu.texture(UVec2::ONE, LIGHT_FORMAT, 1, TextureUsages::TEXTURE_BINDING);
        let blanks = Blanks {
            maps: gpu.layered_texture(UVec2::ONE.extend(2), DEPTH_FORMAT, 1, TextureUsages::TEXTURE_BINDING),
            deformations: gpu.group(&pipelines.layouts.numbers, [TextureView(&texture)]),
            texture,
        };
        let mut resources = Self {
            pipelines,
            draw_calls: 0,
            triangles: 0,
            uploads: Uploads::default(),
            uniforms: gpu.buffer(size_of::<FrameUniforms>(), BufferUsages::UNIFORM),
            table: Table::texture(&gpu, 1),
            instances: InstanceBuffers::new(&gpu),
            sun_maps: FxHashMap::default(),
            skies: FxHashMap::default(),
            sky: None,
            filters: None,
            blanks,
            sky_sampler: mip_sampler(&gpu, true),
            scene_sampler: mip_sampler(&gpu, false),
            shadow_sampler: gpu.smooth_sampler(Some(wgpu::CompareFunction::GreaterEqual)),
            texel_sampler: gpu.device.create_sampler(&Default::default()),
            blank_scene: None,
            gpu,
        };
        resources.blank_scene = Some(resources.scene_group(None, None));
        resources
    }

    pub fn filters(&mut self) -> &Filters {
        self.filters.get_or_insert_with(|| Filters::new(&self.gpu))
    }

    pub fn sun_maps(&mut self, size: u32) -> &ShadowMaps {
        self.sun_maps.entry(size).or_insert_with(|| ShadowMaps::new(&self.gpu, size, CASCADES))
    }

    /// Uploads what the passes of one view will read.
    pub fn begin_view(&mut self, uniforms: &FrameUniforms, visible: &VisibleSet, sky: Option<&Arc<Image>>) {
        self.instances.write(&self.gpu, &visible.instances);
        self.gpu.queue.write_buffer(&self.uniforms, 0, bytemuck::bytes_of(uniforms));
        if visible.table.rows.len() > 1 {
            visible.table.upload(&self.gpu, &mut self.table);
        }
        if let Some(image) = sky
            && !self.skies.contains_key(&image.id)
        {
            let made = self.filters().make_sky(image);
            self.skies.insert(image.id, (Arc::downgrade(image), made));
        }
        self.sky = sky.map(|image| self.skies[&image.id].1.clone());
    }

    /// Submits a view's passes, and frees the copies of assets that have been dropped.
    pub fn end_view(&mut self, encoder: wgpu::CommandEncoder) {
        self.gpu.queue.submit([encoder.finish()]);
        self.uploads.drop_unused();
        self.pipelines.drop_unused();
        self.skies.retain(|_, it| it.0.strong_count() > 0);
    }

    /// Bind group 0. The matrix is for a pass that draws depths.
    pub fn frame_group(&self, map_from_world: Mat4) -> BindGroup {
        let matrix = self.gpu.buffer_with(&[map_from_world], BufferUsages::UNIFORM);
        let blank = &self.blanks.texture;
        let resources = [
            self.uniforms.as_entire_binding(),
            matrix.as_entire_binding(),
            TextureView(&self.table),
            TextureView(self.sky.as_ref().map_or(blank, |sky| &sky.panorama)),
            TextureView(self.sky.as_ref().map_or(blank, |sky| &sky.reflections)),
            Sampler(&self.sky_sampler),
        ];
        self.gpu.group(&self.pipelines.layouts.frame, resources)
    }

    /// Bind group 2.
    pub fn scene_group(&self, targets: Option<&ViewTargets>, sun_maps: Option<&wgpu::TextureView>) -> BindGroup {
        let Blanks { texture, maps, .. } = &self.blanks;
        let resources = [
            TextureView(sun_maps.unwrap_or(maps)),
            TextureView(targets.and_then(|it| it.lamps.maps.as_ref()).map_or(maps, |it| &it.whole)),
            Sampler(&self.shadow_sampler),
            TextureView(targets.and_then(|it| it.openness.as_ref()).map_or(texture, |it| &it[1])),
            TextureView(targets.and_then(|it| it.opaque_depths.as_ref()).unwrap_or(texture)),
            TextureView(targets.and_then(|it| it.scene_copy.as_ref()).map_or(texture, |it| &it.whole)),
            Sampler(&self.scene_sampler),
            Sampler(&self.texel_sampler),
        ];
        self.gpu.group(&self.pipelines.layouts.scene, resources)
    }

    /// Draws meshes with their light. Bind groups 0 and 2 must be set.
    pub fn draw_meshes(&mut self, pass: &mut wgpu::RenderPass, draws: &[Draw], view: &ViewInput) {
        let key = |features| PipelineKey {
            stage: Stage::Mesh(features),
            lighting: view.lighting,
            samples: view.options.samples,
        };
        self.draw(pass, draws, view.options, key);
    }

    /// A whole pass, which clears `map` and draws the depths of meshes into it.
    pub fn draw_depths(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        (map, map_from_world): (&wgpu::TextureView, Mat4),
        draws: &[Draw],
        options: &Options,
        is_orthographic: bool,
    ) {
        let depth_stencil_attachment = cleared_depth(map, wgpu::StoreOp::Store);
        let mut pass =
            encoder.begin_render_pass(&wgpu::RenderPassDescriptor { depth_stencil_attachment, ..Default::default() });
        pass.set_bind_group(0, &self.frame_group(map_from_world), &[]);
        pass.set_bind_group(2, self.blank_scene.as_ref(), &[]);
        let samples = map.texture().sample_count();
        // A shader may cut holes by the way to the eye.
        let lighting = Lighting { is_orthographic, ..Lighting::default() };
        let key = |features| PipelineKey { stage: Stage::Depth(features), lighting, samples };
        self.draw(&mut pass, draws, options, key);
    }

    fn draw(
        &mut self,
        pass: &mut wgpu::RenderPass,
        draws: &[Draw],
        options: &Options,
        key: impl Fn(MeshFeatures) -> PipelineKey,
    ) {
        for Draw { batch, level, instances } in draws {
            let surface = &batch.surface;
            let mut key = key(MeshFeatures::of(batch, options));
            // A shader's own `light` may give something even for a black sun.
            key.lighting.has_no_sun &= surface.shader.is_none();
            pass.set_pipeline(self.pipelines.get(key, surface.shader.as_ref()));
            let layouts = &self.pipelines.layouts;
            pass.set_bind_group(1, self.uploads.surface(&self.gpu, &layouts.surface, surface, options.anisotropy), &[]);
            let parts = self.uploads.shape(&self.gpu, &layouts.numbers, batch);
            for (instances, count) in self.instances.slices(instances) {
                pass.set_vertex_buffer(1, instances);
                for part in parts {
                    pass.set_bind_group(3, part.deformations.as_ref().unwrap_or(&self.blanks.deformations), &[]);
                    pass.set_vertex_buffer(0, part.vertices.slice(..));
                    let indices = part.indices_at(&self.gpu, batch, *level);
                    let index_count = (indices.size() / 4) as u32;
                    pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                    pass.draw_indexed(0..index_count, 0, 0..count);
                    self.triangles += index_count as usize / 3 * count as usize;
                    self.draw_calls += 1;
                }
            }
        }
    }

    /// Draws one triangle that covers the view.
    pub fn draw_screen(&mut self, pass: &mut wgpu::RenderPass, stage: Stage, view: &ViewInput, samples: u32) {
        pass.set_pipeline(self.pipelines.get(PipelineKey { stage, lighting: view.lighting.of_frame(), samples }, None));
        pass.draw(0..3, 0..1);
    }
}
