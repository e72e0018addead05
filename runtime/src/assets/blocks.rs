//! The triangles of blocks, for drawing and for colliders.

use super::Shape;
use super::primitives::Geometry;
use crate::components::{Block, BlockShape};
use glam::{Affine3A, Quat, Vec2, Vec3};
use rustc_hash::FxHashMap;
use std::f32::consts::TAU;
use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};

const MAX_STEPS: f32 = 256.0;
const CONE_SIDES: u32 = 32;
/// Nothing is made thinner than this many metres, since triangles with no area have no normal.
const MIN_SIZE: f32 = 0.001;
const MAX_SIZE: f32 = 1e6;

/// All that a block's triangles depend on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BlockForm {
    pub shape: BlockShape,
    pub size: Vec3,
}

impl Block {
    pub fn form(&self) -> BlockForm {
        BlockForm { shape: self.shape, size: self.size.abs().max(Vec3::splat(MIN_SIZE)).min(Vec3::splat(MAX_SIZE)) }
    }

    /// A shape that fills the same cube as a Cube does, and the matrix that takes it into the entity's space.
    pub(crate) fn drawn_shape(&self) -> (Arc<Shape>, Affine3A) {
        let form = self.form();
        let matrix = Affine3A::from_scale_rotation_translation(form.size, Quat::IDENTITY, Vec3::Y * form.size.y / 2.0);
        // With no pictures to repeat, one shape serves every size, and all such blocks are drawn with one call.
        let suits_any_size = form.shape.is_convex() && self.material.is_empty();
        (shared_shape(if suits_any_size { BlockForm { size: Vec3::ONE, ..form } } else { form }), matrix)
    }
}

/// Equal blocks share a shape for as long as a draw list holds it.
fn shared_shape(form: BlockForm) -> Arc<Shape> {
    static SHAPES: LazyLock<Mutex<FxHashMap<[u64; 8], Weak<Shape>>>> = LazyLock::new(Mutex::default);
    let mut shapes = SHAPES.lock().unwrap_or_else(PoisonError::into_inner);
    let key = form.key();
    if let Some(shape) = shapes.get(&key).and_then(Weak::upgrade) {
        return shape;
    }
    if shapes.len() == shapes.capacity() {
        shapes.retain(|_, shape| shape.strong_count() > 0);
        let room = shapes.len();
        shapes.reserve(room);
    }
    let mut geometry = form.geometry();
    for [position, normal] in &mut geometry.vertices {
        *position = *position / form.size - Vec3::Y * 0.5;
        *normal = (*normal * form.size).normalize_or(Vec3::Y);
    }
    let shape = Arc::new(geometry.into_shape());
    shapes.insert(key, Arc::downgrade(&shape));
    shape
}

impl BlockForm {
    fn key(self) -> [u64; 8] {
        let [kind, a, b, c, d] = match self.shape {
            BlockShape::Box => [0.0; 5],
            BlockShape::Wedge => [1.0; 5],
            BlockShape::Cone => [2.0; 5],
            BlockShape::Stairs { step_height } => [3.0, step_height, 0.0, 0.0, 0.0],
            BlockShape::Wall { opening_width, opening_height, sill, offset } => {
                [4.0, opening_width, opening_height, sill, offset]
            }
        };
        let size = self.size.as_dvec3();
        [kind, a, b, c, d, size.x, size.y, size.z].map(f64::to_bits)
    }

    /// The least and the greatest corner, in the entity's space.
    pub fn bounds(self) -> [Vec3; 2] {
        [(self.size / -2.0).with_y(0.0), (self.size / 2.0).with_y(self.size.y)]
    }

    /// The triangles in the entity's space.
    pub fn to_shape(self) -> Shape {
        self.geometry().into_shape()
    }

    fn geometry(self) -> Geometry {
        let mut builder = Builder { geometry: Geometry::default(), bounds: self.bounds() };
        match self.shape {
            BlockShape::Box => builder.wall([Vec2::ZERO; 2]),
            BlockShape::Wedge => builder.wedge(),
            BlockShape::Stairs { step_height } => builder.stairs(step_height as f32),
            BlockShape::Cone => builder.cone(),
            BlockShape::Wall { opening_width, opening_height, sill, offset } => {
                let corner = Vec2::new((offset - opening_width / 2.0) as f32, sill as f32);
                builder.wall([corner, corner + Vec2::new(opening_width as f32, opening_height as f32)]);
            }
        }
        builder.geometry
    }
}

struct Builder {
    geometry: Geometry,
    bounds: [Vec3; 2],
}

impl Builder {
    /// A flat, convex face. Its corners go round it in either direction.
    fn face(&mut self, corners: &[Vec3], normal: Vec3) {
        // Pictures stand upright on the sides.
        let across = Vec3::Y.cross(normal).normalize_or(Vec3::X);
        let up = normal.cross(across);
        let first = self.geometry.vertices.len() as u32;
        for &corner in corners {
            let from_corner = corner - self.bounds[0];
            self.geometry.vertices.push([corner, normal]);
            self.geometry.uvs.push(Vec2::new(from_corner.dot(across), -from_corner.dot(up)));
        }
        let is_anticlockwise = (corners[1] - corners[0]).cross(corners[2] - corners[0]).dot(normal) > 0.0;
        for next in first + 1..first + corners.len() as u32 - 1 {
            let triangle = if is_anticlockwise { [first, next, next + 1] } else { [first, next + 1, next] };
            self.geometry.triangles.push(triangle);
        }
    }

    /// The side of a box that faces along an axis.
    fn side(&mut self, [least, greatest]: [Vec3; 2], normal: Vec3) {
        let axis = normal.abs().max_position();
        let corners = [(false, false), (true, false), (true, true), (false, true)].map(|(first, second)| {
            let mut corner = least;
            for (index, is_far) in [normal[axis] > 0.0, first, second].into_iter().enumerate() {
                if is_far {
                    corner[(axis + index) % 3] = greatest[(axis + index) % 3];
                }
            }
            corner
        });
        self.face(&corners, normal);
    }

    fn wedge(&mut self) {
        let [least, greatest] = self.bounds;
        let profile = |x: f32| [Vec3::new(x, 0.0, greatest.z), Vec3::new(x, greatest.y, least.z), least.with_x(x)];
        let left = profile(least.x);
        let right = profile(greatest.x);
        self.face(&left, Vec3::NEG_X);
        self.face(&right, Vec3::X);
        self.face(&[left[0], right[0], right[1], left[1]], Vec3::new(0.0, greatest.z * 2.0, greatest.y).normalize());
        self.side(self.bounds, Vec3::NEG_Y);
        self.side(self.bounds, Vec3::NEG_Z);
    }

    fn stairs(&mut self, step_height: f32) {
        let [least, greatest] = self.bounds;
        // Rounding must not add a step to a height that divides evenly.
        let count = (greatest.y / step_height - 1e-3).ceil().clamp(1.0, MAX_STEPS);
        let height = |step: u32| greatest.y * (step as f32 / count);
        let depth = |step: u32| greatest.z * (1.0 - 2.0 * (step as f32 / count));
        for step in 0..count as u32 {
            let column = [least.with_z(depth(step + 1)), Vec3::new(greatest.x, height(step + 1), depth(step))];
            for normal in [Vec3::NEG_X, Vec3::X, Vec3::Y] {
                self.side(column, normal);
            }
            self.side([column[0].with_y(height(step)), column[1]], Vec3::Z);
        }
        self.side(self.bounds, Vec3::NEG_Y);
        self.side(self.bounds, Vec3::NEG_Z);
    }

    fn cone(&mut self) {
        let greatest = self.bounds[1];
        let around = |side: f32| Vec2::from_angle(side % CONE_SIDES as f32 / CONE_SIDES as f32 * TAU);
        let rim = |side: f32| Vec3::new(around(side).x, 0.0, -around(side).y) * greatest;
        let normal = |side: f32| (Vec3::new(around(side).x, 1.0, -around(side).y) / greatest).normalize();
        let uv = |side: f32, height: f32| Vec2::new(side / CONE_SIDES as f32 * TAU * greatest.x, -height);
        let sides = (0..CONE_SIDES).map(|side| side as f32);
        for side in sides.clone() {
            let first = self.geometry.vertices.len() as u32;
            let tip = [Vec3::Y * greatest.y, normal(side + 0.5)];
            self.geometry.vertices.extend([[rim(side), normal(side)], [rim(side + 1.0), normal(side + 1.0)], tip]);
            self.geometry.uvs.extend([uv(side, 0.0), uv(side + 1.0, 0.0), uv(side + 0.5, greatest.y)]);
            self.geometry.triangles.push([first, first + 1, first + 2]);
        }
        self.face(&sides.map(rim).collect::<Vec<_>>(), Vec3::NEG_Y);
    }

    /// The edges of the opening cut the wall into cells. A solid cell has a side wherever it has no solid neighbour.
    fn wall(&mut self, opening: [Vec2; 2]) {
        let [least, greatest] = self.bounds;
        let has_opening = (opening[1] - opening[0]).min_element() >= MIN_SIZE;
        let cuts = |axis: usize| {
            let inside = least[axis] + MIN_SIZE..greatest[axis] - MIN_SIZE;
            let edges = opening.map(|corner| corner[axis]).into_iter().filter(|it| has_opening && inside.contains(it));
            [least[axis]].into_iter().chain(edges).chain([greatest[axis]]).collect::<Vec<f32>>()
        };
        let columns = cuts(0);
        let rows = cuts(1);
        let solid_cell = |column: isize, row: isize| {
            let x = columns.windows(2).nth(column.try_into().ok()?)?;
            let y = rows.windows(2).nth(row.try_into().ok()?)?;
            let middle = Vec2::new(x[0] + x[1], y[0] + y[1]) / 2.0;
            let is_open = has_opening && middle.cmpgt(opening[0]).all() && middle.cmplt(opening[1]).all();
            (!is_open).then_some([Vec3::new(x[0], y[0], least.z), Vec3::new(x[1], y[1], greatest.z)])
        };
        for (column, row) in (0..9).map(|index| (index % 3, index / 3)) {
            let Some(cell) = solid_cell(column, row) else { continue };
            self.side(cell, Vec3::Z);
            self.side(cell, Vec3::NEG_Z);
            for (right, up) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
                if solid_cell(column + right, row + up).is_none() {
                    self.side(cell, Vec3::new(right as f32, up as f32, 0.0));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The signed volume is right only if the surface is closed and every triangle faces out.
    fn volume_of(shape: BlockShape, size: Vec3) -> f32 {
        let Geometry { vertices, triangles, .. } = BlockForm { shape, size }.geometry();
        let mut volume = 0.0;
        for [a, b, c] in triangles.iter().map(|triangle| triangle.map(|index| vertices[index as usize])) {
            assert!((b[0] - a[0]).cross(c[0] - a[0]).normalize().dot(a[1]) > 0.9, "{shape:?} at {a:?}");
            volume += (a[0] + 1.0).dot((b[0] + 1.0).cross(c[0] + 1.0)) / 6.0;
        }
        volume
    }

    #[test]
    fn each_shape_is_closed_and_has_its_volume() {
        let wall = |opening_width, opening_height, sill, offset| BlockShape::Wall {
            opening_width,
            opening_height,
            sill,
            offset,
        };
        for (shape, expected) in [
            (BlockShape::Box, 24.0),
            (BlockShape::Wedge, 12.0),
            (BlockShape::Cone, 16.0 * libm::sinf(TAU / 32.0) * 2.0),
            (BlockShape::Stairs { step_height: 1.0 }, 16.0),
            (BlockShape::Stairs { step_height: 0.9 }, 15.0),
            (BlockShape::Stairs { step_height: 9.0 }, 24.0),
            (wall(1.0, 2.0, 0.0, 0.0), 20.0),
            (wall(1.0, 1.0, 1.0, 0.5), 22.0),
            (wall(2.0, 9.0, 1.0, 2.0), 20.0),
            (wall(0.0, 2.0, 0.0, 0.0), 24.0),
            (wall(1.0, 2.0, 0.0, 7.0), 24.0),
        ] {
            let volume = volume_of(shape, Vec3::new(4.0, 3.0, 2.0));
            assert!((volume - expected).abs() < 1e-3, "{shape:?} holds {volume}");
        }
    }
}
