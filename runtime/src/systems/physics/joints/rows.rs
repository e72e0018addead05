//! The directions in which a joint pushes, as rapier's solver has them.

use glam::{Mat3, Vec3};
use rapier3d::prelude::{ImpulseJoint, JointAxesMask, RigidBody, RigidBodySet};
use smallvec::SmallVec;

/// A push on the joint's first body, and the twist that goes with it on each body.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub push: Vec3,
    twists: [Vec3; 2],
}

/// Axes are numbered as in rapier: 0 to 2 along the joint's X, Y and Z, and 3 to 5 about them.
pub(super) struct Rows<'a> {
    bodies: [&'a RigidBody; 2],
    axes: Mat3,
    /// The anchor in the world, as each body holds it.
    pub anchors: [Vec3; 2],
    /// Each locked axis and its row, which is independent of those before it.
    pub locked: SmallVec<[(usize, Row); 6]>,
}

pub(super) fn has_axis(mask: JointAxesMask, axis: usize) -> bool {
    mask.bits() & 1 << axis != 0
}

impl<'a> Rows<'a> {
    pub fn of(joint: &ImpulseJoint, bodies: &'a RigidBodySet) -> Self {
        let bodies = [&bodies[joint.body1()], &bodies[joint.body2()]];
        let rest = *bodies[0].position() * joint.data.local_frame1;
        let anchors = [rest.translation, *bodies[1].position() * joint.data.local_frame2.translation];
        let mut rows = Self { bodies, axes: Mat3::from_quat(rest.rotation), anchors, locked: SmallVec::new() };
        for axis in [3, 4, 5, 0, 1, 2].into_iter().filter(|&axis| has_axis(joint.data.locked_axes, axis)) {
            rows.locked.push((axis, rows.independent(axis)));
        }
        rows
    }

    /// An axis's row, as it would be if nothing were locked.
    pub fn plain(&self, axis: usize) -> Row {
        if axis >= 3 {
            return Row { push: Vec3::ZERO, twists: [self.axes.col(axis - 3); 2] };
        }
        let push = self.axes.col(axis);
        Row { push, twists: self.bodies.map(|body| (self.anchors[1] - body.center_of_mass()).cross(push)) }
    }

    /// An axis's row, with what the locked axes add to it in order to hold.
    pub fn independent(&self, axis: usize) -> Row {
        self.locked.iter().fold(self.plain(axis), |row, (_, earlier)| {
            let own = self.mobility(earlier);
            let part = if own > 0.0 { self.coupling(&row, earlier) / own } else { 0.0 };
            let twists = [0, 1].map(|end| row.twists[end] - earlier.twists[end] * part);
            Row { push: row.push - earlier.push * part, twists }
        })
    }

    /// The speed along one row that a unit of impulse along another gives.
    fn coupling(&self, a: &Row, b: &Row) -> f32 {
        let through = |end: usize| {
            let mass = self.bodies[end].mass_properties();
            a.push.dot(mass.effective_inv_mass * b.push)
                + a.twists[end].dot(mass.effective_world_inv_inertia * b.twists[end])
        };
        through(0) + through(1)
    }

    /// One over the mass, or the inertia, that an impulse along a row meets.
    pub fn mobility(&self, row: &Row) -> f32 {
        self.coupling(row, row)
    }

    /// How fast the second body moves along a row, against the first.
    pub fn speed(&self, row: &Row) -> f32 {
        let of = |end: usize| row.push.dot(self.bodies[end].linvel()) + row.twists[end].dot(self.bodies[end].angvel());
        of(1) - of(0)
    }
}
