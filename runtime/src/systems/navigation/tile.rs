//! One square of a walkable surface, as convex polygons.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tile {
    pub polygons: Vec<Polygon>,
    /// Whether it has no polygons because they could not be made.
    pub has_failed: bool,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Polygon {
    /// In the world. Going from one to the next, [`Vec2::perp`] of the edge's X and Z points out.
    #[serde(with = "floats")]
    pub corners: Vec<Vec3>,
    /// For the edge after each corner, the tile's polygon that lies beyond it.
    pub neighbours: Vec<Option<u16>>,
    /// They cover the polygon, and follow the ground more closely than its corners do.
    #[serde(with = "floats")]
    pub triangles: Vec<[Vec3; 3]>,
}

/// Writes vectors as their numbers.
mod floats {
    use bytemuck::Pod;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    pub fn serialize<T: Pod, S: Serializer>(items: &[T], serializer: S) -> Result<S::Ok, S::Error> {
        bytemuck::cast_slice::<T, f32>(items).serialize(serializer)
    }

    pub fn deserialize<'a, T: Pod, D: Deserializer<'a>>(deserializer: D) -> Result<Vec<T>, D::Error> {
        let numbers = Vec::<f32>::deserialize(deserializer)?;
        bytemuck::try_cast_slice(&numbers).map(<[T]>::to_vec).map_err(de::Error::custom)
    }
}

/// The share of the way from `from` to `to` at which a segment is nearest to a point.
pub(super) fn nearest_share(from: Vec2, to: Vec2, point: Vec2) -> f32 {
    let along = to - from;
    if along == Vec2::ZERO { 0.0 } else { ((point - from).dot(along) / along.length_squared()).clamp(0.0, 1.0) }
}

pub(super) fn nearest_on(from: Vec2, to: Vec2, point: Vec2) -> Vec2 {
    from + (to - from) * nearest_share(from, to, point)
}

impl Polygon {
    pub fn edge(&self, index: usize) -> [Vec3; 2] {
        [self.corners[index], self.corners[(index + 1) % self.corners.len()]]
    }

    /// The polygon's nearest point to another, as seen from above.
    pub(super) fn nearest(&self, point: Vec2) -> Vec2 {
        let mut nearest = (f32::INFINITY, point);
        let mut from = self.corners[self.corners.len() - 1].xz();
        for corner in &self.corners {
            let to = corner.xz();
            if (to - from).perp_dot(point - from) > 0.0 {
                let on_edge = nearest_on(from, to, point);
                let distance = on_edge.distance_squared(point);
                if distance < nearest.0 {
                    nearest = (distance, on_edge);
                }
            }
            from = to;
        }
        nearest.1
    }

    /// The ground at a point of the polygon.
    pub fn ground_at(&self, point: Vec2) -> Vec3 {
        // Rounding can put a point just outside every triangle, so the one that it is least outside is taken.
        let mut best = (f32::NEG_INFINITY, self.corners[0].y);
        for &[a, b, c] in &self.triangles {
            let [to_a, to_b, to_c] = [a.xz() - point, b.xz() - point, c.xz() - point];
            let areas = Vec3::new(to_b.perp_dot(to_c), to_c.perp_dot(to_a), to_a.perp_dot(to_b));
            let whole = areas.x + areas.y + areas.z;
            let weights = areas / whole;
            if whole.abs() > 1e-7 && weights.min_element() > best.0 {
                best = (weights.min_element(), a.y + weights.y * (b.y - a.y) + weights.z * (c.y - a.y));
            }
        }
        Vec3::new(point.x, best.1, point.y)
    }
}
