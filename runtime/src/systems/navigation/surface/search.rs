//! Finds a route with A*, from portal to portal.

use super::{Jump, Place, PolygonId, Portal, Surface, funnel};
use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waypoint {
    pub place: Place,
    /// The height of the jump by which it is reached, unless it is walked to.
    pub jump_height: Option<f32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Route {
    /// The start, each corner, and the end.
    pub waypoints: Vec<Waypoint>,
    /// Whether it ends at the goal. If not, it ends as near to that as can be reached.
    pub is_complete: bool,
}

/// How a polygon is entered.
#[derive(Clone, Copy)]
enum Gate<'a> {
    Start,
    Portal(&'a Portal),
    Jump(&'a Jump),
}

#[derive(Clone, Copy)]
struct Node<'a> {
    place: Place,
    gate: Gate<'a>,
    /// The length of the way from the start.
    cost: f32,
    parent: usize,
}

/// The point of a portal through which the way between two points is shortest.
fn crossing(portal: &Portal, from: Vec3, to: Vec3) -> Vec3 {
    let [start, end] = portal.ends;
    let along = end.xz() - start.xz();
    let from = from.xz() - start.xz();
    let to = to.xz() - start.xz();
    let before = along.perp_dot(from).abs();
    let after = along.perp_dot(to).abs();
    let point = if before + after > 0.0 { from + (to - from) * (before / (before + after)) } else { from };
    start + (end - start) * (point.dot(along) / along.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0)
}

impl Surface {
    pub fn route(&self, from: Place, to: Place) -> Route {
        if self.can_walk(from, to) {
            let waypoints = [from, to].map(|place| Waypoint { place, jump_height: None }).into();
            return Route { waypoints, is_complete: true };
        }
        let (nodes, found) = self.search(from, to);
        let (last, end) = found.map_or_else(|| self.nearest_reached(&nodes, to.point), |last| (last, to));
        let mut gates = Vec::new();
        let mut node = &nodes[last];
        while !matches!(node.gate, Gate::Start) {
            gates.push(node.gate);
            node = &nodes[node.parent];
        }

        let mut waypoints = vec![Waypoint { place: from, jump_height: None }];
        let mut portals = Vec::new();
        for gate in gates.into_iter().rev() {
            match gate {
                Gate::Portal(portal) => portals.push(*portal),
                Gate::Jump(jump) => {
                    self.add_leg(&mut waypoints, &std::mem::take(&mut portals), jump.from);
                    waypoints.push(Waypoint { place: jump.to, jump_height: Some(jump.height) });
                }
                Gate::Start => {}
            }
        }
        self.add_leg(&mut waypoints, &portals, end);
        Route { waypoints, is_complete: found.is_some() }
    }

    /// The nodes that were reached, and the one among them that is in the goal's polygon.
    fn search(&self, from: Place, to: Place) -> (Vec<Node<'_>>, Option<usize>) {
        let mut nodes = vec![Node { place: from, gate: Gate::Start, cost: 0.0, parent: 0 }];
        // The best node so far for each move from one polygon to another.
        let mut best: FxHashMap<[PolygonId; 2], usize> = FxHashMap::default();
        // Lengths are never negative, so their bits are in their order.
        let mut open = BinaryHeap::from([Reverse((0, 0))]);
        let mut is_done = vec![false];
        while let Some(Reverse((_, parent))) = open.pop() {
            if std::mem::replace(&mut is_done[parent], true) {
                continue;
            }
            let node = nodes[parent];
            let Place { polygon, point } = node.place;
            if polygon == to.polygon {
                return (nodes, Some(parent));
            }
            let came_from = nodes[node.parent].place.polygon;
            let walks = self.portals(polygon).iter().filter(|portal| portal.to != came_from).map(|portal| {
                let place = Place { polygon: portal.to, point: crossing(portal, point, to.point) };
                Node { place, gate: Gate::Portal(portal), cost: node.cost + point.distance(place.point), parent }
            });
            let jumps = self.jumps(polygon).iter().map(|jump| {
                let length = point.distance(jump.from.point) + jump.from.point.distance(jump.to.point);
                Node { place: jump.to, gate: Gate::Jump(jump), cost: node.cost + length, parent }
            });
            for next in walks.chain(jumps) {
                let estimate = |node: &Node| node.cost + node.place.point.distance(to.point);
                let index = *best.entry([polygon, next.place.polygon]).or_insert(nodes.len());
                if index == nodes.len() {
                    nodes.push(next);
                    is_done.push(false);
                } else if !is_done[index] && estimate(&next) < estimate(&nodes[index]) {
                    nodes[index] = next;
                } else {
                    continue;
                }
                open.push(Reverse((estimate(&next).to_bits(), index)));
            }
        }
        (nodes, None)
    }

    /// The place that is nearest to a goal that cannot be reached, and the node that gets there soonest.
    fn nearest_reached(&self, nodes: &[Node], goal: Vec3) -> (usize, Place) {
        let ranked = nodes.iter().enumerate().map(|(index, node)| {
            let polygon = self.polygon(node.place.polygon);
            let point = polygon.ground_at(polygon.nearest(goal.xz()));
            let rank = [point.distance(goal), node.cost + node.place.point.distance(point)].map(f32::to_bits);
            (rank, index, Place { point, ..node.place })
        });
        ranked.min_by_key(|(rank, ..)| *rank).map_or((0, nodes[0].place), |(_, index, place)| (index, place))
    }

    /// Adds the corners of a walk from the last waypoint through some portals, and its end.
    fn add_leg(&self, waypoints: &mut Vec<Waypoint>, portals: &[Portal], end: Place) {
        let mut last = waypoints[waypoints.len() - 1].place;
        let corners = funnel::corners(last.point, portals, end);
        for (index, &place) in corners.iter().enumerate() {
            // The search may have gone round a corner that polygons share in the open.
            if corners.get(index + 1).is_none_or(|&next| !self.can_walk(last, next)) {
                waypoints.push(Waypoint { place, jump_height: None });
                last = place;
            }
        }
    }
}
