//! A ray against one convex part, in the part's space.
//!
//! Rounding leaves hairline cracks between flush colliders and between a mesh's triangles. So each face here reaches
//! `slack` beyond its edges, without being any thicker.

use super::{Cast, Impact};
use glam::Vec3;
use rapier3d::parry::query::PointQuery;
use rapier3d::parry::shape::{ConvexPolyhedron, SupportMap, Triangle, TypedShape};
use rapier3d::prelude::{Ray, Shape};

/// A ray that closes on a plane by less than this for each metre runs along it.
pub(super) const PARALLEL: f32 = 1e-6;

pub(super) fn impact(ray: &Cast, part: &dyn Shape, slack: f32) -> Option<Impact> {
    match part.as_typed_shape() {
        TypedShape::Triangle(triangle) => on_triangle(ray, triangle, slack),
        TypedShape::Cuboid(cuboid) => {
            let sides = |axis: Vec3| [axis, -axis].map(|normal| (normal, cuboid.half_extents.dot(axis)));
            on_planes(ray, Vec3::AXES.into_iter().flat_map(sides), slack)
        }
        TypedShape::ConvexPolyhedron(hull) => {
            // What parry's own test finds in place of a face is at best on a rim.
            on_hull(ray, hull, slack).or_else(|| Some(Impact { is_on_rim: true, ..on_any(ray, part)? }))
        }
        _ => on_any(ray, part),
    }
}

fn on_any(ray: &Cast, part: &dyn Shape) -> Option<Impact> {
    let hit = part.cast_local_ray_and_get_normal(&Ray::new(ray.origin, ray.direction), ray.length, true)?;
    let distance = hit.time_of_impact;
    let point = ray.origin + ray.direction * distance;
    (distance > 0.0).then_some(Impact { distance, point, normal: hit.normal, is_on_rim: false })
}

/// parry merges faces that are nearly flat, so their planes may lie off the hull. A hit on such a plane is dropped.
fn on_hull(ray: &Cast, hull: &ConvexPolyhedron, slack: f32) -> Option<Impact> {
    let planes = hull.faces().iter().map(|face| {
        let corner = hull.vertices_adj_to_face()[face.first_vertex_or_edge as usize];
        (face.normal, face.normal.dot(hull.points()[corner as usize]))
    });
    let impact = on_planes(ray, planes, slack)?;
    let depth = (hull.local_support_point(impact.normal) - impact.point).dot(impact.normal);
    (depth <= slack && hull.distance_to_local_point(impact.point, true) <= slack * 4.0).then_some(impact)
}

/// Each plane is an outward normal, and the plane's distance from the origin along it.
fn on_planes(ray: &Cast, planes: impl Iterator<Item = (Vec3, f32)> + Clone, slack: f32) -> Option<Impact> {
    let is_facing = |normal: Vec3| normal.dot(ray.direction) < -PARALLEL;
    let facing = planes.clone().filter(|&(normal, _)| is_facing(normal));
    let entries =
        facing.map(|(normal, offset)| ((offset - normal.dot(ray.origin)) / normal.dot(ray.direction), normal));
    let (distance, entered) = entries.max_by(|a, b| a.0.total_cmp(&b.0))?;
    if distance <= 0.0 || distance > ray.length {
        return None;
    }
    let point = ray.origin + ray.direction * distance;
    let mut is_on_rim = false;
    for (normal, offset) in planes.filter(|&(normal, _)| normal != entered) {
        let outside = normal.dot(point) - offset;
        if outside > slack {
            return None;
        }
        is_on_rim |= outside > -slack && is_facing(normal);
    }
    Some(Impact { distance, point, normal: entered, is_on_rim })
}

fn on_triangle(ray: &Cast, triangle: &Triangle, slack: f32) -> Option<Impact> {
    let Triangle { a, b, c } = *triangle;
    let front = (b - a).cross(c - a).try_normalize()?;
    let closing = front.dot(ray.direction);
    let distance = front.dot(a - ray.origin) / closing;
    if closing.abs() <= PARALLEL || distance <= 0.0 || distance > ray.length {
        return None;
    }
    let point = ray.origin + ray.direction * distance;
    // The widened edges of a sliver meet far beyond its tip.
    if point.cmplt(a.min(b).min(c) - slack).any() || point.cmpgt(a.max(b).max(c) + slack).any() {
        return None;
    }
    let mut is_on_rim = false;
    for (from, to) in [(a, b), (b, c), (c, a)] {
        let inward = front.cross(to - from).normalize_or_zero();
        let inside = inward.dot(point - from);
        if inside < -slack {
            return None;
        }
        is_on_rim |= inside < slack && inward.dot(ray.direction) > PARALLEL;
    }
    Some(Impact { distance, point, normal: if closing < 0.0 { front } else { Vec3::ZERO - front }, is_on_rim })
}
