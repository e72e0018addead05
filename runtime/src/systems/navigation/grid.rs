//! The cells and the tiles that a walkable surface is built in.

use crate::components::{NavExtent, NavMesh};
use crate::files::PhysicsSettings;
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

/// A tile's place along X and Z.
pub type TileKey = [i32; 2];

/// How many cells a tile has along each side.
pub(super) const TILE_CELLS: i32 = 64;
/// There is no surface further than this many metres from the origin.
const WORLD_EDGE: f32 = 1e6;
/// No agent or cell is larger than this many metres.
const MAX_LENGTH: f64 = 10_000.0;
/// A slope may be this many radians over the limit, as it may for a character.
const SLOPE_TOLERANCE: f32 = 0.005;

/// All that a NavMesh's fields decide. Lengths are in metres.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Grid {
    pub(super) radius: f32,
    pub(super) height: f32,
    /// The most that two neighbouring cells may differ in height.
    pub(super) climb: f32,
    pub(super) cell: f32,
    pub(super) cell_height: f32,
    pub(super) min_normal_y: f32,
    /// The bits of the physics layers whose colliders count.
    pub(super) layers: u32,
    pub(super) bounds: [Vec3; 2],
}

impl Grid {
    /// `position` is that of the NavMesh's entity.
    pub fn new(fields: &NavMesh, position: Vec3, physics: &PhysicsSettings) -> Self {
        let [radius, height, cell] =
            [fields.radius, fields.height, fields.cell_size].map(|it| it.min(MAX_LENGTH) as f32);
        let cell = if cell > 0.0 { cell.max(radius / 20.0) } else { radius / 3.0 };
        let slope = Vec2::from_angle((fields.max_slope as f32).to_radians() + SLOPE_TOLERANCE);
        // Cells make steps of a slope, which must be climbed even by an agent that climbs no steps.
        let climb = (fields.step_height as f32).min(height).max(cell * (slope.y / slope.x).min(2.0));
        let everywhere = [Vec3::splat(-WORLD_EDGE), Vec3::splat(WORLD_EDGE)];
        let bounds = match fields.extent {
            NavExtent::Box { size } if position.is_finite() => {
                [-0.5, 0.5].map(|side| (position + size.abs() * side).clamp(everywhere[0], everywhere[1]))
            }
            _ => everywhere,
        };
        Self {
            radius,
            height,
            climb,
            cell,
            // rerecast counts headroom in one byte.
            cell_height: (climb / 12.0).max(height / 250.0),
            min_normal_y: slope.x,
            layers: physics.layer_mask(&fields.layer),
            bounds,
        }
    }

    /// How many cells the surface keeps from walls and edges.
    pub(super) fn clearance(&self) -> u16 {
        (self.radius / self.cell - 0.01).ceil().max(1.0) as u16
    }

    /// How many cells beyond its sides a tile must look.
    pub(super) fn border(&self) -> u16 {
        self.clearance() + 2
    }

    /// The least corner of a cell of a tile. Round numbers fall in the middles of cells, so that a wall which stands on
    /// one does not take the cells on both sides of it.
    pub(super) fn corner(&self, tile: TileKey, cell: [i32; 2]) -> Vec2 {
        Vec2::from([0, 1].map(|axis| ((tile[axis] * TILE_CELLS + cell[axis]) as f32 - 0.5) * self.cell))
    }

    /// The tiles that come within `margin` of a box.
    pub(super) fn tiles_near(&self, [least, greatest]: [Vec3; 2], margin: f32) -> TileRange {
        let least = (least - margin).max(self.bounds[0]);
        let greatest = (greatest + margin).min(self.bounds[1]);
        if least.x > greatest.x || least.z > greatest.z {
            return TileRange { least: [0; 2], greatest: [-1; 2] };
        }
        let tile = |place: f32| ((place / self.cell + 0.5) / TILE_CELLS as f32).floor() as i32;
        TileRange { least: [least.x, least.z].map(tile), greatest: [greatest.x, greatest.z].map(tile) }
    }
}

#[derive(Clone, Copy)]
pub(super) struct TileRange {
    least: TileKey,
    greatest: TileKey,
}

impl TileRange {
    pub fn count(self) -> u64 {
        [0, 1].map(|axis| (self.greatest[axis] - self.least[axis] + 1) as u64).iter().product()
    }

    pub fn contains(self, key: TileKey) -> bool {
        (0..2).all(|axis| (self.least[axis]..=self.greatest[axis]).contains(&key[axis]))
    }

    pub fn keys(self) -> impl Iterator<Item = TileKey> {
        (self.least[0]..=self.greatest[0]).flat_map(move |x| (self.least[1]..=self.greatest[1]).map(move |z| [x, z]))
    }
}
