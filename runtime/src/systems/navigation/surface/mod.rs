//! A walkable surface: tiles that are joined to each other, and the links between them.

mod funnel;
mod locate;
mod random;
mod search;
mod stitch;
mod walk;

pub use search::{Route, Waypoint};

use super::grid::{Grid, TileKey};
use super::tile::{Polygon, Tile};
use crate::components::NavLink;
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::sync::Arc;

/// In metres. A higher jump would lose its ends to rounding.
const MAX_JUMP_HEIGHT: f64 = 1000.0;

/// It holds until the surface's revision changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PolygonId {
    tile: TileKey,
    index: u16,
}

/// A point on the surface.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place {
    pub polygon: PolygonId,
    pub point: Vec3,
}

/// The stretch of a polygon's edge through which another is entered.
#[derive(Clone, Copy)]
struct Portal {
    edge: usize,
    to: PolygonId,
    /// In the order of the polygon's corners.
    ends: [Vec3; 2],
}

/// A NavLink, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub ends: [Vec3; 2],
    pub both_ways: bool,
    pub jump_height: f32,
}

impl Link {
    pub fn new(fields: &NavLink, matrix: Affine3A) -> Self {
        let ends = [fields.start, fields.finish].map(|end| matrix.transform_point3(end));
        Self { ends, both_ways: fields.both_ways, jump_height: fields.jump_height.min(MAX_JUMP_HEIGHT) as f32 }
    }
}

/// One way across a link.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Jump {
    pub from: Place,
    pub to: Place,
    /// How far it rises above the higher of its ends.
    pub height: f32,
}

impl Jump {
    /// How far the start and the end are below the top of the arc.
    fn depths(&self) -> [f32; 2] {
        let top = self.from.point.y.max(self.to.point.y) + self.height;
        [self.from, self.to].map(|end| top - end.point.y)
    }

    /// The point that is a share of the way along the parabola.
    pub fn point_at(&self, share: f32) -> Vec3 {
        let [rise, fall] = self.depths().map(f32::sqrt);
        let from_top = share * (rise + fall) - rise;
        let height = self.from.point.y + rise * rise - from_top * from_top;
        self.from.point.lerp(self.to.point, share).with_y(height)
    }

    /// How many seconds the jump takes under this gravity.
    pub fn flight_time(&self, gravity: f32) -> f32 {
        self.depths().iter().map(|depth| (2.0 * depth / gravity).sqrt()).sum()
    }
}

struct Joined {
    tile: Arc<Tile>,
    /// For each polygon.
    portals: Vec<Vec<Portal>>,
}

#[derive(Clone)]
pub struct Surface {
    grid: Grid,
    /// None is empty.
    tiles: FxHashMap<TileKey, Arc<Joined>>,
    jumps: FxHashMap<PolygonId, Vec<Jump>>,
    revision: u64,
}

impl Surface {
    pub(super) fn new(grid: Grid) -> Self {
        Self { grid, tiles: FxHashMap::default(), jumps: FxHashMap::default(), revision: 0 }
    }

    /// Goes up with each change.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub(super) fn clear(&mut self) {
        *self = Self { revision: self.revision + 1, ..Self::new(self.grid) };
    }

    /// Replaces some tiles, and all the links.
    pub(super) fn update(&mut self, tiles: impl Iterator<Item = (TileKey, Arc<Tile>)>, mut links: Vec<Link>) {
        self.revision += 1;
        let mut touched = BTreeSet::new();
        for (key, tile) in tiles {
            touched.insert(key);
            touched.extend(stitch::SIDES.map(|side| side.beyond(key)));
            if tile.polygons.is_empty() {
                self.tiles.remove(&key);
            } else {
                self.tiles.insert(key, Arc::new(Joined { tile, portals: Vec::new() }));
            }
        }
        for key in touched {
            if let Some(tile) = self.tile(key).cloned() {
                let portals = self.portals_of_tile(key, &tile);
                self.tiles.insert(key, Arc::new(Joined { tile, portals }));
            }
        }

        // They come in no order, and the order of a polygon's jumps can decide between two routes of one length.
        links.sort_by_key(|link| (link.ends.map(|end| end.to_array().map(f32::to_bits)), link.jump_height.to_bits()));
        self.jumps.clear();
        for link in links {
            let Some(jump) = self.jump_of(&link) else { continue };
            self.jumps.entry(jump.from.polygon).or_default().push(jump);
            if link.both_ways {
                self.jumps.entry(jump.to.polygon).or_default().push(Jump { from: jump.to, to: jump.from, ..jump });
            }
        }
    }

    /// The jump from a link's start to its finish, unless either is too far from the surface.
    pub fn jump_of(&self, link: &Link) -> Option<Jump> {
        Some(Jump { from: self.locate(link.ends[0])?, to: self.locate(link.ends[1])?, height: link.jump_height })
    }

    pub(super) fn tile(&self, key: TileKey) -> Option<&Arc<Tile>> {
        self.tiles.get(&key).map(|joined| &joined.tile)
    }

    pub fn polygon(&self, id: PolygonId) -> &Polygon {
        &self.tiles[&id.tile].tile.polygons[usize::from(id.index)]
    }

    fn portals(&self, id: PolygonId) -> &[Portal] {
        &self.tiles[&id.tile].portals[usize::from(id.index)]
    }

    fn jumps(&self, id: PolygonId) -> &[Jump] {
        self.jumps.get(&id).map_or(&[], Vec::as_slice)
    }

    /// Every polygon, in one order.
    pub fn polygons(&self) -> Vec<PolygonId> {
        let of_tile = |(&tile, joined): (&TileKey, &Arc<Joined>)| {
            (0..joined.tile.polygons.len() as u16).map(move |index| PolygonId { tile, index })
        };
        let mut polygons: Vec<PolygonId> = self.tiles.iter().flat_map(of_tile).collect();
        polygons.sort();
        polygons
    }

    /// The edges of a polygon that lead nowhere.
    pub fn walls(&self, id: PolygonId) -> impl Iterator<Item = [Vec3; 2]> {
        let polygon = self.polygon(id);
        let is_wall = move |&edge: &usize| self.portals(id).iter().all(|portal| portal.edge != edge);
        (0..polygon.corners.len()).filter(is_wall).map(|edge| polygon.edge(edge))
    }
}
