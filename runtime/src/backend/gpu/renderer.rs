use super::gpu::{COLOR_FORMAT, DEPTH_FORMAT, attachment};
use super::pipelines::{Job, Lighting, Pipelines, Style};
use super::plan::{Draw, Plan};
use super::post::{Film, Post};
use super::shadows::{self, CASCADES};
use super::uploads::Uploads;
use super::{Gpu, Target};
use crate::components::{Light, LightKind};
use crate::draw::draw_list::{Instance, Lamp};
use crate::draw::{DrawList, View};
use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};
use wgpu::{BindingResource, BufferUsages, LoadOp, StoreOp, TextureView};

const MAX_LAMPS: usize = 32;

/// The shader's `Frame`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Frame {
    clip_from_world: Mat4,
    shadow_from_world: [Mat4; CASCADES],
    shadow_texels: [f32; 4],
    rays: [Vec4; 3],
    eye: Vec4,
    sky: [Vec4; 3],
    ambient: [Vec4; 2],
    fog: Vec4,
    counts: [u32; 4],
    lamps: [[Vec4; 3]; MAX_LAMPS],
}

struct Cascade {
    map: TextureView,
    matrix: wgpu::Buffer,
    /// The frame, with this cascade's matrix.
    group: wgpu::BindGroup,
}

pub struct Renderer {
    gpu: Gpu,
    samples: u32,
    /// Of the pictures that it draws.
    format: wgpu::TextureFormat,
    pipelines: Pipelines,
    post: Post,
    /// Made when a scene first has a UI.
    overlay: Option<super::overlay::Overlay>,
    uploads: Uploads,
    frame: wgpu::Buffer,
    cascades: [Cascade; CASCADES],
    shadow_group: wgpu::BindGroup,
    instances: wgpu::Buffer,
}

fn cleared_depth(view: &TextureView, store: StoreOp) -> Option<wgpu::RenderPassDepthStencilAttachment<'_>> {
    Some(wgpu::RenderPassDepthStencilAttachment {
        view,
        depth_ops: Some(wgpu::Operations { load: LoadOp::Clear(0.0), store }),
        stencil_ops: None,
    })
}

impl Renderer {
    pub fn new(gpu: Gpu, msaa: u32) -> Self {
        Self::with_format(gpu, msaa, COLOR_FORMAT)
    }

    pub(crate) fn with_format(gpu: Gpu, msaa: u32, format: wgpu::TextureFormat) -> Self {
        super::heap::keep_freed_memory();
        let samples = if msaa > 1 { 4 } else { 1 };
        let (pipelines, frame) = (Pipelines::new(&gpu, samples), gpu.buffer(size_of::<Frame>(), BufferUsages::UNIFORM));
        let size = UVec2::splat(shadows::TEXELS).extend(CASCADES as u32);
        let maps = gpu.layered_texture(size, DEPTH_FORMAT, 1, wgpu::TextureUsages::TEXTURE_BINDING);
        let cascades = std::array::from_fn(|layer| {
            let (matrix, dimension) =
                (gpu.buffer(size_of::<Mat4>(), BufferUsages::UNIFORM), Some(wgpu::TextureViewDimension::D2));
            let part = wgpu::TextureViewDescriptor {
                dimension,
                base_array_layer: layer as u32,
                array_layer_count: Some(1),
                ..Default::default()
            };
            let group = gpu.group(&pipelines.layouts[0], [frame.as_entire_binding(), matrix.as_entire_binding()]);
            Cascade { map: maps.texture().create_view(&part), matrix, group }
        });
        let comparer = gpu.smooth_sampler(Some(wgpu::CompareFunction::GreaterEqual));
        Self {
            shadow_group: gpu.group(
                &pipelines.layouts[2],
                [BindingResource::TextureView(&maps), BindingResource::Sampler(&comparer)],
            ),
            instances: gpu.buffer(size_of::<Instance>() * 256, BufferUsages::VERTEX),
            post: Post::new(&gpu, format),
            overlay: None,
            uploads: Uploads::default(),
            samples,
            format,
            pipelines,
            frame,
            cascades,
            gpu,
        }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn target(&self, size: UVec2) -> Target {
        Target::new(&self.gpu, size, self.format)
    }

    /// What the scene's own cameras see, and its UI. The rest of the picture is black.
    pub fn draw(&mut self, target: &mut Target, list: &DrawList) {
        // A camera that fills the window hides all before it.
        let first = list.cameras.iter().rposition(|eye| eye.view.viewport == View::WHOLE);
        if first.is_none() {
            let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
            let color_attachments = &[attachment(&target.color, None, LoadOp::Clear(wgpu::Color::BLACK))];
            encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
            self.gpu.queue.submit([encoder.finish()]);
        }
        for (index, eye) in list.cameras[first.unwrap_or(0)..].iter().enumerate() {
            self.shoot(target, index, list, &eye.view, &eye.layers, false);
        }
        if !list.ui.is_empty() {
            self.overlay.get_or_insert_with(|| super::overlay::Overlay::new(&self.gpu, self.format)).draw(
                &self.gpu,
                target,
                &list.ui,
                list.ui_size,
            );
        }
    }

    /// Draws straight on a window's texture, which must have the target's size, and spares copying the picture.
    pub(crate) fn draw_on(&mut self, texture: &wgpu::Texture, target: &mut Target, list: &DrawList) {
        let own = std::mem::replace(&mut target.color, texture.create_view(&Default::default()));
        self.draw(target, list);
        target.color = own;
    }

    /// Every layer, from a view that fills the picture.
    pub fn draw_from(&mut self, target: &mut Target, list: &DrawList, view: &View, grid: bool) {
        self.shoot(target, 0, list, &View { viewport: View::WHOLE, ..*view }, &[], grid);
    }

    fn shoot(
        &mut self,
        target: &mut Target,
        index: usize,
        list: &DrawList,
        view: &View,
        layers: &[String],
        grid: bool,
    ) {
        let whole = target.size.as_vec2();
        let corner = (view.viewport[0] * whole).round().as_uvec2().min(target.size - 1);
        let size =
            ((view.viewport[0] + view.viewport[1]) * whole).round().as_uvec2().clamp(corner + 1, target.size) - corner;
        if target.films.get(index).is_none_or(|film| film.size != size) {
            target.films.truncate(index);
            target.films.push(self.post.film(&self.gpu, size, self.samples));
        }
        let (film, frame, queue) = (&target.films[index], frame_of(list, view, whole), self.gpu.queue.clone());
        let matrices = &frame.shadow_from_world[..frame.counts[1] as usize];
        let plan = Plan::new(list, layers, view.position, &frame.clip_from_world, matrices);
        let bytes: &[u8] = bytemuck::cast_slice(&plan.instances);
        if bytes.len() as u64 > self.instances.size() {
            self.instances = self.gpu.buffer(bytes.len() + bytes.len() / 4, BufferUsages::VERTEX);
        }
        queue.write_buffer(&self.instances, 0, bytes);
        queue.write_buffer(&self.frame, 0, bytemuck::bytes_of(&frame));
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        for (index, casters) in plan.casters.iter().enumerate() {
            let cascade = &self.cascades[index];
            queue.write_buffer(&cascade.matrix, 0, bytemuck::bytes_of(&matrices[index]));
            let depth_stencil_attachment = cleared_depth(&cascade.map, StoreOp::Store);
            let mut pass = encoder
                .begin_render_pass(&wgpu::RenderPassDescriptor { depth_stencil_attachment, ..Default::default() });
            pass.set_bind_group(0, &cascade.group, &[]);
            self.draw_meshes(&mut pass, casters, Job::Shadow);
        }
        let lighting = Lighting {
            has_shadows: !matrices.is_empty(),
            has_more_lamps: frame.counts[0] > 1,
            has_fog: frame.fog.w > 0.0,
            is_orthographic: view.flat_height.is_some(),
        };
        self.expose(&mut encoder, film, &plan, lighting, grid);
        self.post.develop(&self.gpu, &mut encoder, film, &list.environment, &target.color, corner);
        queue.submit([encoder.finish()]);
        self.uploads.drop_unused();
    }

    fn expose(&mut self, encoder: &mut wgpu::CommandEncoder, film: &Film, plan: &Plan, lighting: Lighting, grid: bool) {
        let (light, multisampled) = (&film.levels[0].0, film.multisampled.as_ref());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[attachment(
                multisampled.unwrap_or(light),
                multisampled.map(|_| light),
                LoadOp::Clear(wgpu::Color::BLACK),
            )],
            depth_stencil_attachment: cleared_depth(&film.depth, StoreOp::Discard),
            ..Default::default()
        });
        pass.set_bind_group(0, &self.cascades[0].group, &[]);
        pass.set_bind_group(2, &self.shadow_group, &[]);
        self.draw_meshes(&mut pass, &plan.opaque, |style| Job::Mesh(style, lighting));
        for job in [Job::Sky(Lighting { has_fog: lighting.has_fog, ..Lighting::default() })]
            .into_iter()
            .chain(grid.then_some(Job::Grid))
        {
            pass.set_pipeline(self.pipelines.get(job));
            pass.draw(0..3, 0..1);
        }
        self.draw_meshes(&mut pass, &plan.clear, |style| Job::Mesh(style, lighting));
    }

    fn draw_meshes(&mut self, pass: &mut wgpu::RenderPass, draws: &[Draw], job: impl Fn(Style) -> Job) {
        for (batch, range) in draws {
            pass.set_pipeline(self.pipelines.get(job(Style::of(batch))));
            pass.set_bind_group(1, self.uploads.surface(&self.gpu, &self.pipelines.layouts[1], &batch.surface), &[]);
            let [vertices, indices] = self.uploads.shape(&self.gpu, &batch.shape);
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.set_vertex_buffer(1, self.instances.slice(u64::from(range.start) * size_of::<Instance>() as u64..));
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..batch.shape.triangles.len() as u32 * 3, 0, 0..range.len() as u32);
        }
    }
}

fn frame_of(list: &DrawList, view: &View, size: Vec2) -> Frame {
    let is_sun = |lamp: &Lamp| lamp.light.kind == LightKind::Directional;
    let remoteness = |lamp: &Lamp| match is_sun(lamp) {
        true => -1.0 - f32::from(lamp.light.shadows),
        false => lamp.position.distance(view.position),
    };
    let no_sun = Lamp {
        light: Light { intensity: 0.0, shadows: false, ..Light::default() },
        position: Vec3::ZERO,
        direction: Vec3::NEG_Y,
    };
    let mut lamps: Vec<&Lamp> = list.lamps.iter().chain((!list.lamps.iter().any(is_sun)).then_some(&no_sun)).collect();
    lamps.sort_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));
    lamps.truncate(MAX_LAMPS);
    let cascades = (list.bounds.filter(|_| lamps[0].light.shadows))
        .map(|bounds| shadows::cascades(lamps[0].direction, bounds, view, size))
        .unwrap_or_default();
    let (spread, air) = (view.spread(size), &list.environment);
    let [zenith, horizon, ground] = [air.sky, air.horizon, air.ground].map(|color| color.to_linear().extend(0.0));
    // Some of the ground's light is that of sunlit things, so this is not quite the sky's mean.
    let (above, below) = (horizon.lerp(zenith, 0.35), ground.lerp(horizon, 0.25));
    let mut frame = Frame {
        clip_from_world: view.clip_matrix(size),
        rays: [Vec3::NEG_Z, Vec3::X * spread.x, Vec3::Y * spread.y].map(|ray| (view.rotation * ray).extend(0.0)),
        eye: view.position.extend(air.ambient as f32),
        sky: [zenith, horizon, ground],
        ambient: [(above + below) / 2.0, (above - below) / 2.0],
        fog: air.fog_color.to_linear().extend(air.fog as f32),
        counts: [lamps.len() as u32, cascades.len() as u32, 0, 0],
        ..Frame::zeroed()
    };
    for (index, cascade) in cascades.into_iter().enumerate() {
        (frame.shadow_from_world[index], frame.shadow_texels[index]) = cascade;
    }
    for (index, lamp @ Lamp { light, position, direction }) in lamps.into_iter().enumerate() {
        let cone = if light.kind == LightKind::Spot { (light.angle.to_radians() / 2.0).cos() as f32 } else { -2.0 };
        frame.lamps[index] = [
            position.extend(if is_sun(lamp) { 0.0 } else { light.range as f32 }),
            direction.extend(cone),
            (light.color.to_linear() * light.intensity as f32).extend(0.0),
        ];
    }
    frame
}
