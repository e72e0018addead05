//! A cast against one collider.
//!
//! parry's own sweeps stop at a tolerance that grows with the shapes, and report what a volume merely slides along.
//! These are exact for spheres, and for boxes against whatever has flat faces.

use super::rays::{self, PARALLEL};
use super::{Cast, Impact, Target, Volume};
use crate::systems::physics::inside;
use crate::systems::physics::shapes::faces_of;
use glam::{Mat3, Quat, Vec3};
use rapier3d::parry::query::{self, RayCast};
use rapier3d::parry::shape::{ConvexPolyhedron, Cuboid, Triangle, TypedShape};
use rapier3d::prelude::{Aabb, Pose, Ray, Shape};
use smallvec::{SmallVec, smallvec};

/// A volume that closes on a surface by less than this for each metre slides along it.
const SLIDING: f32 = 1e-4;
/// parry's contacts overflow, and then panic, when a volume reaches further than this many metres from a part.
const MAX_CONTACT_RANGE: f32 = 1e8;

/// Where a cast first meets a collider, unless the collider contains its origin.
pub(super) fn impact(cast: &Cast, target: &Target, is_trigger: bool) -> Option<Impact> {
    let Target { shape, pose, .. } = *target;
    let unturn = pose.rotation.inverse();
    let volume = cast.volume.map(|volume| match volume {
        Volume::Box { size, rotation } => Volume::Box { size, rotation: unturn * rotation },
        Volume::Capsule { to_cap, radius } => Volume::Capsule { to_cap: unturn * to_cap, radius },
        sphere => sphere,
    });
    let origin = unturn * (cast.origin - pose.translation);
    let local = &Cast { origin, direction: unturn * cast.direction, length: cast.length, volume };

    // A few times the rounding of the greatest coordinates that are involved, in metres.
    let bounds = shape.compute_local_aabb();
    let extent = cast.origin.abs() + pose.translation.abs() + bounds.mins.abs().max(bounds.maxs.abs());
    let slack = 2e-5 + 4e-7 * extent.max_element();

    let starts_inside = match shape.as_trimesh() {
        // A solid mesh is only a surface, such as the walls of a room.
        Some(mesh) => is_trigger && inside::surrounds(mesh, origin),
        None => shape.contains_local_point(origin),
    };
    if starts_inside {
        return None;
    }
    let impact = match shape.as_trimesh() {
        Some(mesh) => {
            let distance_to = local.distance_to_nodes(local.reach() + slack);
            let on_triangle = |index, _| on_part(local, &mesh.triangle(index), slack).map(|it| (it.rank(), it));
            let (_, (_, impact)) = mesh.bvh().find_best(f32::MAX, |node, _| distance_to(node), on_triangle)?;
            impact
        }
        None => on_part(local, shape, slack)?,
    };
    let point = if volume.is_some() { pose * impact.point } else { cast.origin + cast.direction * impact.distance };
    // Adding zero turns -0 into 0.
    Some(Impact { point, normal: pose.rotation * impact.normal + Vec3::ZERO, ..impact })
}

fn on_part(cast: &Cast, part: &dyn Shape, slack: f32) -> Option<Impact> {
    match cast.volume {
        None => rays::impact(cast, part, slack),
        Some(Volume::Sphere { radius }) if radius < slack * 4.0 => rays::impact(cast, part, slack),
        Some(Volume::Sphere { radius }) => sweep_sphere(cast, radius, part, slack),
        Some(Volume::Box { .. }) if let Some(hull) = part.as_convex_polyhedron() => on_faces(cast, hull, slack),
        Some(Volume::Box { size, rotation }) if let Some(directions) = Directions::of(part) => {
            sweep_box(cast, (size / 2.0).max(Vec3::splat(slack)), rotation, part, &directions, slack)
        }
        Some(volume) => sweep_any(cast, volume, part, slack),
    }
}

/// Sweeps against the triangles of those of a hull's faces that face the cast.
fn on_faces(cast: &Cast, hull: &ConvexPolyhedron, slack: f32) -> Option<Impact> {
    let reach = cast.reach() + slack;
    let ray = Ray::new(cast.origin, cast.direction);
    let is_near = |triangle: &Triangle| {
        let Aabb { mins, maxs } = triangle.local_aabb();
        Aabb::new(mins - reach, maxs + reach).intersects_local_ray(&ray, cast.length)
    };
    let facing = faces_of(hull).filter(|(normal, _)| normal.dot(cast.direction) < 0.0);
    let triangles = facing.flat_map(|(_, triangles)| triangles).map(|[a, b, c]| Triangle::new(a, b, c));
    let impacts = triangles.filter(is_near).filter_map(|triangle| on_part(cast, &triangle, slack));
    impacts.min_by(|a, b| a.distance.total_cmp(&b.distance))
}

/// The nearest point of a part, the direction from there to the volume, and the gap between them.
type Nearest = (Vec3, Vec3, f32);

/// The gap to a convex part is a convex function of the distance travelled, so Newton's method never overshoots.
/// `nearest` is given the volume's centre. The last `margin` of the gap is crossed without asking it again.
fn advance(cast: &Cast, margin: f32, slack: f32, nearest: impl Fn(Vec3) -> Option<Nearest>) -> Option<Impact> {
    let at = |distance: f32| nearest(cast.origin + cast.direction * distance);
    let mut distance = 0.0;
    for _ in 0..64 {
        let (point, normal, gap) = at(distance)?;
        let closing = -normal.dot(cast.direction);
        if closing < SLIDING {
            return None;
        }
        let arrival = distance + gap.max(0.0) / closing;
        if arrival > cast.length {
            return None;
        }
        if gap <= margin * 2.0 + slack {
            // Sliding over a seam brings a volume onto the next edge, but no deeper into it.
            let deeper = arrival + (margin + slack) * 4.0 / closing;
            let is_grazing = closing < 0.5 && at(deeper).is_some_and(|(.., gap)| gap > -slack);
            return (!is_grazing).then_some(Impact { distance: arrival, point, normal, is_on_rim: false });
        }
        distance += (gap - margin) / closing;
    }
    None
}

fn sweep_sphere(cast: &Cast, radius: f32, part: &dyn Shape, slack: f32) -> Option<Impact> {
    advance(cast, 0.0, slack, |center| {
        let point = part.project_local_point(center, true).point;
        Some((point, (center - point).try_normalize()?, center.distance(point) - radius))
    })
}

fn sweep_any(cast: &Cast, volume: Volume, part: &dyn Shape, slack: f32) -> Option<Impact> {
    let (shape, pose) = volume.placed_at(cast.origin);
    if cast.origin.length() + cast.reach().length() > MAX_CONTACT_RANGE {
        return None;
    }
    // The normal between two shapes that almost touch is mostly rounding.
    advance(cast, 1e-3 + slack * 4.0, slack, |center| {
        let pose = Pose::from_parts(center, pose.rotation);
        let contact = query::contact(&Pose::IDENTITY, part, &pose, &*shape, f32::MAX).ok()??;
        Some((contact.point1, contact.normal1, contact.dist))
    })
}

/// The directions of a polyhedron's faces and edges.
struct Directions {
    normals: SmallVec<[Vec3; 3]>,
    edges: SmallVec<[Vec3; 3]>,
}

impl Directions {
    fn of(part: &dyn Shape) -> Option<Self> {
        Some(match part.as_typed_shape() {
            TypedShape::Cuboid(_) => Self { normals: Vec3::AXES.into(), edges: Vec3::AXES.into() },
            TypedShape::Triangle(it) => Self {
                normals: smallvec![it.scaled_normal().normalize_or_zero()],
                edges: [it.b - it.a, it.c - it.b, it.a - it.c].map(Vec3::normalize_or_zero).into(),
            },
            _ => return None,
        })
    }
}

/// Two polyhedra meet when their shadows have come to overlap on every axis that could separate them.
fn sweep_box(
    cast: &Cast,
    half: Vec3,
    rotation: Quat,
    part: &dyn Shape,
    directions: &Directions,
    slack: f32,
) -> Option<Impact> {
    let corners = part.as_support_map()?;
    let to_box = Mat3::from_quat(rotation.inverse());
    let own = Vec3::AXES.map(|axis| rotation * axis);
    let across = directions.edges.iter().flat_map(|edge| own.map(|axis| edge.cross(axis)));
    let axes = directions.normals.iter().copied().chain(own).chain(across).filter(|it| it.length_squared() > 1e-6);

    let mut entry = (f32::MIN, Vec3::ZERO);
    let mut exit = f32::MAX;
    // The shortest way out, for a box that overlaps the part from the start.
    let mut way_out = (f32::MAX, Vec3::ZERO);
    for axis in axes {
        let axis = axis.normalize() * axis.dot(cast.direction).signum();
        let speed = axis.dot(cast.direction);
        let reach = (to_box * axis).abs().dot(half);
        let near = (corners.local_support_point(-axis) - cast.origin).dot(axis) - reach;
        let far = (corners.local_support_point(axis) - cast.origin).dot(axis) + reach;
        if speed > PARALLEL {
            if near / speed > entry.0 {
                entry = (near / speed, -axis);
            }
            exit = exit.min((far - slack) / speed);
        } else if near > -slack || far < slack {
            return None;
        }
        for (depth, normal) in [(-near, -axis), (far, axis)] {
            if depth < way_out.0 {
                way_out = (depth, normal);
            }
        }
    }
    let (distance, normal) = if entry.0 >= 0.0 { entry } else { (0.0, way_out.1) };
    if distance > exit.min(cast.length) || normal.dot(cast.direction) > -SLIDING {
        return None;
    }
    let pose = Pose::from_parts(cast.origin + cast.direction * distance, rotation);
    Some(Impact { distance, point: touching_point(part, half, pose, normal), normal, is_on_rim: false })
}

/// A point at which a box touches a part. Where they meet face to face, it is the one nearest to the box's centre.
fn touching_point(part: &dyn Shape, half: Vec3, pose: Pose, normal: Vec3) -> Vec3 {
    let nearest = part.project_local_point(pose.translation, true).point;
    let is_vast = pose.translation.length() + half.length() > MAX_CONTACT_RANGE;
    if is_vast || pose.inverse_transform_point(nearest).abs().cmple(half + 1e-3).all() {
        return nearest;
    }
    // Nearest points are most exact between shapes that are a little apart.
    let apart = Pose::from_parts(pose.translation + normal * 0.01, pose.rotation);
    let contact = query::contact(&Pose::IDENTITY, part, &apart, &Cuboid::new(half), 1.0);
    contact.ok().flatten().map_or(nearest, |it| it.point1)
}
