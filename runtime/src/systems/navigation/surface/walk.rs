//! Straight moves over a surface.

use super::{Place, PolygonId, Portal, Surface};
use crate::systems::navigation::tile::nearest_on;
use glam::{Vec2, Vec3Swizzles};
use smallvec::{SmallVec, smallvec};

/// Routes run along edges and through corners, so a line may be this many metres outside the surface.
const TOLERANCE: f32 = 0.004;
/// Rounding could lead a line round and round a corner.
const MAX_CROSSED: usize = 4000;
/// How many polygons may be looked at round one place.
const MAX_SEARCHED: usize = 32;

impl Surface {
    /// The polygon that a straight walk ends in, unless it leaves the surface first.
    pub fn walk(&self, from: Place, to: Vec2) -> Option<PolygonId> {
        let start = from.point.xz();
        let way = to - start;
        // Each polygon that has been entered, with the share of the way at which it was. Where the line passes through
        // a corner or along an edge, several are entered at once.
        let mut entered: SmallVec<[(PolygonId, f32); 16]> = smallvec![(from.polygon, 0.0)];
        let mut next = 0;
        while let Some(&(current, entry)) = entered.get(next) {
            next += 1;
            let polygon = self.polygon(current);
            // The shares at which the line passes the polygon's edges.
            let mut exits: SmallVec<[f32; 6]> = SmallVec::new();
            let mut latest = f32::INFINITY;
            for edge in 0..polygon.corners.len() {
                let [a, b] = polygon.edge(edge);
                let outward = (b.xz() - a.xz()).perp().normalize_or_zero();
                let rate = outward.dot(way);
                if rate > 0.0 && outward.dot(to - a.xz()) > TOLERANCE {
                    let share = outward.dot(a.xz() - start) / rate;
                    exits.push(share);
                    latest = latest.min(share + TOLERANCE / rate);
                }
            }
            if exits.is_empty() {
                return Some(current);
            }
            for share in exits.into_iter().filter(|&share| share <= latest).map(|share| share.max(entry)) {
                let point = start + way * share;
                for &Portal { to, ends, .. } in self.portals(current) {
                    // The latest polygons are the only ones that a straight line could enter again.
                    if nearest_on(ends[0].xz(), ends[1].xz(), point).distance(point) <= TOLERANCE * 2.0
                        && entered.iter().rev().take(MAX_SEARCHED).all(|&(other, _)| other != to)
                        && entered.len() < MAX_CROSSED
                    {
                        entered.push((to, share));
                    }
                }
            }
        }
        None
    }

    /// Whether a straight walk leads from one place to another, and not to a floor above or below it.
    pub fn can_walk(&self, from: Place, to: Place) -> bool {
        self.walk(from, to.point.xz()).is_some_and(|end| {
            end == to.polygon || (self.polygon(end).ground_at(to.point.xz()).y - to.point.y).abs() <= self.grid.climb
        })
    }

    /// Where a short move ends, if it slides along the edges of the surface.
    pub fn slide(&self, from: Place, to: Vec2) -> Place {
        let middle = from.point.xz().midpoint(to);
        let reach = middle.distance(to) + TOLERANCE;
        let mut found: SmallVec<[PolygonId; 8]> = smallvec![from.polygon];
        let mut best = (f32::INFINITY, from.polygon, from.point.xz());
        let mut next = 0;
        while let Some(&id) = found.get(next)
            && next < MAX_SEARCHED
        {
            next += 1;
            let nearest = self.polygon(id).nearest(to);
            let distance = nearest.distance_squared(to);
            if distance < best.0 {
                best = (distance, id, nearest);
            }
            if nearest == to {
                break;
            }
            for portal in self.portals(id) {
                let is_near = nearest_on(portal.ends[0].xz(), portal.ends[1].xz(), middle).distance(middle) <= reach;
                if is_near && !found.contains(&portal.to) {
                    found.push(portal.to);
                }
            }
        }
        let (_, polygon, point) = best;
        Place { polygon, point: self.polygon(polygon).ground_at(point) }
    }
}
