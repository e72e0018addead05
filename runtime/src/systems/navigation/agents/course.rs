//! The route that an agent is following, and when it must be found again.

use super::Hindrance;
use crate::systems::navigation::surface::{Jump, Place, Surface, Waypoint};
use glam::{Vec3, Vec3Swizzles};
use std::collections::VecDeque;

/// The fewest seconds between two searches for a goal that moves, and between two checks that the way is still clear.
const INTERVAL: f32 = 0.25;
/// A goal may move by this share of the way that is left before the route is found again. Far off, it matters little.
const DRIFT: f32 = 0.1;
/// A goal that has moved less than this many metres has not moved.
const STILL: f32 = 0.05;

#[derive(Default)]
pub(super) struct Course {
    /// What is still ahead.
    pub waypoints: VecDeque<Waypoint>,
    /// Why the route does not end at the goal, if it does not.
    pub hindrance: Option<Hindrance>,
    /// Where the goal was when the route was found. It is `None` if the route must be found afresh.
    pub planned_for: Option<Vec3>,
    since_plan: f32,
    since_check: f32,
}

impl Course {
    pub fn plan(&mut self, surface: &Surface, from: Place, goal: Vec3) {
        *self = Self { planned_for: Some(goal), ..Self::default() };
        let Some(to) = surface.locate(goal) else {
            self.hindrance = Some(Hindrance::GoalOffSurface);
            return;
        };
        let route = surface.route(from, to);
        self.waypoints.extend(&route.waypoints[1..]);
        self.hindrance = (!route.is_complete).then_some(Hindrance::NoWay);
    }

    /// Counts a step's time, and returns whether the route must be found again. The agent stops `reach` short of its goal.
    pub fn is_stale(&mut self, surface: &Surface, place: Place, goal: Vec3, reach: f32, dt: f32) -> bool {
        self.since_plan += dt;
        self.since_check += dt;
        let Some(planned_for) = self.planned_for else { return true };
        let moved = planned_for.distance(goal);
        if moved > STILL {
            let left = self.length_from(place.point);
            // A search that fails has been through all that can be reached, so it is repeated less often.
            let is_due = match self.hindrance {
                Some(_) => self.since_plan >= INTERVAL * 2.0 && moved > left * DRIFT,
                None => left <= reach || self.since_plan >= INTERVAL && moved > left * DRIFT,
            };
            if is_due {
                return true;
            }
        }
        if self.since_check < INTERVAL {
            return false;
        }
        self.since_check = 0.0;
        // Others may have pushed the agent round a corner.
        self.waypoints.front().is_some_and(|next| next.jump_height.is_none() && !surface.can_walk(place, next.place))
    }

    /// Drops the corners that are within `near`, or that can be cut. Returns the jump that comes now, if one does.
    pub fn advance(&mut self, surface: &Surface, place: Place, near: f32) -> Option<Jump> {
        while let (Some(&next), Some(&after)) = (self.waypoints.front(), self.waypoints.get(1)) {
            let is_there = place.point.xz().distance(next.place.point.xz()) <= near;
            match after.jump_height {
                Some(height) if is_there => {
                    self.waypoints.drain(..2);
                    return Some(Jump { from: place, to: after.place, height });
                }
                None if is_there || surface.can_walk(place, after.place) => _ = self.waypoints.pop_front(),
                _ => break,
            }
        }
        None
    }

    /// The length of what is left, as seen from above. A jump counts in full.
    pub fn length_from(&self, mut point: Vec3) -> f32 {
        let mut length = 0.0;
        for waypoint in &self.waypoints {
            let way = waypoint.place.point - point;
            length += if waypoint.jump_height.is_some() { way.length() } else { way.xz().length() };
            point = waypoint.place.point;
        }
        length
    }
}
