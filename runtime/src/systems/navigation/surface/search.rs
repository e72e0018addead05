//! Finds a route with A*, from portal to portal.

use super::{Jump, Place, PolygonId, Portal, Surface, funnel};
use glam::{Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// About what a route across a few rooms takes.
const EXPECTED_NODES: usize = 512;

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
        let mut nodes = Vec::with_capacity(EXPECTED_NODES);
        nodes.push(Node { place: from, gate: Gate::Start, cost: 0.0, parent: 0 });
        // For each node, the least length of a route through it, or `None` once it has been gone through.
        let mut estimates = vec![Some(0.0)];
        // For each polygon that has been entered: the first node in it, and where its ways out begin in `exits`.
        let mut entered: FxHashMap<PolygonId, (usize, usize)> = FxHashMap::default();
        entered.reserve(EXPECTED_NODES / 2);
        // The best node so far for each of those ways, or 0.
        let mut exits: Vec<usize> = Vec::new();
        // Lengths are never negative, so their bits are in their order. The low half is the node's index.
        let mut open = BinaryHeap::from([Reverse(0u64)]);
        while let Some(Reverse(ranked)) = open.pop() {
            let parent = ranked as u32 as usize;
            if estimates[parent].take().is_none() {
                continue;
            }
            let node = nodes[parent];
            let Place { polygon, point } = node.place;
            if polygon == to.polygon {
                return (nodes, Some(parent));
            }
            let (first, first_exit) = *entered.entry(polygon).or_insert((parent, exits.len()));
            // A polygon is convex, so a way in that could have been walked to from an earlier one leads to nothing new.
            if first != parent && nodes[first].cost + nodes[first].place.point.distance(point) <= node.cost {
                continue;
            }
            let came_from = nodes[node.parent].place.polygon;
            let (portals, jumps) = (self.portals(polygon), self.jumps(polygon));
            exits.resize(exits.len().max(first_exit + portals.len() + jumps.len()), 0);
            let onward = portals.iter().enumerate().filter(|(_, portal)| portal.to != came_from);
            let walks = onward.map(|(exit, portal)| {
                let place = Place { polygon: portal.to, point: crossing(portal, point, to.point) };
                let cost = node.cost + point.distance(place.point);
                (exit, Node { place, gate: Gate::Portal(portal), cost, parent })
            });
            let jumps = (portals.len()..).zip(jumps).map(|(exit, jump)| {
                let length = point.distance(jump.from.point) + jump.from.point.distance(jump.to.point);
                (exit, Node { place: jump.to, gate: Gate::Jump(jump), cost: node.cost + length, parent })
            });
            for (exit, next) in walks.chain(jumps) {
                let estimate = next.cost + next.place.point.distance(to.point);
                let index = &mut exits[first_exit + exit];
                if *index == 0 {
                    *index = nodes.len();
                    nodes.push(next);
                    estimates.push(Some(estimate));
                } else if estimates[*index].is_some_and(|known| estimate < known) {
                    nodes[*index] = next;
                    estimates[*index] = Some(estimate);
                } else {
                    continue;
                }
                open.push(Reverse(u64::from(estimate.to_bits()) << 32 | *index as u64));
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
