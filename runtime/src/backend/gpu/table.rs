//! The rows of numbers that one view's shaders look up: joints, entities' own values, and lamps.

use super::Gpu;
use crate::draw::detail::Detail;
use glam::{Affine3A, Mat4, UVec2, Vec4};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// How many rows lie side by side in the texture. `table_row` in `frame.wgsl` knows this too.
const WIDTH: usize = 1024;

pub(super) struct Table {
    /// The first is all zeros, for the meshes that have no [`Detail`].
    pub rows: Vec<Vec4>,
    /// The rows of the details and the joints that have been added, by their addresses. Several passes draw each.
    known: FxHashMap<usize, u32>,
}

impl Default for Table {
    fn default() -> Self {
        Self { rows: vec![Vec4::ZERO], known: FxHashMap::default() }
    }
}

impl Table {
    pub fn next_row(&self) -> u32 {
        self.rows.len() as u32
    }

    fn add_joints(&mut self, joints: &Arc<[Affine3A]>) -> u32 {
        let next = self.next_row();
        *self.known.entry(joints.as_ptr().addr()).or_insert_with(|| {
            for &joint in joints.iter() {
                let rows = Mat4::from(joint).transpose();
                self.rows.extend([rows.x_axis, rows.y_axis, rows.z_axis]);
            }
            next
        })
    }

    /// Gives the `row` of `VertexInput` in `mesh.wgsl`. `stride` is the texels that a vertex has among the deformations.
    pub fn add_detail(&mut self, detail: &Arc<Detail>, stride: usize) -> u32 {
        let address = Arc::as_ptr(detail).addr();
        if let Some(&row) = self.known.get(&address) {
            return row;
        }
        let joints = detail.joints.as_ref().map_or(0, |joints| self.add_joints(joints));
        let morphs = self.next_row();
        let applied = detail.weights.iter().enumerate().filter(|(_, weight)| **weight != 0.0);
        self.rows.extend(applied.map(|(target, &weight)| Vec4::new(target as f32, weight, 0.0, 0.0)));
        let row = self.next_row();
        self.rows.push(Vec4::new(joints as f32, morphs as f32, (row - morphs) as f32, stride as f32));
        self.rows.extend_from_slice(&detail.values);
        self.known.insert(address, row);
        row
    }

    /// Writes the rows to a texture, which is replaced if it is too small.
    pub fn upload(&self, gpu: &Gpu, texture: &mut wgpu::TextureView) {
        let most = gpu.device.limits().max_texture_dimension_2d;
        let height = (self.rows.len().div_ceil(WIDTH) as u32).min(most);
        if texture.texture().height() < height {
            *texture = Self::texture(gpu, height.next_power_of_two().min(most));
        }
        gpu.write_numbers(texture, &self.rows);
    }

    pub fn texture(gpu: &Gpu, height: u32) -> wgpu::TextureView {
        gpu.number_texture(UVec2::new(WIDTH as u32, height))
    }
}
