//! Finds the place on a surface that stands for a point.

use super::{Place, PolygonId, Surface};
use crate::systems::navigation::grid::TileKey;
use glam::{Vec2, Vec3, Vec3Swizzles};

/// How many metres beyond the agent's radius a point may be from the surface, as seen from above.
const REACH: f32 = 1.5;

impl Surface {
    /// Where someone who is at a point, or who goes to it, stands. The floor under the point is preferred to one above
    /// it, so the place for a crate is beside it and not on it.
    pub fn locate(&self, point: Vec3) -> Option<Place> {
        let height = self.grid.height;
        let reach = self.grid.radius + REACH.max(self.grid.radius);
        self.least_costly(point, reach, |offset| {
            let above = offset.y;
            let vertical = if above >= 0.0 {
                above * 0.5 + (above - height).max(0.0) * 1.5
            } else {
                -above * 0.5 + (-above - self.grid.climb / 2.0).max(0.0) * 4.0
            };
            (-height..=3.0 * height).contains(&above).then(|| offset.xz().length() + vertical)
        })
    }

    /// The nearest place to a point, if there is one within `reach`.
    pub fn nearest(&self, point: Vec3, reach: f32) -> Option<Place> {
        let within = |reach: f32| {
            self.least_costly(point, reach, |offset| Some(offset.length()).filter(|&distance| distance <= reach))
        };
        // Most points are near the surface, and need no search of it all.
        within(reach.min(REACH)).or_else(|| within(reach))
    }

    /// `cost` is given the offset from a place to the point, and must be no less than its length as seen from above.
    fn least_costly(&self, point: Vec3, reach: f32, cost: impl Fn(Vec3) -> Option<f32>) -> Option<Place> {
        let range = self.grid.tiles_near([point; 2], reach);
        let mut keys: Vec<TileKey> = if range.count() <= self.tiles.len() as u64 {
            range.keys().collect()
        } else {
            self.tiles.keys().copied().filter(|&key| range.contains(key)).collect()
        };
        keys.sort();
        let mut best = None;
        let mut least = f32::INFINITY;
        for (key, tile) in keys.into_iter().filter_map(|key| Some((key, self.tile(key)?))) {
            for (index, polygon) in tile.polygons.iter().enumerate() {
                // Most polygons are far enough away for their box to tell.
                let corners = polygon.corners.iter().map(|corner| corner.xz() - point.xz());
                let [low, high] = corners.fold([Vec2::MAX, Vec2::MIN], |[low, high], it| [low.min(it), high.max(it)]);
                if low.max(-high).max_element() > reach.min(least) + 0.01 {
                    continue;
                }
                let nearest = polygon.nearest(point.xz());
                if nearest.distance(point.xz()) > reach.min(least) {
                    continue;
                }
                let ground = polygon.ground_at(nearest);
                if let Some(cost) = cost(point - ground).filter(|&cost| cost < least) {
                    least = cost;
                    best = Some(Place { polygon: PolygonId { tile: key, index: index as u16 }, point: ground });
                }
            }
        }
        best
    }
}
