//! The shadow maps of point and spot lights. A map is drawn again only when what it shows has changed.

use super::shadows::ShadowMaps;
use super::{ViewInput, ViewPass};
use crate::backend::gpu::Gpu;
use crate::backend::gpu::culling::{Frustum, VisibleSet};
use crate::backend::gpu::lights::Lights;
use crate::backend::gpu::options::Options;
use crate::backend::gpu::resources::SceneResources;
use crate::components::LightKind;
use crate::draw::draw_list::{Batch, LightItem, MeshItem};
use glam::{Mat4, Vec3, Vec4};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

/// `LAMP_NEAR` in `lights.wgsl`.
const NEAR: f32 = 0.05;
const FACES: usize = 6;
const CUBE_AXES: [Vec3; FACES] = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z];
/// A spot that is wider than this many degrees gets six maps, as a point light does.
const WIDEST_SINGLE_MAP: f64 = 120.0;

pub(super) struct LampShadowPass;

impl ViewPass for LampShadowPass {
    fn encode(&mut self, encoder: &mut wgpu::CommandEncoder, resources: &mut SceneResources, view: &ViewInput) {
        let Some(maps) = &view.targets.lamps.maps else { return };
        for map in &view.visible.lamp_maps {
            resources.draw_depths(encoder, (&maps.layers[map.layer], map.matrix), &map.casters, view.options, false);
        }
    }
}

/// All of a lamp that its maps depend on.
#[derive(Clone, Copy, PartialEq)]
struct Lens {
    position: Vec3,
    range: f32,
    /// Where a spot with one map points.
    axis: Option<Vec3>,
    /// Of half a map's angle.
    tangent: f32,
}

impl Lens {
    fn of(LightItem { light, position, direction }: &LightItem, size: u32) -> Self {
        let is_narrow = light.kind == LightKind::Spot && light.angle <= WIDEST_SINGLE_MAP;
        let tangent = if is_narrow { (light.angle.to_radians() / 2.0).tan() as f32 } else { 1.0 };
        // The maps overlap a little, so that samples near an edge stay inside one of them.
        let tangent = tangent * (1.0 + 4.0 / size as f32);
        Self { position: *position, range: light.range as f32, axis: is_narrow.then_some(*direction), tangent }
    }

    /// From the world to each map. Depth runs from 1 nearby towards 0.
    fn matrices(&self) -> Vec<Mat4> {
        let matrix = |&axis: &Vec3| {
            let right = axis.cross(if axis.y.abs() > 0.9 { Vec3::Z } else { Vec3::Y }).normalize_or(Vec3::X);
            let row = |along: Vec3| along.extend(-along.dot(self.position));
            let up = right.cross(axis);
            Mat4::from_cols(row(right / self.tangent), row(up / self.tangent), Vec4::W * NEAR, row(axis)).transpose()
        };
        if self.axis.is_some() {
            self.axis.iter().map(matrix).collect()
        } else {
            CUBE_AXES.iter().map(matrix).collect()
        }
    }

    fn reaches(&self, [least, greatest]: [Vec3; 2]) -> bool {
        self.position.max(least).min(greatest).distance_squared(self.position) <= self.range * self.range
    }
}

/// The six layers that one lamp has.
#[derive(Default)]
struct Slot {
    lens: Option<Lens>,
    /// A hash of what each layer shows, once it has been drawn.
    contents: [Option<u64>; FACES],
    /// What each batch adds to those hashes, by its id. Still scenery is therefore visited only once.
    of_batch: FxHashMap<u64, [u64; FACES]>,
}

fn hash_of(batch: &Batch, item: &MeshItem) -> u64 {
    let detail = item.detail.as_ref().map(|detail| detail.hash());
    FxBuildHasher.hash_one((batch.shape.id, batch.surface.id, bytemuck::bytes_of(&item.instance), detail))
}

impl Slot {
    /// A hash of what each map should show. `time` counts for the meshes that a shader moves or cuts by it.
    fn wanted(&mut self, lens: &Lens, frusta: &[Frustum], batches: &[&Batch], time: f64) -> [u64; FACES] {
        let known = std::mem::take(&mut self.of_batch);
        let mut sums = [0u64; FACES];
        for batch in batches {
            let hashes = known.get(&batch.id).copied().unwrap_or_else(|| {
                let mut hashes = [0u64; FACES];
                for item in batch.items.iter().filter(|item| lens.reaches(item.bounds())) {
                    let hash = hash_of(batch, item);
                    for (sum, _) in hashes.iter_mut().zip(frusta).filter(|(_, frustum)| frustum.intersects(item)) {
                        *sum = sum.wrapping_add(hash);
                    }
                }
                hashes
            });
            self.of_batch.insert(batch.id, hashes);
            let is_timed = batch.surface.changes_shape_with_time();
            for (sum, hash) in sums.iter_mut().zip(hashes) {
                *sum = sum.wrapping_add(if is_timed && hash != 0 {
                    FxBuildHasher.hash_one((hash, time.to_bits()))
                } else {
                    hash
                });
            }
        }
        sums
    }
}

/// One camera's maps, which last from frame to frame.
#[derive(Default)]
pub(in crate::backend::gpu) struct LampMaps {
    pub maps: Option<ShadowMaps>,
    slots: Vec<Slot>,
    /// A picture that is decoded late may cut holes in what has already been drawn.
    pictures_arrived: u64,
}

impl LampMaps {
    /// Gives each shadowed lamp its layers, and adds those that are out of date to what must be drawn. Returns each
    /// lamp's `PackedLight.shadow`.
    pub fn plan<'a>(
        &mut self,
        gpu: &Gpu,
        lights: &Lights,
        visible: &mut VisibleSet<'a>,
        options: &Options,
        time: f64,
    ) -> Vec<Vec4> {
        let size = options.lamp_map_size;
        let fits =
            self.maps.as_ref().is_some_and(|maps| maps.size() == size) && self.slots.len() >= lights.shadow_slots;
        if lights.shadow_slots == 0 {
            *self = Self::default();
        } else if !fits {
            self.maps = Some(ShadowMaps::new(gpu, size, lights.shadow_slots * FACES));
            self.slots = (0..lights.shadow_slots).map(|_| Slot::default()).collect();
        }
        if std::mem::replace(&mut self.pictures_arrived, gpu.pictures_arrived()) != gpu.pictures_arrived() {
            self.slots.fill_with(Slot::default);
        }
        let lenses: Vec<Lens> = lights.shadowed.iter().map(|lamp| Lens::of(lamp, size)).collect();
        let mut shadows = Vec::new();
        for lens in &lenses {
            let index = self.slot_for(lens, &lenses);
            let slot = &mut self.slots[index];
            let near: Vec<&'a Batch> = visible.casting.iter().copied().filter(|it| lens.reaches(it.bounds)).collect();
            let matrices = lens.matrices();
            let frusta: Vec<Frustum> = matrices.iter().map(Frustum::of).collect();
            let wanted = slot.wanted(lens, &frusta, &near, time);
            for (face, matrix) in matrices.into_iter().enumerate() {
                if slot.contents[face].replace(wanted[face]) != Some(wanted[face]) {
                    let is_seen = |item: &MeshItem| lens.reaches(item.bounds()) && frusta[face].intersects(item);
                    visible.add_lamp_map(index * FACES + face, matrix, &near, is_seen);
                }
            }
            shadows.push(Vec4::new((index * FACES) as f32, lens.tangent, lens.axis.is_none().into(), 0.0));
        }
        shadows
    }

    /// The slot that the lamp had before, or else one that none of the `chosen` has.
    fn slot_for(&mut self, lens: &Lens, chosen: &[Lens]) -> usize {
        if let Some(own) = self.slots.iter().position(|slot| slot.lens == Some(*lens)) {
            return own;
        }
        let free = self.slots.iter().position(|slot| slot.lens.is_none_or(|other| !chosen.contains(&other)));
        let index = free.unwrap_or_default();
        self.slots[index] = Slot { lens: Some(*lens), ..Slot::default() };
        index
    }
}
