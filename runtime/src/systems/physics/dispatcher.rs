//! rapier's questions about two shapes, answered by parry and then corrected for seams and for closed triggers.

use super::seams;
use super::shape_index::{Role, SharedShapes};
use glam::Vec3;
use rapier3d::parry::query::{
    ClosestPoints, Contact, ContactManifoldsWorkspace, NonlinearRigidMotion, PersistentQueryDispatcher,
    QueryDispatcher, ShapeCastHit, ShapeCastOptions, ShapeDistance, ShapeIntersection, Unsupported,
    details::NormalConstraints,
};
use rapier3d::prelude::{BoundingVolume, ContactData, ContactManifold, ContactManifoldData, NarrowPhase, Pose, Shape};

pub(super) type Parry<'a> = dyn PersistentQueryDispatcher<ContactManifoldData, ContactData> + 'a;

/// Two meshes make no contact while more pairs of their triangles than this are near each other.
const MAX_TRIANGLE_PAIRS: usize = 10_000;

/// Whether two meshes would take too long to collide, as when both are scaled down to nothing in one place.
fn are_tangled(pos12: &Pose, g1: &dyn Shape, g2: &dyn Shape, prediction: f32) -> bool {
    let (Some(first), Some(second)) = (g1.as_trimesh(), g2.as_trimesh()) else { return false };
    let shared = first.local_aabb().transform_by(&pos12.inverse()).loosened(prediction);
    let mut pairs = 0;
    for index in second.bvh().intersect_aabb(&shared) {
        let bounds = second.triangle(index).local_aabb().transform_by(pos12).loosened(prediction);
        pairs += first.bvh().intersect_aabb(&bounds).count();
        if pairs > MAX_TRIANGLE_PAIRS {
            return true;
        }
    }
    false
}

pub(super) struct Dispatcher {
    /// Kept for its dispatcher. Naming parry's own would compile all of its generic code into this crate again.
    usual: NarrowPhase,
    shapes: SharedShapes,
}

impl Dispatcher {
    pub fn new(shapes: SharedShapes) -> Self {
        Self { usual: NarrowPhase::new(), shapes }
    }

    fn parry(&self) -> &Parry<'_> {
        self.usual.query_dispatcher()
    }

    /// Whether `outer` is a Mesh trigger that holds all of `inner`, given that their surfaces do not cross.
    fn holds(&self, outer: &dyn Shape, inner: &dyn Shape, inner_pose: &Pose) -> bool {
        outer.as_trimesh().is_some_and(|mesh| {
            self.shapes.lock().role(outer) == Some(Role::MeshTrigger) && super::inside::holds(mesh, inner, inner_pose)
        })
    }
}

impl PersistentQueryDispatcher<ContactManifoldData, ContactData> for Dispatcher {
    fn contact_manifolds(
        &self,
        pos12: &Pose,
        g1: &dyn Shape,
        g2: &dyn Shape,
        prediction: f32,
        manifolds: &mut Vec<ContactManifold>,
        workspace: &mut Option<ContactManifoldsWorkspace>,
    ) -> Result<(), Unsupported> {
        // Putting them far apart makes parry drop its contacts, and keep its own records straight.
        let apart = Pose::from_translation(Vec3::splat(1e8));
        let pos12 = if are_tangled(pos12, g1, g2, prediction) { &apart } else { pos12 };
        self.parry().contact_manifolds(pos12, g1, g2, prediction, manifolds, workspace)?;
        if manifolds.iter().any(|it| !it.points.is_empty()) {
            seams::smooth(&mut self.shapes.lock(), self.parry(), pos12, [g1, g2], prediction, manifolds);
        }
        Ok(())
    }

    fn contact_manifold_convex_convex(
        &self,
        pos12: &Pose,
        g1: &dyn Shape,
        g2: &dyn Shape,
        normals1: Option<&dyn NormalConstraints>,
        normals2: Option<&dyn NormalConstraints>,
        prediction: f32,
        manifold: &mut ContactManifold,
    ) -> Result<(), Unsupported> {
        self.parry().contact_manifold_convex_convex(pos12, g1, g2, normals1, normals2, prediction, manifold)
    }
}

impl QueryDispatcher for Dispatcher {
    fn intersection_test(
        &self,
        pos12: &Pose,
        g1: &dyn Shape,
        g2: &dyn Shape,
    ) -> Result<ShapeIntersection, Unsupported> {
        let mut found = self.parry().intersection_test(pos12, g1, g2)?;
        found.intersecting = found.intersecting || self.holds(g1, g2, pos12) || self.holds(g2, g1, &pos12.inverse());
        Ok(found)
    }

    fn distance(&self, pos12: &Pose, g1: &dyn Shape, g2: &dyn Shape) -> Result<ShapeDistance, Unsupported> {
        self.parry().distance(pos12, g1, g2)
    }

    fn contact(
        &self,
        pos12: &Pose,
        g1: &dyn Shape,
        g2: &dyn Shape,
        prediction: f32,
    ) -> Result<Option<Contact>, Unsupported> {
        self.parry().contact(pos12, g1, g2, prediction)
    }

    fn closest_points(
        &self,
        pos12: &Pose,
        g1: &dyn Shape,
        g2: &dyn Shape,
        max_dist: f32,
    ) -> Result<ClosestPoints, Unsupported> {
        self.parry().closest_points(pos12, g1, g2, max_dist)
    }

    fn cast_shapes(
        &self,
        pos12: &Pose,
        local_vel12: Vec3,
        g1: &dyn Shape,
        g2: &dyn Shape,
        options: ShapeCastOptions,
    ) -> Result<Option<ShapeCastHit>, Unsupported> {
        self.parry().cast_shapes(pos12, local_vel12, g1, g2, options)
    }

    fn cast_shapes_nonlinear(
        &self,
        motion1: &NonlinearRigidMotion,
        g1: &dyn Shape,
        motion2: &NonlinearRigidMotion,
        g2: &dyn Shape,
        start_time: f32,
        end_time: f32,
        stop_at_penetration: bool,
    ) -> Result<Option<ShapeCastHit>, Unsupported> {
        self.parry().cast_shapes_nonlinear(motion1, g1, motion2, g2, start_time, end_time, stop_at_penetration)
    }
}
