//! The numbers that are the same for all that one camera draws.

use super::features::Lighting;
use super::lights::{Lights, MAX_LISTED};
use super::options::Options;
use super::passes::shadows::{self, CASCADES};
use crate::base::math::pose_of;
use crate::draw::draw_list::{InteriorItem, LightItem};
use crate::draw::{DrawList, View};
use bytemuck::{Pod, Zeroable};
use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

const MAX_INTERIORS: usize = 16;

/// The layout of `Frame` in `frame.wgsl`, which describes each field.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct FrameUniforms {
    pub clip_from_world: Mat4,
    shadow_from_world: [Mat4; CASCADES],
    pub shadow_texels: [f32; 4],
    rays: [Vec4; 3],
    eye: Vec4,
    sky: [Vec4; 3],
    ambient: [Vec4; 2],
    fog: Vec4,
    view: Vec4,
    lens: Vec4,
    sky_picture: Vec4,
    occlusion: Vec4,
    pub clusters: Vec4,
    light_count: u32,
    cascade_count: u32,
    interior_count: u32,
    padding: u32,
    interiors: [[Vec4; 5]; MAX_INTERIORS],
    lights: [[Vec4; 4]; MAX_LISTED],
}

/// The layout of `PackedInterior` in `frame.wgsl`.
fn pack_interior(InteriorItem { interior, matrix }: &InteriorItem) -> [Vec4; 5] {
    let (scale, rotation, position) = pose_of(*matrix);
    let [x, y, z] = Vec3::AXES.map(|axis| (rotation * axis).extend(-position.dot(rotation * axis)));
    let ambient = interior.color.to_linear() * interior.ambient as f32;
    [x, y, z, (interior.size * scale / 2.0).abs().extend(interior.fade as f32), ambient.extend(0.0)]
}

/// The interiors that are nearest to the camera, the largest first, so that one inside another has the last word.
fn choose_interiors(list: &DrawList, eye: Vec3) -> Vec<[Vec4; 5]> {
    let mut interiors: Vec<_> = list.interiors.iter().map(pack_interior).collect();
    let distance = |[x, y, z, half_size, _]: &[Vec4; 5]| {
        let local = Vec3::from([x, y, z].map(|axis| axis.dot(eye.extend(1.0))));
        (local.abs() - half_size.truncate()).max(Vec3::ZERO).length()
    };
    interiors.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    interiors.truncate(MAX_INTERIORS);
    interiors.sort_by(|a, b| b[3].truncate().element_product().total_cmp(&a[3].truncate().element_product()));
    interiors
}

impl FrameUniforms {
    /// `whole` is the size of the whole picture in pixels, and `size` that of the view.
    pub fn new(list: &DrawList, view: &View, whole: Vec2, size: UVec2, options: &Options) -> Self {
        let tangents = view.half_fov_tangents(whole);
        let extent = view.extent(whole, 1.0);
        let environment = &list.environment;
        let sky = [environment.sky, environment.horizon, environment.ground].map(|color| color.to_linear().extend(0.0));
        let [zenith, horizon, ground] = sky;
        // Some of the light from below is that of sunlit things, so this is not quite the mean of the sky.
        let from_above = horizon.lerp(zenith, 0.35);
        let from_below = ground.lerp(horizon, 0.25);
        let turn = Vec2::from_angle(environment.sky_rotation.to_radians() as f32);
        let interiors = choose_interiors(list, view.position);
        let mut uniforms = Self {
            clip_from_world: view.clip_matrix(whole),
            rays: [Vec3::NEG_Z, Vec3::X * tangents.x, Vec3::Y * tangents.y]
                .map(|ray| (view.rotation * ray).extend(0.0)),
            eye: view.position.extend(environment.ambient as f32),
            sky,
            ambient: [(from_above + from_below) / 2.0, (from_above - from_below) / 2.0],
            fog: environment.fog_color.to_linear().extend(environment.fog as f32),
            view: size.as_vec2().extend(list.time as f32).extend(0.0),
            lens: Vec4::new(view.near, view.far, extent.x, extent.y),
            sky_picture: turn.extend(environment.sky_brightness as f32).extend(0.0),
            occlusion: Vec4::new(
                environment.ambient_occlusion as f32,
                environment.occlusion_radius as f32,
                options.occlusion_samples as f32,
                0.0,
            ),
            interior_count: interiors.len() as u32,
            ..Self::zeroed()
        };
        uniforms.interiors[..interiors.len()].copy_from_slice(&interiors);
        uniforms
    }

    pub fn fit_cascades(&mut self, sun: &LightItem, bounds: [Vec3; 2], view: &View, whole: Vec2, options: &Options) {
        for (matrix, texel) in shadows::fit_cascades(sun.direction, bounds, view, whole, options.sun_map_size) {
            self.shadow_from_world[self.cascade_count as usize] = matrix;
            self.shadow_texels[self.cascade_count as usize] = texel;
            self.cascade_count += 1;
        }
    }

    /// Lists the lights that every pixel goes through. `shadows` has `PackedLight.shadow` for each lamp that has maps.
    pub fn list_lights(&mut self, lights: &Lights, shadows: &[Vec4]) {
        let others = if lights.is_clustered { &[][..] } else { &lights.others };
        let plain = lights.suns.iter().chain(others).map(|item| (item, &Vec4::NEG_ONE));
        for (slot, (item, &shadow)) in self.lights.iter_mut().zip(plain.chain(lights.shadowed.iter().zip(shadows))) {
            let [position, direction, color] = item.packed();
            *slot = [position, direction, color, shadow];
            self.light_count += 1;
        }
    }

    /// For each shadow cascade in use, the matrix from the world to its map.
    pub fn cascades(&self) -> &[Mat4] {
        &self.shadow_from_world[..self.cascade_count as usize]
    }

    pub fn lighting(&self, list: &DrawList, view: &View, lights: &Lights) -> Lighting {
        Lighting {
            has_no_sun: !list.lights.iter().any(LightItem::is_sun),
            has_sun_shadows: self.cascade_count > 0,
            has_lamp_shadows: lights.shadow_slots > 0,
            has_more_lights: lights.has_several,
            has_clusters: lights.is_clustered,
            has_interiors: self.interior_count > 0,
            has_occlusion: self.occlusion.x > 0.0 && self.occlusion.z > 0.0,
            has_fog: self.fog.w > 0.0,
            has_sky_picture: list.sky_picture.is_some(),
            is_orthographic: view.orthographic_height.is_some(),
        }
    }
}
