use super::draw_list::{Instance, Lamp};
use super::gpu::DEPTH_FORMAT;
use super::pipelines::Pipelines;
use super::{DrawList, Gpu, Target, View};
use crate::components::{LightKind, Primitive};
use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Quat, UVec2, Vec3, Vec4};
use std::ops::Range;
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{BindingResource, BufferUsages};

const MAX_LAMPS: usize = 32;
const SHADOW_TEXELS: u32 = 2048;
/// Shadows cover a ball of at most this radius, ahead of the camera.
const SHADOW_RADIUS: f32 = 30.0;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Frame {
    clip_from_world: Mat4,
    shadow_from_world: Mat4,
    rays: [Vec4; 3],
    eye: Vec4,
    lamp_count: [u32; 4],
    lamps: [[Vec4; 3]; MAX_LAMPS],
}

pub struct Renderer {
    gpu: Gpu,
    samples: u32,
    pipelines: Pipelines,
    frame: wgpu::Buffer,
    frame_group: wgpu::BindGroup,
    shadow_map: wgpu::TextureView,
    shadow_group: wgpu::BindGroup,
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    /// Each primitive's indices.
    ranges: Vec<Range<u32>>,
    instances: wgpu::Buffer,
}

impl Renderer {
    pub fn new(gpu: Gpu, msaa: u32) -> Self {
        let (device, samples) = (&gpu.device, if msaa > 1 { 4 } else { 1 });
        let pipelines = Pipelines::new(device, samples);
        let (mut vertices, mut indices, mut ranges) = (Vec::<[Vec3; 2]>::new(), Vec::<u32>::new(), Vec::new());
        for geometry in Primitive::ALL.map(Primitive::geometry) {
            let first = indices.len() as u32;
            indices.extend(geometry.triangles.as_flattened().iter().map(|index| index + vertices.len() as u32));
            vertices.extend(geometry.vertices);
            ranges.push(first..indices.len() as u32);
        }
        let filled =
            |contents, usage| device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage });
        let group = |layout, resources: Vec<BindingResource>| {
            let entries: Vec<_> =
                (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
        };
        let frame = gpu.buffer(size_of::<Frame>(), BufferUsages::UNIFORM);
        let shadow_map =
            gpu.texture(UVec2::splat(SHADOW_TEXELS), DEPTH_FORMAT, 1, wgpu::TextureUsages::TEXTURE_BINDING);
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::GreaterEqual),
            ..Default::default()
        });
        Self {
            frame_group: group(&pipelines.frame_layout, vec![frame.as_entire_binding()]),
            shadow_group: group(
                &pipelines.shadow_layout,
                vec![BindingResource::TextureView(&shadow_map), BindingResource::Sampler(&sampler)],
            ),
            vertices: filled(bytemuck::cast_slice(&vertices), BufferUsages::VERTEX),
            indices: filled(bytemuck::cast_slice(&indices), BufferUsages::INDEX),
            instances: gpu.buffer(size_of::<Instance>() * 256, BufferUsages::VERTEX),
            samples,
            pipelines,
            frame,
            shadow_map,
            ranges,
            gpu,
        }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    pub fn target(&self, size: UVec2) -> Target {
        Target::new(&self.gpu, size, self.samples)
    }

    /// With no view the picture is black.
    pub fn draw(&mut self, target: &Target, list: &DrawList, view: Option<View>, grid: bool) {
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let depth = |view, store| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store }),
            stencil_ops: None,
        };
        if view.is_some_and(|view| self.upload(target, list, &view)) {
            let depth_stencil_attachment = Some(depth(&self.shadow_map, wgpu::StoreOp::Store));
            let mut pass = encoder
                .begin_render_pass(&wgpu::RenderPassDescriptor { depth_stencil_attachment, ..Default::default() });
            self.draw_meshes(&mut pass, &self.pipelines.shadow, list);
        }
        let color = wgpu::RenderPassColorAttachment {
            view: target.multisampled.as_ref().unwrap_or(&target.color),
            depth_slice: None,
            resolve_target: target.multisampled.as_ref().map(|_| &target.color),
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store },
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            depth_stencil_attachment: Some(depth(&target.depth, wgpu::StoreOp::Discard)),
            ..Default::default()
        });
        if view.is_some() {
            pass.set_bind_group(1, &self.shadow_group, &[]);
            self.draw_meshes(&mut pass, &self.pipelines.mesh, list);
            for pipeline in [&self.pipelines.sky, &self.pipelines.grid].into_iter().take(1 + usize::from(grid)) {
                pass.set_pipeline(pipeline);
                pass.draw(0..3, 0..1);
            }
        }
        drop(pass);
        self.gpu.queue.submit([encoder.finish()]);
    }

    fn draw_meshes(&self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline, list: &DrawList) {
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &self.frame_group, &[]);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        let mut offset = 0;
        for (batch, range) in list.batches.iter().zip(&self.ranges).filter(|(batch, _)| !batch.instances.is_empty()) {
            pass.set_vertex_buffer(1, self.instances.slice(offset..));
            pass.draw_indexed(range.clone(), 0, 0..batch.instances.len() as u32);
            offset += size_of_val(&batch.instances[..]) as u64;
        }
    }

    /// Returns whether a light casts shadows.
    fn upload(&mut self, target: &Target, list: &DrawList, view: &View) -> bool {
        let needed = list.mesh_count() * size_of::<Instance>();
        if needed as u64 > self.instances.size() {
            self.instances = self.gpu.buffer(needed.next_power_of_two(), BufferUsages::VERTEX);
        }
        let mut offset = 0;
        for batch in &list.batches {
            self.gpu.queue.write_buffer(&self.instances, offset, bytemuck::cast_slice(&batch.instances));
            offset += size_of_val(&batch.instances[..]) as u64;
        }
        let is_sun = |lamp: &Lamp| lamp.light.kind == LightKind::Directional;
        let mut lamps: Vec<&Lamp> = list.lamps.iter().collect();
        let remoteness = |lamp: &Lamp| if is_sun(lamp) { 0.0 } else { lamp.position.distance(view.position) };
        lamps.sort_by(|a, b| remoteness(a).total_cmp(&remoteness(b)));
        lamps.truncate(MAX_LAMPS);
        let caster = lamps.iter().position(|lamp| is_sun(lamp) && lamp.light.shadows);
        let shadow = caster.zip(list.bounds).map(|(index, bounds)| fit_shadow(lamps[index].direction, bounds, view));
        let (shadow_from_world, texel) = shadow.unwrap_or_default();
        let (size, spread) = (target.size.as_vec2(), view.spread(target.size.as_vec2()));
        let mut frame = Frame {
            clip_from_world: view.clip_matrix(size),
            shadow_from_world,
            rays: [Vec3::NEG_Z, Vec3::X * spread.x, Vec3::Y * spread.y].map(|ray| (view.rotation * ray).extend(0.0)),
            eye: view.position.extend(texel),
            lamp_count: [lamps.len() as u32; 4],
            ..Frame::zeroed()
        };
        for (index, lamp @ Lamp { light, position, direction }) in lamps.into_iter().enumerate() {
            let cone = if light.kind == LightKind::Spot { (light.angle.to_radians() / 2.0).cos() as f32 } else { -2.0 };
            frame.lamps[index] = [
                position.extend(if is_sun(lamp) { 0.0 } else { light.range as f32 }),
                direction.extend(cone),
                (light.color.to_linear() * light.intensity as f32).extend(f32::from(caster == Some(index))),
            ];
        }
        self.gpu.queue.write_buffer(&self.frame, 0, bytemuck::bytes_of(&frame));
        shadow.is_some()
    }
}

/// From the world to the shadow map, and the width of one of its texels.
fn fit_shadow(direction: Vec3, [least, greatest]: [Vec3; 2], view: &View) -> (Mat4, f32) {
    let (middle, whole) = ((least + greatest) / 2.0, least.distance(greatest) / 2.0 + 0.1);
    // Whole steps of size and position keep the shadows' edges from crawling.
    let radius = ((whole * 1.12 / 4.0).ceil() * 4.0).min(SHADOW_RADIUS);
    let centre = if radius < SHADOW_RADIUS {
        middle
    } else {
        (view.position + view.forward() * radius * 0.7).clamp(least, greatest)
    };
    let (to_light, texel) = (Quat::from_rotation_arc(direction, Vec3::NEG_Z), radius * 2.0 / SHADOW_TEXELS as f32);
    let origin = ((to_light * centre / texel).round() * texel).with_z((to_light * middle).z - whole - 1.0);
    let scale = Vec3::new(radius, radius, whole * 2.0 + 2.0).recip();
    (Mat4::from_scale(scale) * Mat4::from_translation(-origin) * Mat4::from_quat(to_light), texel)
}
