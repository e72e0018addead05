//! Measuring along a Path.

use crate::components::{ComponentType, Path};
use crate::world::{ComponentKey, World};
use glam::{Affine3A, Vec3};
use slotmap::SecondaryMap;

/// How many straight pieces stand for the curve between two points of a smooth path.
const PIECES: usize = 32;
/// Points that are closer than this many metres count as one.
const MIN_GAP: f32 = 1e-5;

#[derive(Clone, Copy)]
struct Sample {
    position: Vec3,
    /// How far along the path it is.
    distance: f64,
}

/// A path in the world, as straight pieces. It has one sample at least.
pub struct Curve {
    samples: Vec<Sample>,
    is_smooth: bool,
    is_closed: bool,
}

/// The place that is a share of the way from `b` to `c`, on a centripetal Catmull-Rom spline. That kind makes no loop or
/// cusp where points are unevenly spaced.
fn spline([a, b, c, d]: [Vec3; 4], share: f32) -> Vec3 {
    let [before, span, after] = [a.distance(b), b.distance(c), c.distance(d)].map(f32::sqrt);
    let start = c - b + span * ((b - a) / before - (c - a) / (before + span));
    let end = c - b + span * ((d - c) / after - (d - b) / (span + after));
    let cubic = 2.0 * (b - c) + start + end;
    let square = 3.0 * (c - b) - 2.0 * start - end;
    b + ((cubic * share + square) * share + start) * share
}

impl Curve {
    pub fn new(path: &Path, matrix: Affine3A) -> Self {
        let mut points: Vec<Vec3> = path.points.iter().map(|&point| matrix.transform_point3(point)).collect();
        points.dedup_by(|a, b| a.distance(*b) < MIN_GAP);
        if path.closed && points.len() > 1 && points[0].distance(points[points.len() - 1]) < MIN_GAP {
            points.pop();
        }
        let first = points.first().copied().unwrap_or(matrix.translation.into());
        let count = points.len();
        let is_smooth = path.smooth && count > 2;
        let mut curve =
            Self { samples: vec![Sample { position: first, distance: 0.0 }], is_smooth, is_closed: path.closed };
        for index in 0..if path.closed { count } else { count.saturating_sub(1) } {
            let [from, to] = [points[index], points[(index + 1) % count]];
            if is_smooth {
                // An open path goes straight on past its ends.
                let before =
                    if path.closed || index > 0 { points[(index + count - 1) % count] } else { 2.0 * from - to };
                let after =
                    if path.closed || index + 2 < count { points[(index + 2) % count] } else { 2.0 * to - from };
                for piece in 1..PIECES {
                    curve.extend_to(spline([before, from, to, after], piece as f32 / PIECES as f32));
                }
            }
            curve.extend_to(to);
        }
        curve
    }

    fn extend_to(&mut self, position: Vec3) {
        let last = self.samples[self.samples.len() - 1];
        let step = f64::from(last.position.distance(position));
        if step > 0.0 && step.is_finite() {
            self.samples.push(Sample { position, distance: last.distance + step });
        }
    }

    pub fn length(&self) -> f64 {
        self.samples[self.samples.len() - 1].distance
    }

    /// The ends of the straight pieces, in order.
    pub fn outline(&self) -> impl Iterator<Item = Vec3> {
        self.samples.iter().map(|sample| sample.position)
    }

    /// The piece that a distance falls in, and the share of the way along it. A closed path wraps, and an open one ends.
    fn locate(&self, distance: f64) -> Option<(usize, f32)> {
        let last_piece = self.samples.len().checked_sub(2)?;
        let length = self.length();
        let distance = if self.is_closed { distance.rem_euclid(length) } else { distance.clamp(0.0, length) };
        let piece = self.samples.partition_point(|it| it.distance <= distance).saturating_sub(1).min(last_piece);
        let [from, to] = [piece, piece + 1].map(|index| self.samples[index].distance);
        Some((piece, if to > from { ((distance - from) / (to - from)) as f32 } else { 0.0 }))
    }

    pub fn position_at(&self, distance: f64) -> Vec3 {
        let Some((piece, share)) = self.locate(distance) else { return self.samples[0].position };
        self.samples[piece].position.lerp(self.samples[piece + 1].position, share)
    }

    /// The way onwards, or zero if the path has no length.
    pub fn direction_at(&self, distance: f64) -> Vec3 {
        let Some((piece, share)) = self.locate(distance) else { return Vec3::ZERO };
        let count = self.samples.len() - 1;
        let along =
            |piece: usize| (self.samples[piece + 1].position - self.samples[piece].position).normalize_or_zero();
        if !self.is_smooth {
            return along(piece);
        }
        // Blending with the neighbouring pieces keeps a camera from turning in jerks.
        let before = if self.is_closed { (piece + count - 1) % count } else { piece.saturating_sub(1) };
        let after = if self.is_closed { (piece + 1) % count } else { (piece + 1).min(count - 1) };
        (along(piece) + along(before).lerp(along(after), share)).normalize_or(along(piece))
    }

    /// How far along the path its nearest place to a point is.
    pub fn nearest_distance(&self, point: Vec3) -> f64 {
        let nearest_in = |piece: &[Sample]| {
            let along = piece[1].position - piece[0].position;
            let share = ((point - piece[0].position).dot(along) / along.length_squared()).clamp(0.0, 1.0);
            let gap = point.distance_squared(piece[0].position + along * share);
            (gap, piece[0].distance + (piece[1].distance - piece[0].distance) * f64::from(share))
        };
        self.samples.windows(2).map(nearest_in).min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |(_, distance)| distance)
    }
}

/// The curve of each Path that has been asked about, with what it was made from.
#[derive(Default)]
pub struct Curves(SecondaryMap<ComponentKey, (Path, Affine3A, Curve)>);

impl Curves {
    pub fn of(&mut self, world: &World, key: ComponentKey) -> Option<&Curve> {
        let path = Path::of(&world[key].data)?;
        let matrix = world.matrix(world[key].entity);
        if self.0.get(key).is_none_or(|(old, old_matrix, _)| old != path || *old_matrix != matrix) {
            self.0.insert(key, (path.clone(), matrix, Curve::new(path, matrix)));
        }
        self.0.get(key).map(|(.., curve)| curve)
    }
}
