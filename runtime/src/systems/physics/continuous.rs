//! Sweeps continuous bodies against each other, and against whatever else has moved.
//!
//! rapier sweeps a continuous body against where things end the step, and never against another continuous body. As in
//! its sweep, a body that would have passed through is put where it touches, and the next step makes the collision.

use super::Physics;
use super::bodies::{Body, key_of};
use super::shape_index::tree_of;
use glam::Vec3;
use rapier3d::parry::query::{self, ShapeCastOptions};
use rapier3d::prelude::{BoundingVolume, Collider, ColliderHandle, Pose, RigidBodyHandle};

/// The straight line that a body took in this step.
#[derive(Clone, Copy)]
struct Path {
    body: RigidBodyHandle,
    end: Pose,
    shift: Vec3,
    is_continuous: bool,
    /// Whether it has met something, and must stay where it is.
    is_stopped: bool,
}

impl Path {
    fn pose_of(&self, collider: &Collider, fraction: f32) -> Pose {
        let body = Pose::from_parts(self.end.translation - self.shift * (1.0 - fraction), self.end.rotation);
        collider.position_wrt_parent().map_or(body, |local| body * *local)
    }

    fn can_stop(&self) -> bool {
        self.is_continuous && !self.is_stopped
    }
}

/// A collider, and the index of its body's path.
type Part = (ColliderHandle, usize);

/// How far through the step two colliders first touch.
fn time_of_impact(a: &Collider, path_a: &Path, b: &Collider, path_b: &Path) -> Option<f32> {
    let options = ShapeCastOptions {
        compute_impact_geometry_on_penetration: false,
        ..ShapeCastOptions::with_max_time_of_impact(1.0)
    };
    let from_a = path_a.pose_of(a, 0.0);
    let from_b = path_b.pose_of(b, 0.0);
    let hit = query::cast_shapes(&from_a, path_a.shift, a.shape(), &from_b, path_b.shift, b.shape(), options);
    Some(hit.ok()??.time_of_impact)
}

impl Physics {
    fn path_of(&self, body: &Body) -> Path {
        let simulated = &self.sim.bodies[body.handle];
        let end = *simulated.position();
        let shift = if body.is_dynamic() {
            end.translation - body.position
        } else {
            simulated.linvel() * self.sim.integration_parameters.dt
        };
        Path {
            body: body.handle,
            end,
            shift,
            is_continuous: body.is_dynamic() && simulated.is_ccd_enabled(),
            is_stopped: false,
        }
    }

    /// Whether two colliders could have passed through each other without the step noticing.
    fn could_miss(&self, paths: &[Path], (a, first): Part, (b, second): Part) -> bool {
        let ours = &self.sim.colliders[a];
        let theirs = &self.sim.colliders[b];
        let thickness = ours.shape().ccd_thickness().min(theirs.shape().ccd_thickness());
        first != second
            && paths[first].shift.distance(paths[second].shift) > (thickness * 0.5).max(0.01)
            && ours.collision_groups().test(theirs.collision_groups())
            && !self.sim.narrow_phase.contact_pair(a, b).is_some_and(|pair| pair.has_any_active_contact())
            && self
                .sim
                .impulse_joints
                .joints_between(paths[first].body, paths[second].body)
                .all(|(_, it)| it.data.contacts_enabled)
    }

    /// The pairs whose swept boxes overlap. The first of each is continuous.
    fn crossing_pairs(&self, paths: &[Path]) -> Vec<[Part; 2]> {
        let parts_of =
            |(index, path): (usize, &Path)| self.sim.bodies[path.body].colliders().iter().map(move |&it| (it, index));
        let swept = |(handle, index): Part| {
            let collider = &self.sim.colliders[handle];
            let at = |fraction| collider.shape().compute_aabb(&paths[index].pose_of(collider, fraction));
            at(0.0).merged(&at(1.0))
        };
        let parts: Vec<Part> = paths.iter().enumerate().flat_map(parts_of).collect();
        let continuous = parts.iter().enumerate().filter(|(_, part)| paths[part.1].is_continuous);
        let tree = tree_of(continuous.map(|(index, &part)| (index, swept(part))).collect());
        let mut pairs = Vec::new();
        for &other in &parts {
            for found in tree.intersect_aabb(&swept(other)) {
                let part = parts[found as usize];
                let is_repeat = paths[other.1].is_continuous && other.1 < part.1;
                if !is_repeat && self.could_miss(paths, part, other) {
                    pairs.push([part, other]);
                }
            }
        }
        pairs
    }

    /// Call this straight after rapier's step. `entered` has the triggers that were entered in it, and is corrected.
    pub(super) fn sweep_continuous(
        &mut self,
        moving: &[RigidBodyHandle],
        entered: &mut Vec<(ColliderHandle, ColliderHandle)>,
    ) {
        if !moving.iter().any(|&handle| self.sim.bodies[handle].is_ccd_enabled()) {
            return;
        }
        let all = self.bodies.values().map(|body| self.path_of(body));
        let mut paths: Vec<Path> =
            all.filter(|it| it.shift.is_finite() && (it.is_continuous || it.shift.length() > 0.001)).collect();
        let colliders = &self.sim.colliders;
        let impact = |paths: &[Path], [a, b]: [Part; 2]| {
            time_of_impact(&colliders[a.0], &paths[a.1], &colliders[b.0], &paths[b.1])
        };
        let pairs = self.crossing_pairs(&paths);
        let mut hits: Vec<_> = pairs.into_iter().filter_map(|pair| Some((impact(&paths, pair)?, pair))).collect();
        hits.sort_by(|a, b| a.0.total_cmp(&b.0));

        for (_, [a, b]) in hits {
            // An earlier hit may have stopped one of them.
            let first = paths[a.1];
            let second = paths[b.1];
            let Some(fraction) = impact(&paths, [a, b]) else { continue };
            if colliders[a.0].is_sensor() || colliders[b.0].is_sensor() {
                if fraction > 0.0 && !first.is_stopped && !second.is_stopped {
                    entered.push((a.0, b.0));
                }
                continue;
            }
            for (index, path, other) in [(a.1, first, second), (b.1, second, first)] {
                if path.can_stop() && fraction > 0.0 {
                    // What cannot be stopped takes the body along for the rest of the step.
                    let carried = if other.can_stop() { Vec3::ZERO } else { other.shift };
                    paths[index].end.translation += (carried - path.shift) * (1.0 - fraction);
                    paths[index].shift = Vec3::ZERO;
                    paths[index].is_stopped = true;
                }
            }
        }
        for path in paths.iter().filter(|path| path.is_stopped) {
            self.stop_at(path, entered);
        }
    }

    /// Moves a body back to the end of its path, and forgets the triggers that lay beyond.
    fn stop_at(&mut self, path: &Path, entered: &mut Vec<(ColliderHandle, ColliderHandle)>) {
        let start = self.bodies[&key_of(&self.sim.bodies[path.body])].position;
        let taken = Path { shift: path.end.translation - start, ..*path };
        let colliders = &self.sim.colliders;
        let was_reached = |ours: &Collider, theirs: &Collider| {
            let standing = Path {
                end: theirs.parent().map_or(*theirs.position(), |it| *self.sim.bodies[it].position()),
                shift: Vec3::ZERO,
                ..*path
            };
            ours.parent() != Some(path.body) || time_of_impact(ours, &taken, theirs, &standing).is_some()
        };
        entered.retain(|&(a, b)| {
            colliders.get(a).zip(colliders.get(b)).is_some_and(|(a, b)| was_reached(a, b) && was_reached(b, a))
        });
        let simulated = &mut self.sim.bodies[path.body];
        simulated.set_position(path.end, true);
        self.unindexed.extend(simulated.colliders());
    }
}
