//! Vertices and instances, spread over as many buffers as the device's limit on one buffer's size calls for.

use super::Gpu;
use crate::assets::model::Piece;
use crate::assets::shape::Vertex;
use crate::draw::draw_list::{Batch, Instance};
use bytemuck::{Pod, Zeroable};
use glam::{UVec2, Vec4};
use std::cell::OnceCell;
use std::ops::Range;
use wgpu::BufferUsages;

/// The width and the greatest height of a texture of deformations. `deformation` in `mesh.wgsl` knows this too.
const DEFORMATIONS_SIDE: usize = 2048;

/// What the GPU is given for each copy of a mesh.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct GpuInstance {
    pub instance: Instance,
    /// Where its [`Detail`](crate::draw::detail::Detail) is in the table.
    pub row: u32,
}

/// Some of a shape's triangles, with the vertices that they use.
pub(super) struct ShapePart {
    pub vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    /// The indices of the simpler levels, once one is drawn. A shape that had to be split has none.
    simpler: Option<OnceCell<Vec<wgpu::Buffer>>>,
    pub deformations: Option<wgpu::BindGroup>,
}

impl ShapePart {
    /// `level` is as in [`Draw`](super::culling::Draw).
    pub fn indices_at(&self, gpu: &Gpu, batch: &Batch, level: usize) -> &wgpu::Buffer {
        let Some((simpler, index)) = self.simpler.as_ref().zip(level.checked_sub(1)) else { return &self.indices };
        let levels = batch.shape.levels(batch.deformable.as_ref().map(|it| it.piece()));
        &simpler.get_or_init(|| levels.iter().map(|it| gpu.buffer_with(&it.indices, BufferUsages::INDEX)).collect())
            [index]
    }
}

impl Batch {
    /// How many texels each vertex has among the deformations.
    pub(super) fn deformation_stride(&self) -> usize {
        self.deformable.as_ref().map_or(0, |it| 2 + it.piece().morphs.len() * 2)
    }
}

/// The layout of `deformations` in `mesh.wgsl`, for some of a piece's vertices.
fn upload_deformations(gpu: &Gpu, piece: &Piece, vertices: impl Iterator<Item = usize>) -> wgpu::TextureView {
    let mut texels = Vec::new();
    for index in vertices {
        let mut binding = piece.bindings.get(index).copied().unwrap_or_default();
        binding.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        texels.extend([binding.map(|it| it.0.into()), binding.map(|it| it.1)].map(Vec4::from));
        texels.extend(piece.morphs.iter().flat_map(|offsets| offsets[index].map(|it| it.extend(0.0))));
    }
    let height = texels.len().div_ceil(DEFORMATIONS_SIDE).min(DEFORMATIONS_SIDE);
    let texture = gpu.number_texture(UVec2::new(texels.len().min(DEFORMATIONS_SIDE) as u32, height as u32));
    gpu.write_numbers(&texture, &texels);
    texture
}

/// `layout` is that of [`ShapePart::deformations`].
pub(super) fn upload_shape(gpu: &Gpu, layout: &wgpu::BindGroupLayout, batch: &Batch) -> Vec<ShapePart> {
    const ABSENT: u32 = u32::MAX;
    let shape = &batch.shape;
    let fit_in_texture = DEFORMATIONS_SIDE.pow(2) / batch.deformation_stride().max(1);
    let max_vertices = gpu.buffer_capacity::<Vertex>().min(fit_in_texture).max(3);
    let max_triangles = gpu.buffer_capacity::<[u32; 3]>();
    let is_whole = shape.vertices.len() <= max_vertices && shape.triangles.len() <= max_triangles;
    let part = |vertices: &[Vertex], originals: &mut dyn Iterator<Item = usize>, triangles: &[[u32; 3]]| ShapePart {
        vertices: gpu.buffer_with(vertices, BufferUsages::VERTEX),
        indices: gpu.buffer_with(triangles, BufferUsages::INDEX),
        simpler: is_whole.then(OnceCell::new),
        deformations: batch.deformable.as_ref().map(|it| {
            gpu.group(layout, [wgpu::BindingResource::TextureView(&upload_deformations(gpu, it.piece(), originals))])
        }),
    };
    if shape.triangles.is_empty() {
        return Vec::new();
    }
    if is_whole {
        return vec![part(&shape.vertices, &mut (0..shape.vertices.len()), &shape.triangles)];
    }

    let part_of = |originals: &[usize], triangles: &[[u32; 3]]| {
        let vertices: Vec<Vertex> = originals.iter().map(|&index| shape.vertices[index]).collect();
        part(&vertices, &mut originals.iter().copied(), triangles)
    };
    let mut parts = Vec::new();
    let mut originals = Vec::new();
    let mut triangles = Vec::new();
    // Where each of the shape's vertices is in the part that is being filled.
    let mut places = vec![ABSENT; shape.vertices.len()];
    for triangle in shape.triangles.iter() {
        if originals.len() + 3 > max_vertices || triangles.len() == max_triangles {
            parts.push(part_of(&originals, &triangles));
            originals.clear();
            triangles.clear();
            places.fill(ABSENT);
        }
        triangles.push(triangle.map(|index| {
            let place = &mut places[index as usize];
            if *place == ABSENT {
                *place = originals.len() as u32;
                originals.push(index as usize);
            }
            *place
        }));
    }
    parts.push(part_of(&originals, &triangles));
    parts
}

/// The instances of the view that is being drawn.
pub(super) struct InstanceBuffers {
    buffers: Vec<wgpu::Buffer>,
    /// How many instances each buffer but the last holds.
    capacity: usize,
}

impl InstanceBuffers {
    pub fn new(gpu: &Gpu) -> Self {
        Self { buffers: Vec::new(), capacity: gpu.buffer_capacity::<GpuInstance>() }
    }

    pub fn write(&mut self, gpu: &Gpu, instances: &[GpuInstance]) {
        for (index, chunk) in instances.chunks(self.capacity).enumerate() {
            if self.buffers.get(index).is_none_or(|buffer| buffer.size() < size_of_val(chunk) as u64) {
                let count = (chunk.len() + chunk.len() / 4).max(256).min(self.capacity);
                self.buffers.truncate(index);
                self.buffers.push(gpu.buffer(count * size_of::<GpuInstance>(), BufferUsages::VERTEX));
            }
            gpu.queue.write_buffer(&self.buffers[index], 0, bytemuck::cast_slice(chunk));
        }
    }

    /// The stretches of buffer that hold a range of the instances, each with how many of them it holds.
    pub fn slices(&self, range: &Range<u32>) -> impl Iterator<Item = (wgpu::BufferSlice<'_>, u32)> {
        let range = range.start as usize..range.end as usize;
        (range.start / self.capacity..range.end.div_ceil(self.capacity)).map(move |index| {
            let first = index * self.capacity;
            let start = range.start.saturating_sub(first);
            let end = (range.end - first).min(self.capacity);
            (self.buffers[index].slice((start * size_of::<GpuInstance>()) as u64..), (end - start) as u32)
        })
    }
}
