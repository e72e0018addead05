//! The sun's shadow maps: where they lie, and the pass that draws them.

use super::{ViewInput, ViewPass};
use crate::backend::gpu::Gpu;
use crate::backend::gpu::device::DEPTH_FORMAT;
use crate::backend::gpu::resources::SceneResources;
use crate::draw::View;
use glam::{Mat4, Quat, UVec2, Vec2, Vec3};

pub(crate) const CASCADES: usize = 3;
/// A scene that fits in a ball of this radius needs only one map.
const SMALL_SCENE: f32 = 20.0;
/// How far shadows reach, in metres past the nearest mesh.
const REACH: f32 = 160.0;

pub(super) struct ShadowPass;

impl ViewPass for ShadowPass {
    fn encode(&mut self, encoder: &mut wgpu::CommandEncoder, resources: &mut SceneResources, view: &ViewInput) {
        for (index, (casters, &matrix)) in view.visible.cascades.iter().zip(view.cascades).enumerate() {
            let map = resources.sun_maps(view.options.sun_map_size).layers[index].clone();
            resources.draw_depths(encoder, (&map, matrix), casters, view.options, false);
        }
    }
}

pub(crate) struct ShadowMaps {
    pub whole: wgpu::TextureView,
    pub layers: Vec<wgpu::TextureView>,
}

impl ShadowMaps {
    pub fn new(gpu: &Gpu, size: u32, count: usize) -> Self {
        // On OpenGL, wgpu takes square textures with a multiple of six layers for cubes.
        let size = UVec2::splat(size).extend(count as u32 | 1);
        let whole = gpu.layered_texture(size, DEPTH_FORMAT, 1, wgpu::TextureUsages::TEXTURE_BINDING);
        let layer = |base_array_layer| {
            whole.texture().create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer,
                array_layer_count: Some(1),
                ..Default::default()
            })
        };
        Self { layers: (0..count as u32).map(layer).collect(), whole }
    }

    pub fn size(&self) -> u32 {
        self.whole.texture().width()
    }
}

/// For each cascade, the finest first: the matrix from the world to its map, and the width of one of its texels.
pub(crate) fn fit_cascades(
    direction: Vec3,
    [least, greatest]: [Vec3; 2],
    view: &View,
    size: Vec2,
    map_size: u32,
) -> Vec<(Mat4, f32)> {
    let middle = (least + greatest) / 2.0;
    let scene_radius = least.distance(greatest) / 2.0 + 0.1;
    let to_light = Quat::from_rotation_arc(direction, Vec3::NEG_Z);
    // A map's size and position change only in whole steps, which keeps the shadows' edges from crawling.
    let fit = |centre: Vec3, radius: f32| {
        let radius = 1.25f32.powf((radius * 1.1).log(1.25).ceil());
        let texel = radius * 2.0 / map_size as f32;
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
