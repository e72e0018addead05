//! The triangles of the primitives, for drawing and for colliders that follow a mesh.

use super::shape::{Shape, Vertex};
use crate::components::Primitive;
use glam::{Vec2, Vec3};
use std::f32::consts::{FRAC_PI_2, TAU};

const SEGMENTS: u32 = 32;
const RINGS_PER_HALF: u32 = 8;

#[derive(Default)]
pub struct Geometry {
    /// Position and normal.
    pub vertices: Vec<[Vec3; 2]>,
    /// One for each vertex. V runs down a picture.
    pub uvs: Vec<Vec2>,
    /// Anticlockwise from outside.
    pub triangles: Vec<[u32; 3]>,
}

impl Primitive {
    pub const ALL: [Self; 5] = [Self::Cube, Self::Sphere, Self::Plane, Self::Cylinder, Self::Capsule];

    pub fn half_extents(self) -> Vec3 {
        match self {
            Self::Plane => Vec3::new(0.5, 0.0, 0.5),
            Self::Capsule => Vec3::new(0.5, 1.0, 0.5),
            _ => Vec3::splat(0.5),
        }
    }

    pub fn geometry(self) -> Geometry {
        let mut geometry = Geometry::default();
        let dome = |sign: f32, centre: f32| {
            (0..=RINGS_PER_HALF).map(move |ring| {
                let normal = Vec2::from_angle((ring as f32 / RINGS_PER_HALF as f32 + sign.min(0.0)) * FRAC_PI_2);
                [(normal * 0.5 + Vec2::Y * centre).max(Vec2::new(0.0, f32::MIN)), normal]
            })
        };
        match self {
            Self::Cube => {
                for axis in Vec3::AXES {
                    geometry.square(axis, 0.5);
                    geometry.square(-axis, 0.5);
                }
            }
            Self::Plane => geometry.square(Vec3::Y, 0.0),
            Self::Sphere => geometry.revolve(dome(-1.0, 0.0).chain(dome(1.0, 0.0).skip(1)), |[_, normal], turn| {
                Vec2::new(turn, libm::acosf(normal.y.clamp(-1.0, 1.0)) / FRAC_PI_2 / 2.0)
            }),
            Self::Capsule => geometry.revolve(dome(-1.0, -0.5).chain(dome(1.0, 0.5)), |[point, _], turn| {
                Vec2::new(turn, 0.5 - point.y / 2.0)
            }),
            Self::Cylinder => {
                let corners = [(0.0, -0.5), (0.5, -0.5), (0.5, 0.5), (0.0, 0.5)].map(Vec2::from);
                for (edge, normal) in corners.windows(2).zip([Vec2::NEG_Y, Vec2::X, Vec2::Y]) {
                    geometry.revolve(edge.iter().map(|&point| [point, normal]), |[point, normal], turn| {
                        match normal.y {
                            0.0 => Vec2::new(turn, 0.5 - point.y),
                            side => Vec2::new(point.x, point.z * side) + 0.5,
                        }
                    });
                }
            }
        }
        geometry
    }
}

impl Geometry {
    pub fn into_shape(self) -> Shape {
        let vertex = |(&[position, normal], &uv): (&[Vec3; 2], &Vec2)| Vertex {
            position,
            normal,
            uvs: [uv; 2],
            color: [1.0; 4],
        };
        Shape::new(self.vertices.iter().zip(&self.uvs).map(vertex).collect(), self.triangles.into())
    }

    fn square(&mut self, normal: Vec3, distance: f32) {
        // Pictures stand upright on the sides.
        let u = Vec3::Y.cross(normal).normalize_or(Vec3::X);
        let first = self.vertices.len() as u32;
        let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)];
        self.vertices.extend(corners.map(|(a, b)| [normal * distance + u * a + normal.cross(u) * b, normal]));
        self.uvs.extend(corners.map(|(a, b)| Vec2::new(0.5 + a, 0.5 - b)));
        self.triangles.extend([[0, 1, 2], [0, 2, 3]].map(|triangle| triangle.map(|index| first + index)));
    }

    /// Turns a profile of points and normals, given from bottom to top, about Y. `uv` gets a vertex and its share of the turn.
    fn revolve(&mut self, profile: impl Iterator<Item = [Vec2; 2]>, uv: fn([Vec3; 2], f32) -> Vec2) {
        let mut below: Option<f32> = None;
        for point in profile {
            let ring = self.vertices.len() as u32;
            // The seam has two vertices, for the two edges of a picture.
            for segment in 0..=SEGMENTS {
                let around = Vec2::from_angle((segment % SEGMENTS) as f32 / SEGMENTS as f32 * TAU);
                let vertex = point.map(|it| Vec3::new(it.x * around.x, it.y, -it.x * around.y));
                self.uvs.push(uv(vertex, segment as f32 / SEGMENTS as f32));
                self.vertices.push(vertex);
                if let Some(radius_below) = below
                    && segment < SEGMENTS
                {
                    let a = ring + segment;
                    let b = a + 1;
                    let down = SEGMENTS + 1;
                    // A ring of no radius would give triangles of no area.
                    if radius_below > 1e-6 {
                        self.triangles.push([a - down, b - down, b]);
                    }
                    if point[0].x > 1e-6 {
                        self.triangles.push([a - down, b, a]);
                    }
                }
            }
            below = Some(point[0].x);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn triangles_face_the_way_that_their_normals_point() {
        for primitive in Primitive::ALL {
            let Geometry { vertices, triangles, .. } = primitive.geometry();
            for [a, b, c] in triangles.iter().map(|triangle| triangle.map(|index| vertices[index as usize])) {
                assert!((b[0] - a[0]).cross(c[0] - a[0]).normalize().dot(a[1]) > 0.9, "{primitive:?} at {a:?}");
            }
            let reach = vertices.iter().fold(Vec3::ZERO, |reach, vertex| reach.max(vertex[0].abs()));
            assert!(reach.abs_diff_eq(primitive.half_extents(), 1e-5), "{primitive:?} reaches {reach}");
        }
    }
}
