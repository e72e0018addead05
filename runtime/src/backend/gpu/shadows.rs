//! Where the sun's shadow maps lie.

use crate::draw::View;
use glam::{Mat4, Quat, Vec2, Vec3};

pub(super) const TEXELS: u32 = 2048;
pub(super) const CASCADES: usize = 3;
/// A scene that fits in a ball of this radius needs only one map.
const SMALL_SCENE: f32 = 20.0;
/// How far shadows reach, in metres past the nearest mesh.
const REACH: f32 = 160.0;

/// For each cascade, the finest first: from the world to its map, and the width of one of its texels.
pub(super) fn cascades(direction: Vec3, [least, greatest]: [Vec3; 2], view: &View, size: Vec2) -> Vec<(Mat4, f32)> {
    let (middle, whole) = ((least + greatest) / 2.0, least.distance(greatest) / 2.0 + 0.1);
    let to_light = Quat::from_rotation_arc(direction, Vec3::NEG_Z);
    // Whole steps of size and position keep the shadows' edges from crawling.
    let fit = |centre: Vec3, radius: f32| {
        let radius = 1.25f32.powf((radius * 1.1).log(1.25).ceil());
        let texel = radius * 2.0 / TEXELS as f32;
        let origin = ((to_light * centre / texel).round() * texel).with_z((to_light * middle).z - whole - 1.0);
        let scale = Vec3::new(radius, radius, whole * 2.0 + 2.0).recip();
        (Mat4::from_scale(scale) * Mat4::from_translation(-origin) * Mat4::from_quat(to_light), texel)
    };
    if whole <= SMALL_SCENE {
        return vec![fit(middle, whole)];
    }
    let nearest = view.position.distance(view.position.clamp(least, greatest));
    let slice = |[from, to]: [f32; 2]| {
        let (from, to) = (nearest + from * REACH, nearest + to * REACH);
        let radius = view.extent(size, to).extend((to - from) / 2.0).length();
        if radius < whole {
            fit(view.position + view.forward() * (from + to) / 2.0, radius)
        } else {
            fit(middle, whole)
        }
    };
    [[0.0, 0.06], [0.06, 0.25], [0.25, 1.0]].map(slice).into()
}
