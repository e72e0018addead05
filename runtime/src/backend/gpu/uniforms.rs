//! The numbers that are the same for all that one camera draws.

use super::passes::shadows::{self, CASCADES};
use super::pipelines::Lighting;
use crate::components::{Light, LightKind};
use crate::draw::draw_list::LightItem;
use crate::draw::{DrawList, View};
use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};

const MAX_LIGHTS: usize = 32;

/// The layout of `Frame` in `frame.wgsl`, which describes each field.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct FrameUniforms {
    pub clip_from_world: Mat4,
    shadow_from_world: [Mat4; CASCADES],
    shadow_texels: [f32; 4],
    rays: [Vec4; 3],
    eye: Vec4,
    sky: [Vec4; 3],
    ambient: [Vec4; 2],
    fog: Vec4,
    light_count: u32,
    cascade_count: u32,
    padding: [u32; 2],
    lights: [[Vec4; 3]; MAX_LIGHTS],
}

fn is_sun(item: &LightItem) -> bool {
    item.light.kind == LightKind::Directional
}

/// The lights that matter most: suns with shadows, then other suns, then the nearest. The first is always a sun.
fn choose_lights<'a>(list: &'a DrawList, view: &View, black_sun: &'a LightItem) -> Vec<&'a LightItem> {
    let mut lights: Vec<&LightItem> = list.lights.iter().collect();
    if !list.lights.iter().any(is_sun) {
        lights.push(black_sun);
    }
    let rank = |item: &LightItem| {
        if is_sun(item) { -1.0 - f32::from(item.light.shadows) } else { item.position.distance(view.position) }
    };
    lights.sort_by(|a, b| rank(a).total_cmp(&rank(b)));
    lights.truncate(MAX_LIGHTS);
    lights
}

/// The layout of `Light` in `frame.wgsl`.
fn pack_light(item: &LightItem) -> [Vec4; 3] {
    let light = &item.light;
    let range = if is_sun(item) { 0.0 } else { light.range as f32 };
    let cone = if light.kind == LightKind::Spot { (light.angle.to_radians() / 2.0).cos() as f32 } else { -2.0 };
    [
        item.position.extend(range),
        item.direction.extend(cone),
        (light.color.to_linear() * light.intensity as f32).extend(0.0),
    ]
}

impl FrameUniforms {
    /// `size` is that of the whole picture, in pixels.
    pub fn new(list: &DrawList, view: &View, size: Vec2) -> Self {
        let black_sun = LightItem::sun(Vec3::NEG_Y, Light { intensity: 0.0, shadows: false, ..Light::default() });
        let lights = choose_lights(list, view, &black_sun);
        let cascades = match list.bounds {
            Some(bounds) if lights[0].light.shadows => shadows::fit_cascades(lights[0].direction, bounds, view, size),
            _ => Vec::new(),
        };
        let tangents = view.half_fov_tangents(size);
        let environment = &list.environment;
        let sky = [environment.sky, environment.horizon, environment.ground].map(|color| color.to_linear().extend(0.0));
        let [zenith, horizon, ground] = sky;
        // Some of the light from below is that of sunlit things, so this is not quite the mean of the sky.
        let from_above = horizon.lerp(zenith, 0.35);
        let from_below = ground.lerp(horizon, 0.25);
        let mut uniforms = Self {
            clip_from_world: view.clip_matrix(size),
            rays: [Vec3::NEG_Z, Vec3::X * tangents.x, Vec3::Y * tangents.y]
                .map(|ray| (view.rotation * ray).extend(0.0)),
            eye: view.position.extend(environment.ambient as f32),
            sky,
            ambient: [(from_above + from_below) / 2.0, (from_above - from_below) / 2.0],
            fog: environment.fog_color.to_linear().extend(environment.fog as f32),
            light_count: lights.len() as u32,
            cascade_count: cascades.len() as u32,
            ..Self::zeroed()
        };
        for (index, (matrix, texel)) in cascades.into_iter().enumerate() {
            uniforms.shadow_from_world[index] = matrix;
            uniforms.shadow_texels[index] = texel;
        }
        for (index, light) in lights.into_iter().enumerate() {
            uniforms.lights[index] = pack_light(light);
        }
        uniforms
    }

    /// For each shadow cascade in use, the matrix from the world to its map.
    pub fn cascades(&self) -> &[Mat4] {
        &self.shadow_from_world[..self.cascade_count as usize]
    }

    pub fn lighting(&self, view: &View) -> Lighting {
        Lighting {
            has_shadows: self.cascade_count > 0,
            has_more_lights: self.light_count > 1,
            has_fog: self.fog.w > 0.0,
            is_orthographic: view.orthographic_height.is_some(),
        }
    }
}
