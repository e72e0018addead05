//! Vertices and instances, spread over as many buffers as the device's limit on one buffer's size calls for.

use super::Gpu;
use crate::assets::Shape;
use crate::assets::shape::Vertex;
use crate::draw::draw_list::Instance;
use std::ops::Range;
use wgpu::BufferUsages;

/// Some of a shape's triangles, with the vertices that they use.
pub(super) struct ShapePart {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub index_count: u32,
}

impl ShapePart {
    fn new(gpu: &Gpu, vertices: &[Vertex], triangles: &[[u32; 3]]) -> Self {
        Self {
            vertices: gpu.buffer_with(vertices, BufferUsages::VERTEX),
            indices: gpu.buffer_with(triangles, BufferUsages::INDEX),
            index_count: triangles.len() as u32 * 3,
        }
    }
}

pub(super) fn upload_shape(gpu: &Gpu, shape: &Shape) -> Vec<ShapePart> {
    const ABSENT: u32 = u32::MAX;
    let max_vertices = gpu.buffer_capacity::<Vertex>();
    let max_triangles = gpu.buffer_capacity::<[u32; 3]>();
    if shape.triangles.is_empty() {
        return Vec::new();
    }
    if shape.vertices.len() <= max_vertices && shape.triangles.len() <= max_triangles {
        return vec![ShapePart::new(gpu, &shape.vertices, &shape.triangles)];
    }

    let mut parts = Vec::new();
    let mut vertices = Vec::new();
    let mut triangles = Vec::new();
    // Where each of the shape's vertices is in the part that is being filled.
    let mut places = vec![ABSENT; shape.vertices.len()];
    for triangle in shape.triangles.iter() {
        if vertices.len() + 3 > max_vertices || triangles.len() == max_triangles {
            parts.push(ShapePart::new(gpu, &vertices, &triangles));
            vertices.clear();
            triangles.clear();
            places.fill(ABSENT);
        }
        triangles.push(triangle.map(|index| {
            let place = &mut places[index as usize];
            if *place == ABSENT {
                *place = vertices.len() as u32;
                vertices.push(shape.vertices[index as usize]);
            }
            *place
        }));
    }
    parts.push(ShapePart::new(gpu, &vertices, &triangles));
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
        Self { buffers: Vec::new(), capacity: gpu.buffer_capacity::<Instance>() }
    }

    pub fn write(&mut self, gpu: &Gpu, instances: &[Instance]) {
        for (index, chunk) in instances.chunks(self.capacity).enumerate() {
            if self.buffers.get(index).is_none_or(|buffer| buffer.size() < size_of_val(chunk) as u64) {
                let count = (chunk.len() + chunk.len() / 4).max(256).min(self.capacity);
                self.buffers.truncate(index);
                self.buffers.push(gpu.buffer(count * size_of::<Instance>(), BufferUsages::VERTEX));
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
            (self.buffers[index].slice((start * size_of::<Instance>()) as u64..), (end - start) as u32)
        })
    }
}
