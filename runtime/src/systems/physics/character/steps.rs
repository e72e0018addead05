//! Telling floors and steps from walls.
//!
//! A capsule meets the edge of a step at an angle that depends on its radius, so the normal there says little. The
//! surfaces on both sides of the edge are felt with a small ball instead.

use super::convex::{Capsule, TINY};
use super::surroundings::Hit;
use super::walker::Walker;
use glam::DVec3;

const PROBE_RADIUS: f64 = 0.003;
/// How far from an edge the surface beside it is felt.
const BESIDE: f64 = 0.01;
/// A ledge that is narrower than this is part of the wall behind it.
const MIN_TREAD: f64 = 0.05;
/// A step may be this much higher than `step_height`, so that rounding cannot refuse one of just that height.
const TOLERANCE: f64 = 0.002;

/// The level direction in which a surface faces.
fn outward(hit: &Hit) -> DVec3 {
    hit.normal.with_y(0.0).normalize_or_zero()
}

impl Walker<'_> {
    pub fn step_limit(&self) -> f64 {
        self.limits.step_height + TOLERANCE
    }

    /// Sweeps a small ball whose lowest point starts at `from`.
    fn probe(&mut self, from: DVec3, motion: DVec3) -> Option<Hit> {
        self.surroundings.sweep(&Capsule::ball(from + DVec3::Y * PROBE_RADIUS, PROBE_RADIUS), motion)
    }

    /// The height at which the walkable ground that lies `distance` in front of a hit would pass under it, if that is
    /// within a step.
    fn ground_before(&mut self, hit: &Hit, distance: f64) -> Option<f64> {
        let from = hit.point + outward(hit) * distance + DVec3::Y * TOLERANCE;
        let ground = self.probe(from, DVec3::NEG_Y * (self.step_limit() + 2.0 * distance + BESIDE))?;
        let height = hit.point.y - ground.normal.dot(hit.point - ground.point) / ground.normal.y;
        (self.is_walkable(ground.normal) && hit.point.y - height <= self.step_limit()).then_some(height)
    }

    /// Whether a hit is on a walkable slope, and not on the edge of a ledge that is too high to step onto.
    pub fn is_floor(&mut self, hit: &Hit) -> bool {
        self.is_walkable(hit.normal)
            && (self.ground.is_none_or(|ground| hit.point.y - ground.point.y <= self.step_limit())
                || hit.normal.y > 1.0 - TINY
                || self.ground_before(hit, BESIDE).is_some())
    }

    /// Whether a capsule that is going down comes to rest on a hit. The edge of a step holds it at any angle.
    pub fn supports(&mut self, hit: &Hit, heading: DVec3) -> bool {
        if self.is_floor(hit) {
            return true;
        }
        // An edge that is being left behind must have ground below it, or the character would cling to cliffs.
        let is_leaving = hit.normal.dot(heading) > TINY * heading.length();
        let level = if is_leaving { None } else { self.ground.map(|ground| ground.point.y) };
        hit.normal.y > TINY && self.top_of_step(hit, level).is_some()
    }

    /// The height of the top of what has been hit, if that is a step. It is measured from `level` if that is given,
    /// and failing that from the ground at its foot, or under the capsule.
    pub fn top_of_step(&mut self, hit: &Hit, level: Option<f64>) -> Option<f64> {
        if hit.source.is_round {
            return None;
        }
        if let Some(top) = level.and_then(|level| self.top_above(hit, level)) {
            return Some(top);
        }
        let to_axis = (self.capsule.center - hit.point).with_y(0.0).length();
        let foot = self.ground_before(hit, MIN_TREAD).or_else(|| self.ground_before(hit, to_axis))?;
        if level.is_some_and(|level| foot < level + TINY) { None } else { self.top_above(hit, foot) }
    }

    /// Reaches over what has been hit, a step above `base`, and feels for its top.
    fn top_above(&mut self, hit: &Hit, base: f64) -> Option<f64> {
        let highest = base + self.step_limit();
        if hit.point.y > highest {
            return None;
        }
        let inward = -outward(hit);
        let to_axis = (self.capsule.center - hit.point).with_y(0.0).length();
        let over_edge = hit.point.with_y(highest);
        // This is enough to get past a bevel or a rounded nose.
        let mut depth = self.limits.step_height + MIN_TREAD;
        if let Some(blocker) = self.probe(over_edge - inward * to_axis, inward * (to_axis + depth)) {
            depth = blocker.fraction * (to_axis + depth) - to_axis;
            let is_slope = self.is_walkable(blocker.normal) && blocker.normal.y > 0.5;
            if depth < if is_slope { 0.0 } else { MIN_TREAD - BESIDE } {
                return None;
            }
        }
        let down = DVec3::NEG_Y * (highest - hit.point.y + BESIDE);
        for distance in [BESIDE.min(depth), depth] {
            match self.probe(over_edge + inward * distance, down) {
                Some(top) if !self.is_walkable(top.normal) && top.normal.dot(inward) < 0.0 => {}
                Some(top) => return Some(top.point.y.max(hit.point.y)),
                // It is something thin, such as a rail.
                None => return Some(hit.point.y),
            }
        }
        None
    }

    /// The normal of the ground's own surface. The contact's normal leans where the capsule is on an edge.
    pub fn ground_normal(&mut self, ground: &Hit) -> DVec3 {
        if ground.normal == DVec3::Y {
            return DVec3::Y;
        }
        let above = ground.point - outward(ground) * BESIDE + DVec3::Y * MIN_TREAD;
        match self.probe(above, DVec3::NEG_Y * 2.0 * MIN_TREAD) {
            Some(surface) if self.is_walkable(surface.normal) => surface.normal,
            _ if self.is_walkable(ground.normal) => ground.normal,
            _ => DVec3::Y,
        }
    }
}
