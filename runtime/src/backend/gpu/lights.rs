//! Sorts a scene's lights into those that every pixel goes through, and those that are looked up by cluster.

use super::culling::Frustum;
use super::options::Options;
use crate::components::{Light, LightKind};
use crate::draw::draw_list::LightItem;
use crate::draw::{DrawList, View};
use glam::{Vec3, Vec4};
use std::sync::LazyLock;

/// The length of `Frame.lights` in `frame.wgsl`.
pub(super) const MAX_LISTED: usize = 32;
const MAX_LISTED_SUNS: usize = 16;
/// For up to this many lamps, going through them all is quicker than looking them up.
const FEW_LAMPS: usize = 8;

pub(super) struct Lights<'a> {
    /// Suns with shadows, and then the others. There is always one.
    pub suns: Vec<&'a LightItem>,
    pub shadowed: Vec<&'a LightItem>,
    /// The other lamps that reach into the view, and any suns past the first few. Those that matter most come first.
    pub others: Vec<&'a LightItem>,
    /// These three go by the whole scene, so that turning the camera needs no other shader.
    pub has_several: bool,
    pub is_clustered: bool,
    pub shadow_slots: usize,
}

impl LightItem {
    pub(super) fn is_sun(&self) -> bool {
        self.light.kind == LightKind::Directional
    }

    /// The first three rows of `PackedLight` in `frame.wgsl`.
    pub(super) fn packed(&self) -> [Vec4; 3] {
        let light = &self.light;
        let range = if self.is_sun() { 0.0 } else { light.range as f32 };
        let cone = if light.kind == LightKind::Spot { (light.angle.to_radians() / 2.0).cos() as f32 } else { -2.0 };
        [
            self.position.extend(range),
            self.direction.extend(cone),
            (light.color.to_linear() * light.intensity as f32).extend(0.0),
        ]
    }

    /// Grows with the light's brightness, and with how much of the view its reach fills.
    fn importance(&self, view: &View) -> f32 {
        let range = self.light.range as f32;
        let brightness = self.light.color.to_linear().max_element() * self.light.intensity as f32;
        brightness.sqrt() * range / (self.position.distance_squared(view.position) + 1.0)
    }
}

impl<'a> Lights<'a> {
    pub fn choose(list: &'a DrawList, view: &View, frustum: &Frustum, options: &Options) -> Self {
        static BLACK_SUN: LazyLock<LightItem> =
            LazyLock::new(|| LightItem::sun(Vec3::NEG_Y, Light { intensity: 0.0, shadows: false, ..Light::default() }));
        let (mut suns, lamps): (Vec<_>, Vec<_>) = list.lights.iter().partition(|item| item.is_sun());
        suns.sort_by_key(|sun| !sun.light.shadows);
        if suns.is_empty() {
            suns.push(&BLACK_SUN);
        }
        let mut others = suns.split_off(suns.len().min(MAX_LISTED_SUNS));
        let has_several = suns.len() + lamps.len() > 1;
        let shadow_slots = lamps.iter().filter(|lamp| lamp.light.shadows).count().min(options.lamp_shadows);
        let is_clustered = others.len() + lamps.len() > FEW_LAMPS;

        let shines = |lamp: &&LightItem| {
            lamp.light.intensity > 0.0 && frustum.meets_ball(lamp.position, lamp.light.range as f32)
        };
        let mut ranked: Vec<_> = lamps.into_iter().filter(shines).map(|lamp| (lamp.importance(view), lamp)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut shadowed = Vec::new();
        for (_, lamp) in ranked {
            if lamp.light.shadows && shadowed.len() < shadow_slots { shadowed.push(lamp) } else { others.push(lamp) }
        }
        Self { suns, shadowed, others, has_several, is_clustered, shadow_slots }
    }
}
