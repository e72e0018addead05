//! Pulls a way through portals taut, by the funnel algorithm.

use super::{Place, Portal};
use crate::systems::navigation::tile::nearest_on;
use glam::{Vec3, Vec3Swizzles};

/// A point that is this many metres from a portal is on it.
const ON_PORTAL: f32 = 1e-3;

/// The corners after `start`, and then `end`.
pub(super) fn corners(start: Vec3, portals: &[Portal], end: Place) -> Vec<Place> {
    let last = Portal { edge: 0, to: end.polygon, ends: [end.point; 2] };
    let portal = |index: usize| portals.get(index).unwrap_or(&last);
    let mut corners = Vec::new();
    let mut apex = start.xz();
    let mut first = 0;
    'corners: loop {
        // A portal that the apex is on has no left and no right.
        while let Some(Portal { ends, .. }) = portals.get(first)
            && nearest_on(ends[0].xz(), ends[1].xz(), apex).distance(apex) < ON_PORTAL
        {
            first += 1;
        }
        // The portals whose ends make the funnel's two sides.
        let mut sides = [first; 2];
        for index in first + 1..=portals.len() {
            for (side, inwards) in [(0, -1.0), (1, 1.0)] {
                let other = 1 - side;
                let new = portal(index).ends[side].xz() - apex;
                let turn_from = |side: usize| (portal(sides[side]).ends[side].xz() - apex).perp_dot(new) * inwards;
                if turn_from(side) < 0.0 {
                    continue;
                }
                if turn_from(other) <= 0.0 {
                    sides[side] = index;
                    continue;
                }
                if sides[other] == portals.len() {
                    break 'corners;
                }
                let corner = portal(sides[other]);
                corners.push(Place { polygon: corner.to, point: corner.ends[other] });
                apex = corner.ends[other].xz();
                first = sides[other] + 1;
                continue 'corners;
            }
        }
        break;
    }
    corners.push(end);
    corners
}
