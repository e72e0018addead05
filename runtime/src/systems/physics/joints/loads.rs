//! The force that each joint bore in a step.
//!
//! rapier solves a step in parts, and keeps a joint's impulse only for the last. That gives a steady load, but misses
//! a blow that an earlier part absorbed. The blow shows as momentum that a body gained or lost without a known cause,
//! and is put down to the joints that lead from that body to something that does not move.

use super::rows::{Rows, has_axis};
use crate::systems::physics::Physics;
use glam::Vec3;
use indexmap::{IndexMap, IndexSet};
use rapier3d::prelude::{GenericJoint, ImpulseJoint, ImpulseJointHandle, JointAxesMask, RigidBodyHandle};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

pub(super) type Bodies = IndexSet<RigidBodyHandle, FxBuildHasher>;

/// The impulse that each joint gave its second body in this step, in newton seconds.
pub(super) type Impulses = FxHashMap<ImpulseJointHandle, Vec3>;

/// rapier solves joints in batches where it can, with their rows in another order than [`Rows`] has.
/// A coupled limit keeps a joint out of the batches, and on a locked axis has no other effect.
pub(super) fn make_measurable(joint: &mut GenericJoint) {
    if joint.locked_axes.contains(JointAxesMask::LIN_Y) {
        joint.limit_axes |= JointAxesMask::LIN_Y;
        joint.coupled_axes |= JointAxesMask::LIN_Y;
    }
}

/// A joint, as one of its bodies sees it.
struct Link<'a> {
    handle: ImpulseJointHandle,
    joint: &'a ImpulseJoint,
    other: RigidBodyHandle,
    /// What turns the impulse on the joint's second body into the one on this body.
    sign: f32,
}

impl Link<'_> {
    /// A spring passes on no blow.
    fn is_rigid(&self) -> bool {
        !self.joint.data.locked_axes.is_empty()
    }
}

impl Physics {
    fn links(&self, body: RigidBodyHandle) -> impl Iterator<Item = Link<'_>> {
        self.sim.impulse_joints.attached_enabled_joints(body).map(move |(.., handle, joint)| {
            let (other, sign) = if joint.body2() == body { (joint.body1(), 1.0) } else { (joint.body2(), -1.0) };
            Link { handle, joint, other, sign }
        })
    }

    /// The dynamic bodies that rigid joints tie to this one, itself included.
    pub(super) fn assembly_of(&self, body: RigidBodyHandle) -> Bodies {
        let mut bodies = Bodies::from_iter([body]);
        let mut next = 0;
        while let Some(&body) = bodies.get_index(next) {
            let tied = self.links(body).filter(Link::is_rigid).map(|link| link.other);
            bodies.extend(tied.filter(|&other| self.sim.bodies[other].is_dynamic()));
            next += 1;
        }
        bodies
    }

    /// Adds the impulses of all the joints on an assembly's bodies.
    pub(super) fn measure(&self, assembly: &Bodies, impulses: &mut Impulses) {
        for link in assembly.iter().flat_map(|&body| self.links(body)) {
            impulses.entry(link.handle).or_insert_with(|| self.steady_impulse(link.joint));
        }

        // Each body's distance in joints from what holds the assembly, nearest first. A loose one hangs from any body.
        let is_held =
            |&body: &RigidBodyHandle| self.links(body).any(|link| link.is_rigid() && !assembly.contains(&link.other));
        let mut depths: IndexMap<RigidBodyHandle, u32, FxBuildHasher> =
            assembly.iter().copied().filter(is_held).map(|body| (body, 1)).collect();
        if depths.is_empty() {
            depths.insert(assembly[0], 1);
        }
        let mut next = 0;
        while let Some((&body, &depth)) = depths.get_index(next) {
            for link in self.links(body).filter(|link| link.is_rigid() && assembly.contains(&link.other)) {
                depths.entry(link.other).or_insert(depth + 1);
            }
            next += 1;
        }

        for (&body, &depth) in depths.iter().rev() {
            let known: Vec3 = self.links(body).map(|link| impulses[&link.handle] * link.sign).sum();
            let missing = self.unexplained_impulse(body, known);
            let is_support = |link: &Link| link.is_rigid() && depths.get(&link.other).is_none_or(|&it| it < depth);
            let supports: SmallVec<[Link; 4]> = self.links(body).filter(is_support).collect();
            for link in &supports {
                *impulses.entry(link.handle).or_default() += missing * link.sign / supports.len() as f32;
            }
        }
    }

    /// The change in a body's momentum that is not owed to forces, to contacts, or to this impulse from its joints.
    fn unexplained_impulse(&self, handle: RigidBodyHandle, from_joints: Vec3) -> Vec3 {
        let dt = self.sim.integration_parameters.dt;
        let body = &self.sim.bodies[handle];
        let before = self.joints.velocities.get(&handle).map_or(Vec3::ZERO, |&[velocity, _]| velocity);
        let undamped = body.linvel() * (1.0 + dt * body.linear_damping());
        let force = self.sim.gravity * body.gravity_scale() * body.mass() + body.user_force();
        let mut missing = (undamped - before) * body.mass() - force * dt - from_joints;

        let mut grips: SmallVec<[(Vec3, f32); 4]> = SmallVec::new();
        let pairs = body.colliders().iter().flat_map(|&it| self.sim.narrow_phase.contact_pairs_with(it));
        for manifold in pairs.flat_map(|pair| pair.solver_manifolds()) {
            let data = &manifold.data;
            let points =
                data.solver_contacts.iter().filter_map(|it| manifold.points.get(it.contact_indices()[0] as usize));
            let impulse: f32 = points.map(|point| point.data.impulse).sum();
            missing -= data.normal * if data.rigid_body2 == Some(handle) { impulse } else { -impulse };
            grips.push((data.normal, impulse * data.friction));
        }
        // rapier keeps no total of friction either, so friction is taken to have done all that it could.
        for (normal, grip) in grips {
            missing -= missing.reject_from_normalized(normal).clamp_length_max(grip.max(0.0));
        }
        // A lock on an axis bears whatever comes along it.
        Vec3::select(body.mass_properties().effective_inv_mass.cmpgt(Vec3::ZERO), missing, Vec3::ZERO)
    }

    /// The impulse that a joint would have given its second body, had the whole step been like its last part.
    fn steady_impulse(&self, joint: &ImpulseJoint) -> Vec3 {
        let data = &joint.data;
        let rows = Rows::of(joint, &self.sim.bodies);
        let mut on_first: Vec3 = rows.locked.iter().map(|&(axis, row)| row.push * joint.impulses[axis]).sum();
        for axis in [3, 0].into_iter().filter(|&axis| has_axis(data.limit_axes, axis)) {
            on_first += rows.independent(axis).push * data.limits[axis].impulse;
        }
        if has_axis(data.motor_axes, 0) {
            let is_spring = data.locked_axes.is_empty();
            let [far, own] = rows.anchors;
            let along = if is_spring { (own - far).normalize_or_zero() } else { rows.plain(0).push };
            on_first += along * data.motors[0].impulse;
        }
        -on_first * self.sim.integration_parameters.num_solver_iterations as f32
    }
}
