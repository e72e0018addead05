//! Smooths the seams between flush colliders, and between the triangles of a mesh.
//!
//! parry meets each convex piece by itself, so a body that slides on one piece strikes the edge of the next. Such an
//! edge does not rise above the plane that the body lies against, and its contact is given that plane's normal.
//! Everything here is in the space of the moving shape.

use super::dispatcher::Parry;
use super::shape_index::{IndexedShape, Role, Shapes, address};
use glam::Vec3;
use rapier3d::prelude::{BoundingVolume, ContactManifold, Pose, Shape, SupportMap, TypedShape};

/// An edge that stands this far proud of its neighbour, in metres, still counts as flush.
const FLUSH: f32 = 0.005;
/// Normals that differ by less than this many radians are the same.
const SAME_NORMAL: f32 = 0.002;
/// parry's normal for a cylinder or a hull that barely touches may be out by this many radians.
const NOISE: f32 = 0.03;
/// Leaning a normal by this many radians picks one end of the face or the edge that it belongs to.
const LEAN: f32 = 0.02;

/// Where a piece of a surface faces the moving shape.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    /// Points out of the surface.
    normal: Vec3,
    point: Vec3,
    /// Negative if they overlap.
    gap: f32,
}

impl Plane {
    fn is_parallel(&self, other: &Self) -> bool {
        self.normal.distance_squared(other.normal) < SAME_NORMAL * SAME_NORMAL
    }
}

/// A contact with one convex piece of a surface.
struct Patch<'a> {
    plane: Plane,
    surface: &'a dyn Shape,
    pose: Pose,
    /// Which triangle it is, if the surface is a mesh.
    triangle: u32,
}

impl<'a> Patch<'a> {
    fn new(manifold: &ContactManifold, surface: &'a dyn Shape, pose: Pose, is_surface_first: bool) -> Option<Self> {
        let deepest = manifold.find_deepest_contact()?;
        let (normal, point, triangle) = if is_surface_first {
            (manifold.local_n2, deepest.local_p1, manifold.subshape1)
        } else {
            (manifold.local_n1, deepest.local_p2, manifold.subshape2)
        };
        Some(Self { plane: Plane { normal: -normal, point: pose * point, gap: deepest.dist }, surface, pose, triangle })
    }

    /// Takes the normal of the touched triangle, if the contact's is only a noisy copy of it.
    fn square_up(&mut self) {
        if let Some(face) = self.surface.as_trimesh().and_then(|mesh| mesh.triangle(self.triangle).normal()) {
            let face = self.pose.rotation * face;
            let facing = face * face.dot(self.plane.normal).signum();
            if facing.distance(self.plane.normal) < NOISE {
                self.plane.normal = facing;
            }
        }
    }

    fn farthest_point(&self, direction: Vec3) -> Option<Vec3> {
        match self.surface.as_trimesh() {
            Some(mesh) => Some(mesh.triangle(self.triangle).support_point(&self.pose, direction)),
            None => Some(self.surface.as_support_map()?.support_point(&self.pose, direction)),
        }
    }

    /// Whether the face, edge or corner that is touched lies under a plane which is at least as near.
    fn is_buried_under(&self, cover: &Plane, flush: f32) -> bool {
        let cosine = cover.normal.dot(self.plane.normal);
        if cover.is_parallel(&self.plane) || cover.gap >= self.plane.gap + flush * (1.0 - cosine) {
            return false;
        }
        let upward = (cover.normal - self.plane.normal * cosine).normalize_or_zero();
        let top = self.farthest_point(self.plane.normal + upward * LEAN);
        top.is_some_and(|top| (top - cover.point).dot(cover.normal) <= flush)
    }
}

/// A small body feels a smaller step.
fn flush_for(mover: &dyn Shape) -> f32 {
    FLUSH.min(mover.ccd_thickness() * 0.1)
}

/// The planes of the surfaces that a mover really lies against, nearest first. `mover_pose` is in the space of
/// `touched`, since going through the world's would lose precision.
fn planes_around(
    shapes: &Shapes,
    parry: &Parry,
    mover: &IndexedShape,
    touched: &IndexedShape,
    mover_pose: &Pose,
    prediction: f32,
) -> Vec<Plane> {
    let bounds = mover.shape.compute_aabb(&(touched.pose * *mover_pose)).loosened(prediction);
    let near: Vec<_> = shapes.surfaces_near(&bounds).filter(|it| it.groups.test(mover.groups)).collect();
    if near.len() < 2 && touched.shape.as_trimesh().is_none() {
        return Vec::new();
    }
    let mut patches = Vec::new();
    for surface in near {
        let pos12 = surface.pose.inv_mul(&touched.pose) * *mover_pose;
        let mut manifolds = Vec::new();
        if parry
            .contact_manifolds(&pos12, &*surface.shape, &*mover.shape, prediction, &mut manifolds, &mut None)
            .is_ok()
        {
            patches.extend(manifolds.iter().filter_map(|it| Patch::new(it, &*surface.shape, pos12.inverse(), true)));
        }
    }
    // A surface that is this far inside the mover is not one that it lies against.
    let deepest = -mover.shape.ccd_thickness();
    patches.retain(|it| it.plane.gap > deepest);
    if matches!(mover.shape.as_typed_shape(), TypedShape::Cylinder(_) | TypedShape::ConvexPolyhedron(_)) {
        patches.iter_mut().for_each(Patch::square_up);
    }
    patches.sort_by(|a, b| a.plane.gap.total_cmp(&b.plane.gap));
    let flush = flush_for(&*mover.shape);
    let mut planes: Vec<Plane> = Vec::new();
    for patch in &patches {
        let is_known = planes.iter().any(|plane| plane.is_parallel(&patch.plane));
        if !is_known && !patches.iter().any(|other| patch.is_buried_under(&other.plane, flush)) {
            planes.push(patch.plane);
        }
    }
    planes
}

/// Where a shape touches once its outward normal has turned. Only on a round shape does the point move.
fn rolled_point(shape: &dyn Shape, point: Vec3, from: Vec3, to: Vec3) -> Vec3 {
    match shape.as_typed_shape() {
        TypedShape::Ball(ball) => to * ball.radius,
        TypedShape::Capsule(capsule) => point + (to - from) * capsule.radius,
        TypedShape::Cylinder(cylinder) if to.y.abs() < 0.5 => {
            (to.with_y(0.0).normalize() * cylinder.radius).with_y(point.y)
        }
        _ => point,
    }
}

/// Turns a contact to face along `normal`. Its gaps are kept, so a piece bears no load before it is reached.
fn turn(manifold: &mut ContactManifold, mover: &dyn Shape, mover_pose: &Pose, normal: Vec3, is_surface_first: bool) {
    let (of_surface, of_mover) = if is_surface_first {
        (&mut manifold.local_n1, &mut manifold.local_n2)
    } else {
        (&mut manifold.local_n2, &mut manifold.local_n1)
    };
    *of_surface = mover_pose.rotation * normal;
    let before = std::mem::replace(of_mover, -normal);
    for contact in &mut manifold.points {
        let (on_surface, on_mover) = if is_surface_first {
            (&mut contact.local_p1, &mut contact.local_p2)
        } else {
            (&mut contact.local_p2, &mut contact.local_p1)
        };
        *on_mover = rolled_point(mover, *on_mover, before, -normal);
        *on_surface = *mover_pose * (*on_mover - normal * contact.dist);
    }
}

/// Corrects the contacts of a pair, if it is a mover and a surface.
pub(super) fn smooth(
    shapes: &mut Shapes,
    parry: &Parry,
    pos12: &Pose,
    [first, second]: [&dyn Shape; 2],
    prediction: f32,
    manifolds: &mut [ContactManifold],
) {
    let (surface, mover, mover_pose, is_surface_first) = match (shapes.role(first), shapes.role(second)) {
        (Some(Role::Surface), Some(Role::Mover)) => (first, second, *pos12, true),
        (Some(Role::Mover), Some(Role::Surface)) => (second, first, pos12.inverse(), false),
        _ => return,
    };
    if !shapes.planes.contains_key(&address(mover)) {
        shapes.index_surfaces();
        let (Some(moving), Some(touched)) = (shapes.get(mover), shapes.get(surface)) else { return };
        let planes = planes_around(shapes, parry, moving, touched, &mover_pose, prediction);
        shapes.planes.insert(address(mover), planes);
    }
    let planes = &shapes.planes[&address(mover)];
    let flush = flush_for(mover);
    for manifold in manifolds {
        if let Some(patch) = Patch::new(manifold, surface, mover_pose.inverse(), is_surface_first)
            && let Some(cover) = planes.iter().find(|plane| patch.is_buried_under(plane, flush))
        {
            turn(manifold, mover, &mover_pose, cover.normal, is_surface_first);
            // rapier keeps only the outermost four of a mesh's contacts, so those must be ones that bear a load.
            if surface.as_trimesh().is_some() {
                manifold.points.retain(|contact| contact.dist <= cover.gap.max(0.0));
            }
        }
    }
}
