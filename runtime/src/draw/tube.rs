//! The shape of a Line or a Trail. It is a thin tube, which looks as wide from every side and to every camera.

use crate::assets::Shape;
use crate::assets::shape::Vertex;
use glam::{Quat, Vec2, Vec3, Vec4};

const SIDES: u32 = 8;
/// At a sharp corner, a ring is stretched by at most this much to keep the tube's width.
const MAX_MITRE: f32 = 2.0;

pub(super) struct TubePoint {
    pub position: Vec3,
    pub width: f32,
    /// Linear RGB, and alpha.
    pub color: Vec4,
}

/// `None` unless there are two points in different places.
pub(super) fn tube(mut points: Vec<TubePoint>) -> Option<Shape> {
    points.dedup_by(|next, last| next.position.distance_squared(last.position) < 1e-10);
    let directions: Vec<Vec3> =
        points.windows(2).map(|pair| (pair[1].position - pair[0].position).normalize_or(Vec3::X)).collect();
    let mut incoming = *directions.first()?;
    let mut across = incoming.any_orthonormal_vector();
    let mut vertices = Vec::new();
    for (index, point) in points.iter().enumerate() {
        let outgoing = directions.get(index).copied().unwrap_or(incoming);
        let normal = (incoming + outgoing).normalize_or(incoming);
        for side in 0..SIDES {
            let angle = side as f32 / SIDES as f32 * std::f32::consts::TAU;
            let outwards = Quat::from_axis_angle(incoming, angle) * across;
            // The ring lies in the plane that halves the corner.
            let offset = outwards - incoming * outwards.dot(normal) / incoming.dot(normal).max(1.0 / MAX_MITRE);
            let position = point.position + offset * point.width / 2.0;
            vertices.push(Vertex { position, normal: outwards, uvs: [Vec2::ZERO; 2], color: point.color.into() });
        }
        // Carrying the ring's first side round each corner keeps the tube from twisting.
        across = (Quat::from_rotation_arc(incoming, outgoing) * across).normalize();
        incoming = outgoing;
    }

    let last = directions.len() as u32 * SIDES;
    let mut triangles = Vec::new();
    for ring in (0..last).step_by(SIDES as usize) {
        for side in 0..SIDES {
            let this = ring + side;
            let next = ring + (side + 1) % SIDES;
            triangles.extend([[this, next, next + SIDES], [this, next + SIDES, this + SIDES]]);
        }
    }
    for side in 1..SIDES - 1 {
        triangles.extend([[0, side + 1, side], [last, last + side, last + side + 1]]);
    }
    Some(Shape::new(vertices, triangles.into()))
}
