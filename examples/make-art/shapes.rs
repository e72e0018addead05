use cuelight_runtime::base::math::euler_to_quat;
use cuelight_runtime::glam::{Affine3A, Vec2, Vec3};
use std::f32::consts::TAU;

#[derive(Clone, Default)]
pub struct Shape {
    /// Position and normal.
    pub vertices: Vec<[Vec3; 2]>,
    pub indices: Vec<u16>,
}

impl Shape {
    fn quad(&mut self, corners: [usize; 4]) {
        self.indices.extend([0, 1, 2, 0, 2, 3].map(|it| corners[it] as u16));
    }

    /// A box with round edges. With the greatest radius, it is a ball or a pill.
    pub fn rounded(size: [f32; 3], radius: f32) -> Self {
        let mut shape = Self::default();
        let inner = Vec3::from(size) / 2.0 - radius;
        let steps = [(-1.0, -1.0), (-1.0, -0.41), (-1.0, 0.0), (1.0, 0.0), (1.0, 0.41), (1.0, 1.0)];
        for face in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
            let first = shape.vertices.len();
            let across = Vec3::new(face.y, face.z, face.x);
            for ((side_v, v), (side_u, u)) in steps.into_iter().flat_map(|v| steps.map(|u| (v, u))) {
                let normal = (face + across * u + face.cross(across) * v).normalize();
                shape
                    .vertices
                    .push([normal * radius + inner * (face + across * side_u + face.cross(across) * side_v), normal]);
            }
            for it in (0..30).filter(|it| it % 6 < 5) {
                shape.quad([0, 1, 7, 6].map(|corner| first + it + corner));
            }
        }
        shape
    }

    /// Radii and heights, from bottom to top, turned about Y into flat facets.
    pub fn turned(profile: &[(f32, f32)], sides: usize) -> Self {
        let mut shape = Self::default();
        let point = |(radius, height): (f32, f32), side: usize| {
            let around = Vec2::from_angle((side as f32 + 0.5) / sides as f32 * TAU) * radius;
            Vec3::new(around.x, height, -around.y)
        };
        for (edge, side) in profile.windows(2).flat_map(|edge| (0..sides).map(move |side| (edge, side))) {
            let [a, b, c, d] =
                [point(edge[0], side), point(edge[0], side + 1), point(edge[1], side + 1), point(edge[1], side)];
            let first = shape.vertices.len();
            let normal = (c - a).cross(d - b).normalize();
            shape.vertices.extend([a, b, c, d].map(|it| [it, normal]));
            shape.quad([0, 1, 2, 3].map(|corner| first + corner));
        }
        shape
    }

    pub fn at(self, position: [f32; 3]) -> Self {
        self.moved(Affine3A::from_translation(position.into()))
    }

    pub fn tilted(self, degrees: [f32; 3]) -> Self {
        self.moved(Affine3A::from_quat(euler_to_quat(degrees.into())))
    }

    fn moved(mut self, matrix: Affine3A) -> Self {
        for [point, normal] in self.vertices.iter_mut() {
            *point = matrix.transform_point3(*point);
            *normal = matrix.transform_vector3(*normal);
        }
        self
    }
}
