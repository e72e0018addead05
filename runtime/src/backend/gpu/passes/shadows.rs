//! The sun's shadow maps: where they lie, and the pass that draws them.

use super::{ViewInput, ViewPass, cleared_depth};
use crate::backend::gpu::pipelines::PipelineKey;
use crate::backend::gpu::resources::SceneResources;
use crate::draw::View;
use glam::{Mat4, Quat, Vec2, Vec3};

/// The width and height of each map, in texels.
pub(crate) const MAP_SIZE: u32 = 2048;
pub(crate) const CASCADES: usize = 3;
/// A scene that fits in a ball of this radius needs only one map.
const SMALL_SCENE: f32 = 20.0;
/// How far shadows half_extents, in metres past the nearest mesh.
const REACH: f32 = 160.0;

pub(super) struct ShadowPass;

impl ViewPass for ShadowPass {
    fn encode(&mut self, encoder: &mut wgpu::CommandEncoder, resources: &mut SceneResources, view: &ViewInput) {
        for (index, (casters, matrix)) in view.visible.casters.iter().zip(view.cascades).enumerate() {
            let cascade = &resources.cascades[index];
            resources.gpu.queue.write_buffer(&cascade.matrix, 0, bytemuck::bytes_of(matrix));
            let depth_stencil_attachment = cleared_depth(&cascade.map, wgpu::StoreOp::Store);
            let mut pass = encoder
                .begin_render_pass(&wgpu::RenderPassDescriptor { depth_stencil_attachment, ..Default::default() });
            pass.set_bind_group(0, &cascade.group, &[]);
            resources.draw_meshes(&mut pass, casters, PipelineKey::Shadow);
        }
    }
}

/// For each cascade, the finest first: the matrix from the world to its map, and the width of one of its texels.
pub(crate) fn fit_cascades(direction: Vec3, [least, greatest]: [Vec3; 2], view: &View, size: Vec2) -> Vec<(Mat4, f32)> {
    let middle = (least + greatest) / 2.0;
    let scene_radius = least.distance(greatest) / 2.0 + 0.1;
    let to_light = Quat::from_rotation_arc(direction, Vec3::NEG_Z);
    // A map's size and position change only in whole steps, which keeps the shadows' edges from crawling.
    let fit = |centre: Vec3, radius: f32| {
        let radius = 1.25f32.powf((radius * 1.1).log(1.25).ceil());
        let texel = radius * 2.0 / MAP_SIZE as f32;
        let origin = ((to_light * centre / texel).round() * texel).with_z((to_light * middle).z - scene_radius - 1.0);
        let scale = Vec3::new(radius, radius, scene_radius * 2.0 + 2.0).recip();
        (Mat4::from_scale(scale) * Mat4::from_translation(-origin) * Mat4::from_quat(to_light), texel)
    };
    if scene_radius <= SMALL_SCENE {
        return vec![fit(middle, scene_radius)];
    }
    let nearest = view.position.distance(view.position.clamp(least, greatest));
    let slice = |[from, to]: [f32; 2]| {
        let from = nearest + from * REACH;
        let to = nearest + to * REACH;
        let radius = view.extent(size, to).extend((to - from) / 2.0).length();
        if radius < scene_radius {
            fit(view.position + view.forward() * (from + to) / 2.0, radius)
        } else {
            fit(middle, scene_radius)
        }
    };
    [[0.0, 0.06], [0.06, 0.25], [0.25, 1.0]].map(slice).into()
}
