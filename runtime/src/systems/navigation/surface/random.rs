//! Random places on a surface, with every square metre as likely.

use super::{Place, PolygonId, Surface};
use crate::systems::navigation::tile::nearest_on;
use glam::{Vec2, Vec3, Vec3Swizzles};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

/// How many points are tried before one is known to be within a circle.
const TRIES: usize = 32;

/// The part of a convex outline that lies within a square.
fn clipped(mut outline: Vec<Vec2>, centre: Vec2, half_side: f32) -> Vec<Vec2> {
    for outward in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        let beyond = |point: Vec2| (point - centre).dot(outward) - half_side;
        let mut kept = Vec::new();
        for (index, &from) in outline.iter().enumerate() {
            let to = outline[(index + 1) % outline.len()];
            if beyond(from) <= 0.0 {
                kept.push(from);
            }
            if (beyond(from) <= 0.0) != (beyond(to) <= 0.0) {
                kept.push(from.lerp(to, beyond(from) / (beyond(from) - beyond(to))));
            }
        }
        outline = kept;
    }
    outline
}

impl Surface {
    /// Any place at all. `draw` gives numbers from 0 up to 1.
    pub fn random_point(&self, draw: impl FnMut() -> f32) -> Option<Vec3> {
        self.random_in(self.polygons(), Vec2::ZERO, f32::INFINITY, draw)
    }

    /// A place within `radius` of another as seen from above, which can be reached from there.
    pub fn random_point_near(&self, from: Place, radius: f32, draw: impl FnMut() -> f32) -> Vec3 {
        let centre = from.point.xz();
        let mut reached: IndexSet<PolygonId, FxBuildHasher> = [from.polygon].into_iter().collect();
        let mut next = 0;
        while let Some(&polygon) = reached.get_index(next) {
            next += 1;
            let is_near = |[a, b]: [Vec3; 2]| nearest_on(a.xz(), b.xz(), centre).distance(centre) <= radius;
            reached.extend(self.portals(polygon).iter().filter(|it| is_near(it.ends)).map(|it| it.to));
            reached.extend(self.jumps(polygon).iter().filter(|it| is_near([it.to.point; 2])).map(|it| it.to.polygon));
        }
        self.random_in(reached, centre, radius, draw).unwrap_or(from.point)
    }

    fn random_in(
        &self,
        polygons: impl IntoIterator<Item = PolygonId>,
        centre: Vec2,
        radius: f32,
        mut draw: impl FnMut() -> f32,
    ) -> Option<Vec3> {
        // Each triangle, with the area of it and all before it.
        let mut triangles = Vec::new();
        let mut total = 0.0;
        for id in polygons {
            let outline = clipped(self.polygon(id).corners.iter().map(|corner| corner.xz()).collect(), centre, radius);
            for pair in outline.windows(2).skip(1) {
                let sides = [pair[0] - outline[0], pair[1] - outline[0]];
                total += f64::from(sides[0].perp_dot(sides[1]).abs());
                triangles.push((total, id, outline[0], sides));
            }
        }
        for _ in 0..TRIES {
            let chosen = f64::from(draw()) * total;
            let &(_, id, corner, sides) = triangles.get(triangles.partition_point(|it| it.0 < chosen))?;
            let shares = Vec2::new(draw(), draw());
            let shares = if shares.element_sum() > 1.0 { 1.0 - shares } else { shares };
            let point = corner + sides[0] * shares.x + sides[1] * shares.y;
            if point.distance(centre) <= radius {
                return Some(self.polygon(id).ground_at(point));
            }
        }
        None
    }
}
