//! Occlusion culling: near meshes are drawn into a small depth buffer on the CPU, and boxes are tested against it.
//!
//! Unlike a GPU's queries, it answers in the same frame. Its price is that a gap between two of its samples is missed.

use crate::draw::draw_list::{Batch, MeshItem};
use glam::{Affine3A, Mat4, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};

/// The samples along the view's longer side.
const RESOLUTION: f32 = 320.0;
/// A mesh whose box covers fewer samples than this for each of its triangles is not worth drawing here.
const SAMPLES_PER_TRIANGLE: f32 = 0.5;
/// It bounds the time that a view takes, to a few milliseconds.
const MAX_TRIANGLES: usize = 50_000;

/// The samples around a box, and the depth of its nearest corner.
#[derive(Clone, Copy)]
pub(super) struct Footprint {
    first: [usize; 2],
    last: [usize; 2],
    /// From 1 at the near plane to 0 at the far one.
    pub depth: f32,
}

pub(super) struct Occluders {
    /// From the world to clip space, with X and Y counted in samples.
    matrix: Mat4,
    size: [usize; 2],
    depths: Vec<f32>,
    triangles_left: usize,
    /// Room for the vertices of the mesh that is being drawn.
    corners: Vec<Vec4>,
}

impl Batch {
    /// Whether each of its triangles is where its shape has it, and has no holes.
    fn can_occlude(&self) -> bool {
        self.deformable.is_none() && self.surface.is_solid()
    }
}

impl Occluders {
    pub fn new(clip_from_world: &Mat4, view_size: Vec2) -> Self {
        let size = (view_size * (RESOLUTION / view_size.max_element()).min(1.0)).ceil();
        let to_samples =
            Mat4::from_translation((size / 2.0 - 0.5).extend(0.0)) * Mat4::from_scale((size / 2.0).extend(1.0));
        let size = size.to_array().map(|side| side as usize);
        let depths = vec![0.0; size[0] * size[1]];
        Self { matrix: to_samples * *clip_from_world, size, depths, triangles_left: MAX_TRIANGLES, corners: Vec::new() }
    }

    pub fn footprint(&self, item: &MeshItem) -> Footprint {
        let last = self.size.map(|side| side - 1);
        let mut least = Vec3::MAX;
        let mut greatest = Vec3::MIN;
        for index in 0..8 {
            let side = Vec3::from([1, 2, 4].map(|bit| if index & bit == 0 { -1.0 } else { 1.0 }));
            let clip = self.matrix * (item.centre + item.half_extents * side).extend(1.0);
            if clip.z >= clip.w || clip.is_nan() {
                return Footprint { first: [0; 2], last, depth: f32::INFINITY };
            }
            least = least.min(clip.xyz() / clip.w);
            greatest = greatest.max(clip.xyz() / clip.w);
        }
        let sample = |place: Vec2| [0, 1].map(|axis| (place[axis] as usize).min(last[axis]));
        // Rounding must not let a flat mesh hide itself, or what lies on it.
        Footprint { first: sample(least.xy().floor()), last: sample(greatest.xy().ceil()), depth: greatest.z * 1.001 }
    }

    pub fn hides(&self, Footprint { first, last, depth }: Footprint) -> bool {
        let mut rows = (first[1]..=last[1]).map(|y| &self.depths[y * self.size[0]..][first[0]..=last[0]]);
        rows.all(|row| row.iter().all(|&nearest| nearest > depth))
    }

    /// Lets a mesh hide what is behind it, if that is worth the time.
    pub fn add(&mut self, batch: &Batch, item: &MeshItem, Footprint { first, last, .. }: Footprint) {
        let triangles = &batch.shape.triangles;
        let samples = (last[0] - first[0]) * (last[1] - first[1]);
        let is_worth_it = samples as f32 >= triangles.len() as f32 * SAMPLES_PER_TRIANGLE;
        if !is_worth_it || triangles.len() > self.triangles_left || !batch.can_occlude() {
            return;
        }
        self.triangles_left -= triangles.len();
        let matrix = self.matrix * Affine3A::from_cols_array(&item.instance.matrix);
        self.corners.clear();
        self.corners.extend(batch.shape.vertices.iter().map(|vertex| matrix * vertex.position.extend(1.0)));
        for triangle in triangles.iter() {
            let [a, b, c] = triangle.map(|index| self.corners[index as usize]);
            // The determinant's sign gives the side that is seen, even if a corner is behind the camera.
            let facing = a.xyw().cross(b.xyw()).dot(c.xyw());
            if batch.surface.double_sided || (facing > 0.0) != batch.flags.is_mirrored {
                self.clip_and_fill([a, b, c]);
            }
        }
    }

    /// Leaves out the part that is nearer than the near plane.
    fn clip_and_fill(&mut self, corners: [Vec4; 3]) {
        let mut kept = [Vec3::ZERO; 4];
        let mut count = 0;
        let mut keep = |clip: Vec4| {
            kept[count] = clip.xyz() / clip.w;
            count += 1;
        };
        for (index, from) in corners.into_iter().enumerate() {
            let to = corners[(index + 1) % 3];
            let [before, after] = [from.w - from.z, to.w - to.z];
            if before >= 0.0 {
                keep(from);
            }
            if (before >= 0.0) != (after >= 0.0) {
                keep(from.lerp(to, before / (before - after)));
            }
        }
        for index in 2..count {
            self.fill([kept[0], kept[index - 1], kept[index]]);
        }
    }

    fn fill(&mut self, mut corners: [Vec3; 3]) {
        corners.sort_unstable_by(|a, b| a.y.total_cmp(&b.y));
        let [low, middle, high] = corners;
        let rows = low.y.ceil() as usize..(high.y.ceil() as usize).min(self.size[1]);
        let normal = (middle - low).cross(high - low);
        if rows.is_empty() || normal.z == 0.0 || !normal.is_finite() {
            return;
        }
        let depth_step = -normal.x / normal.z;
        let farthest = low.z.min(middle.z).min(high.z);
        let nearest = low.z.max(middle.z).max(high.z);
        // Two triangles find the same point on an edge that they share, so no sample falls between them.
        let crossing = |from: Vec3, to: Vec3, y: f32| from.lerp(to, (y - from.y) / (to.y - from.y));
        for row in rows {
            let y = row as f32;
            let long = crossing(low, high, y);
            let short = if y < middle.y { crossing(low, middle, y) } else { crossing(middle, high, y) };
            let end = (long.x.max(short.x).ceil() as usize).min(self.size[0]);
            let start = (long.x.min(short.x).ceil() as usize).min(end);
            let first_depth = long.z + (start as f32 - long.x) * depth_step;
            for (index, known) in self.depths[row * self.size[0]..][start..end].iter_mut().enumerate() {
                let depth = (first_depth + index as i32 as f32 * depth_step).max(farthest).min(nearest);
                *known = known.max(depth);
            }
        }
    }
}
