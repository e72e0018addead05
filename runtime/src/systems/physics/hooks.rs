//! Corrections inside rapier's step, for bodies that slide fast, roll fast or turn under a load.
//!
//! rapier cannot reuse the contacts of a collider that has a hook, so each has one only while it needs it.

use super::Physics;
use super::shape_index::{Role, SharedShapes, address};
use glam::Vec3;
use rapier3d::parry::query::{self, ShapeCastOptions};
use rapier3d::prelude::{
    ActiveHooks, Capsule, Collider, ColliderHandle, ContactModificationContext, PairFilterContext, PhysicsHooks, Pose,
    RigidBody, RigidBodyHandle, Shape, SharedShape, SolverContact, SolverFlags, TypedShape,
};
use rustc_hash::FxHashSet;

/// rapier sweeps a body that moves half its thickness in a step. This leaves room for it to gain speed.
const SWEPT_FRACTION: f32 = 0.35;
/// The greatest distance in a step, added to its own size, over which a body is swept. It is in metres.
const MAX_SWEEP: f32 = 2000.0;
/// A body that turns this many radians in one of the solver's substeps spins fast.
pub(super) const FAST_TURN: f32 = 0.05;
/// How much of a sliding body's outside may pass through an edge between two steps, in metres.
const MAX_GRAZE: f32 = 0.05;
/// A fast-rolling shape that is off the ground by less than this fraction of its rise still bears on it.
const ROLLING_REACH: f32 = 0.25;

fn rolls_fast(body: &RigidBody, shape: &dyn Shape, substep: f32) -> bool {
    body.is_dynamic()
        && body.angvel().length() * substep > FAST_TURN
        && matches!(shape.as_typed_shape(), TypedShape::Ball(_) | TypedShape::Capsule(_) | TypedShape::Cylinder(_))
}

/// A shape without its outermost layer, and the offset that keeps it centred.
fn core(shape: &dyn Shape) -> Option<(SharedShape, Vec3)> {
    let layer = (shape.ccd_thickness() * 0.25).min(MAX_GRAZE);
    let core = match shape.as_typed_shape() {
        TypedShape::Ball(ball) => SharedShape::ball(ball.radius - layer),
        TypedShape::Capsule(capsule) => SharedShape::new(Capsule { radius: capsule.radius - layer, ..*capsule }),
        TypedShape::Cylinder(it) => {
            SharedShape::cylinder((it.half_height - layer).max(it.half_height * 0.75), it.radius - layer)
        }
        _ => {
            let scale = Vec3::ONE - layer / shape.compute_local_aabb().half_extents().max(Vec3::splat(1e-6));
            let centre = shape.mass_properties(1.0).local_com;
            return Some((SharedShape(shape.scale_dyn(scale, 8)?.into()), centre - centre * scale));
        }
    };
    Some((core, Vec3::ZERO))
}

/// Whether a collider does no more than graze another on its body's way to its next pose.
fn only_grazes(body: &RigidBody, collider: &Collider, other: &Collider) -> Option<bool> {
    let (core, offset) = core(collider.shape())?;
    let local = *collider.position_wrt_parent()? * Pose::from_translation(offset);
    let from = *body.position() * local;
    let to = *body.next_position() * local;
    let shift = to.translation - from.translation;
    let options = ShapeCastOptions {
        compute_impact_geometry_on_penetration: false,
        ..ShapeCastOptions::with_max_time_of_impact(1.0)
    };
    let hit = query::cast_shapes(&from, shift, &*core, other.position(), Vec3::ZERO, other.shape(), options).ok()?;
    Some(hit.is_none() && !query::intersection_test(&to, &*core, other.position(), other.shape()).ok()?.intersecting)
}

/// Rounding would keep rapier's sweep from ever closing in on an impact. Against a mesh, it then tries for many seconds.
fn is_too_vast_to_sweep(body: &RigidBody) -> bool {
    body.next_position().translation.distance(body.translation()) + body.mass_properties().max_extent() > MAX_SWEEP
}

pub(super) struct Hooks {
    shapes: SharedShapes,
    dt: f32,
    substep: f32,
}

impl Hooks {
    /// The solver holds a load to the velocity that its spot had at the start of the step, which is along the tangent,
    /// and leads outwards. This is the change that makes it the chord.
    fn inward_velocity(&self, carrier: &RigidBody, point: Vec3) -> Vec3 {
        let spin = carrier.angvel();
        spin.cross(spin.cross(point - carrier.center_of_mass())) * self.dt / 2.0
    }

    /// The solver follows the point of a rolling shape that touched at the start of the step, and takes that point's
    /// rise for a gap to fall through. This deepens the contact by the rise in one substep, so that it still bears.
    fn hold_up(&self, body: &RigidBody, contact: &mut SolverContact, normal: Vec3, side: Side) {
        let on_body = if side == Side::First { contact.anchor1 } else { contact.anchor2 };
        let turn = body.angvel() * self.substep;
        let inward = turn.cross(turn.cross(on_body - body.center_of_mass()));
        let rise = inward.dot(normal * -side.sign()) / (2.0 + turn.length_squared() / 2.0);
        if rise > 0.0 && contact.dist <= rise * ROLLING_REACH {
            contact.dist -= rise;
            // Friction acts midway between the anchors, and that must stay on the rim.
            contact.anchor1 = on_body - normal * contact.dist / 2.0;
            contact.anchor2 = on_body + normal * contact.dist / 2.0;
        }
    }
}

/// Which of a pair's colliders is meant. A contact's normal points out of the first.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    First,
    Second,
}

impl Side {
    fn sign(self) -> f32 {
        if self == Self::First { 1.0 } else { -1.0 }
    }
}

fn carries(carrier: &RigidBody, load: &RigidBody) -> bool {
    load.is_dynamic() && (carrier.is_kinematic() || carrier.mass() > load.mass())
}

impl PhysicsHooks for Hooks {
    /// rapier's sweep would stop a sliding body at each seam that lies ahead of it.
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        // A body has a next pose only during the sweep, where it is the first of the pair.
        if let Some(body) = pair.rigid_body1.map(|handle| &pair.bodies[handle])
            && body.next_position() != body.position()
        {
            let collider = &pair.colliders[pair.collider1];
            let other = &pair.colliders[pair.collider2];
            if is_too_vast_to_sweep(body) {
                return None;
            }
            let shapes = self.shapes.lock();
            let is_sliding = shapes.planes.contains_key(&address(collider.shape()));
            let is_still = pair.rigid_body2.is_none_or(|handle| !pair.bodies[handle].is_moving());
            if is_sliding
                && is_still
                && shapes.role(other.shape()) == Some(Role::Surface)
                && only_grazes(body, collider, other) == Some(true)
            {
                return None;
            }
        }
        Some(SolverFlags::default())
    }

    fn modify_solver_contacts(&self, pair: &mut ContactModificationContext) {
        let first = pair.rigid_body1.map(|handle| &pair.bodies[handle]);
        let second = pair.rigid_body2.map(|handle| &pair.bodies[handle]);
        let sides = [
            (Side::First, first, &pair.colliders[pair.collider1], second),
            (Side::Second, second, &pair.colliders[pair.collider2], first),
        ];
        let Some(manifold) = pair.rigid_mut() else { return };
        let normal = *manifold.normal;
        for (side, body, collider, other) in sides {
            let Some(body) = body else { continue };
            let is_carrier = other.is_some_and(|load| carries(body, load));
            let is_rolling =
                other.is_none_or(|ground| carries(ground, body)) && rolls_fast(body, collider.shape(), self.substep);
            for contact in manifold.solver_contacts.iter_mut() {
                if is_carrier {
                    let inward = self.inward_velocity(body, contact.anchor1);
                    contact.tangent_velocity += inward.reject_from_normalized(normal) * side.sign();
                } else if is_rolling {
                    self.hold_up(body, contact, normal, side);
                }
            }
        }
    }
}

impl Physics {
    pub(super) fn substep(&self) -> f32 {
        self.sim.integration_parameters.dt / self.sim.integration_parameters.num_solver_iterations as f32
    }

    fn needed_hooks(&self, handle: RigidBodyHandle, body: &RigidBody, shape: &dyn Shape) -> ActiveHooks {
        let spin = body.angvel().length();
        let reach =
            (body.linvel().length() + spin * body.mass_properties().max_extent()) * self.sim.integration_parameters.dt;
        let is_turntable = spin > 0.0 && (body.is_kinematic() || self.is_jointed(handle));
        let mut hooks = ActiveHooks::empty();
        hooks.set(
            ActiveHooks::FILTER_CONTACT_PAIRS,
            body.is_dynamic() && (reach > shape.ccd_thickness() * SWEPT_FRACTION || is_too_vast_to_sweep(body)),
        );
        hooks.set(ActiveHooks::MODIFY_SOLVER_CONTACTS, is_turntable || rolls_fast(body, shape, self.substep()));
        hooks
    }

    /// Gives the colliders of the moving bodies the hooks that they need for this step, and takes away all others.
    pub(super) fn choose_hooks(&mut self, moving: &[RigidBodyHandle]) -> Hooks {
        let mut needed: Vec<(ColliderHandle, ActiveHooks)> = Vec::new();
        for &handle in moving {
            let body = &self.sim.bodies[handle];
            for &collider in body.colliders() {
                let hooks = self.needed_hooks(handle, body, self.sim.colliders[collider].shape());
                if !hooks.is_empty() {
                    needed.push((collider, hooks));
                }
            }
        }
        let before = std::mem::replace(&mut self.motion.hooked, needed.iter().map(|&(handle, _)| handle).collect());
        let kept: FxHashSet<_> = self.motion.hooked.iter().collect();
        needed.extend(before.into_iter().filter(|it| !kept.contains(it)).map(|it| (it, ActiveHooks::empty())));
        for (handle, hooks) in needed {
            if self.sim.colliders.get(handle).is_some_and(|it| it.active_hooks() != hooks) {
                self.sim.colliders[handle].set_active_hooks(hooks);
            }
        }
        Hooks {
            shapes: self.shape_index.shapes.clone(),
            dt: self.sim.integration_parameters.dt,
            substep: self.substep(),
        }
    }
}
