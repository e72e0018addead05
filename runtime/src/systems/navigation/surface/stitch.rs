//! Finds the portals of a tile's polygons, within the tile and to its neighbours.

use super::{PolygonId, Portal, Surface};
use crate::systems::navigation::grid::{TILE_CELLS, TileKey};
use crate::systems::navigation::tile::{Polygon, Tile};
use glam::{Vec2, Vec3Swizzles};

#[derive(Clone, Copy)]
pub(super) struct Side {
    /// 0 for a side that faces along X, and 1 for Z.
    axis: usize,
    is_far: bool,
}

pub(super) const SIDES: [Side; 4] = [
    Side { axis: 0, is_far: false },
    Side { axis: 0, is_far: true },
    Side { axis: 1, is_far: false },
    Side { axis: 1, is_far: true },
];

impl Side {
    pub fn beyond(self, mut key: TileKey) -> TileKey {
        key[self.axis] += if self.is_far { 1 } else { -1 };
        key
    }
}

/// An edge that lies on a side of its tile.
struct Rim<'a> {
    index: usize,
    polygon: &'a Polygon,
    edge: usize,
    /// How far along the side its ends are.
    ends: [f32; 2],
}

/// `line` is where the side is along `axis`. Corners are made from whole numbers of cells, so they match it exactly.
fn rims(tile: &Tile, axis: usize, line: f32) -> Vec<Rim<'_>> {
    let mut rims = Vec::new();
    for (index, polygon) in tile.polygons.iter().enumerate() {
        for edge in (0..polygon.corners.len()).filter(|&edge| polygon.neighbours[edge].is_none()) {
            let ends = polygon.edge(edge).map(|end| end.xz());
            if ends[0][axis] == line && ends[1][axis] == line {
                rims.push(Rim { index, polygon, edge, ends: ends.map(|end| end[1 - axis]) });
            }
        }
    }
    rims
}

impl Surface {
    pub(super) fn portals_of_tile(&self, key: TileKey, tile: &Tile) -> Vec<Vec<Portal>> {
        let within_tile = |polygon: &Polygon| {
            let portal = |(edge, neighbour): (usize, &Option<u16>)| {
                Some(Portal { edge, to: PolygonId { tile: key, index: (*neighbour)? }, ends: polygon.edge(edge) })
            };
            polygon.neighbours.iter().enumerate().filter_map(portal).collect()
        };
        let mut portals: Vec<Vec<Portal>> = tile.polygons.iter().map(within_tile).collect();
        for side in SIDES {
            let Some(other) = self.tile(side.beyond(key)) else { continue };
            let line = self.grid.corner(key, [if side.is_far { TILE_CELLS } else { 0 }; 2])[side.axis];
            let point = |along: f32| if side.axis == 0 { Vec2::new(line, along) } else { Vec2::new(along, line) };
            let theirs = rims(other, side.axis, line);
            for own in rims(tile, side.axis, line) {
                for their in &theirs {
                    let [a, b] = their.ends;
                    let shared = own.ends.map(|end| end.clamp(a.min(b), a.max(b)));
                    let middle = point((shared[0] + shared[1]) / 2.0);
                    let gap = || own.polygon.ground_at(middle).y - their.polygon.ground_at(middle).y;
                    // Two floors are a whole height apart, and the two sides of a ledge do not both reach it.
                    if shared[0] != shared[1] && gap().abs() < (self.grid.height * 0.75).max(self.grid.climb) {
                        let to = PolygonId { tile: side.beyond(key), index: their.index as u16 };
                        let ends = shared.map(|along| own.polygon.ground_at(point(along)));
                        portals[own.index].push(Portal { edge: own.edge, to, ends });
                    }
                }
            }
        }
        portals
    }
}
