//! Distances and sweeps between an upright capsule and one convex shape.
//!
//! These are closed forms in `f64`. On a floor many metres wide, a general method in `f32` is wrong by millimetres and
//! tilts the normal, which a character feels as a bump or a hole.

use glam::{DMat3, DVec3};

/// A sweep ignores what it would enter by less than this, such as the edge of the next flush tile.
pub const SLOP: f64 = 1e-4;
/// Lengths and slopes below this count as zero.
pub const TINY: f64 = 1e-6;
const MAX_ITERATIONS: usize = 32;
/// The way out for a capsule that is exactly on another's axis. It is askew, so that the two can then pass each other
/// along either of the world's axes.
const ASIDE: DVec3 = DVec3::new(-0.6, 0.0, 0.8);

/// The points within `radius` of a vertical line.
#[derive(Clone, Copy)]
pub struct Capsule {
    pub center: DVec3,
    pub half_axis: f64,
    pub radius: f64,
}

impl Capsule {
    pub fn ball(center: DVec3, radius: f64) -> Self {
        Self { center, half_axis: 0.0, radius }
    }

    pub fn moved(&self, by: DVec3) -> Self {
        Self { center: self.center + by, ..*self }
    }

    pub fn half_height(&self) -> f64 {
        self.half_axis + self.radius
    }

    pub fn lower_ball(&self) -> Self {
        Self::ball(self.center.with_y(self.center.y - self.half_axis), self.radius)
    }

    /// The lowest point.
    pub fn foot(&self) -> DVec3 {
        self.center.with_y(self.center.y - self.half_height())
    }
}

/// How a capsule stands to a shape.
#[derive(Clone, Copy)]
pub struct Separation {
    /// Negative if they overlap.
    pub gap: f64,
    /// Points from the shape to the capsule.
    pub normal: DVec3,
    /// On the shape's surface.
    pub point: DVec3,
    /// Whether the shape reaches the capsule's axis. `normal` is then only the shortest way out.
    pub is_deep: bool,
}

impl Separation {
    /// Whether the gap is sure to be open still, after this fraction of `motion`.
    pub fn outlasts(&self, motion: DVec3, fraction: f64) -> bool {
        self.gap + self.normal.dot(motion) * fraction > TINY / 50.0
    }
}

/// A position and a rotation.
#[derive(Clone, Copy)]
pub struct Frame {
    pub origin: DVec3,
    pub axes: DMat3,
}

impl Frame {
    pub fn local(&self, point: DVec3) -> DVec3 {
        self.axes.transpose() * (point - self.origin)
    }

    pub fn world(&self, point: DVec3) -> DVec3 {
        self.axes * point + self.origin
    }
}

pub enum Convex {
    /// The points within `border` of a box. Balls and capsules are such, around a box with no width.
    Box {
        frame: Frame,
        half: DVec3,
        border: f64,
    },
    Cylinder {
        frame: Frame,
        half_height: f64,
        radius: f64,
    },
    Triangle([DVec3; 3]),
    /// All that is behind a plane.
    HalfSpace {
        point: DVec3,
        normal: DVec3,
    },
}

impl Convex {
    fn border(&self) -> f64 {
        if let Self::Box { border, .. } = self { *border } else { 0.0 }
    }

    /// The nearest point of the shape without its border.
    #[inline(always)]
    fn nearest(&self, to: DVec3) -> DVec3 {
        match self {
            Self::Box { frame, half, .. } => frame.world(frame.local(to).max(-*half).min(*half)),
            Self::Cylinder { frame, half_height, radius } => {
                let local = frame.local(to);
                let across = local.with_y(0.0).clamp_length_max(*radius);
                frame.world(across.with_y(local.y.clamp(-half_height, *half_height)))
            }
            Self::Triangle(corners) => nearest_on_triangle(corners, to),
            Self::HalfSpace { point, normal } => to - *normal * normal.dot(to - *point).max(0.0),
        }
    }

    /// The nearest point to the capsule's axis, and the offset from that point to the axis.
    fn nearest_to_axis(&self, capsule: &Capsule) -> (DVec3, DVec3) {
        let at = |height: f64| {
            let on_axis = capsule.center.with_y(height);
            let point = self.nearest(on_axis);
            (point, on_axis - point)
        };
        let is_level = |offset: DVec3| offset.y.abs() <= TINY * (offset.x.abs() + offset.z.abs() + 1e-3);
        let mut low = capsule.center.y - capsule.half_axis;
        let mut found = at(low);
        let mut low_offset = found.1.y;
        if low_offset >= 0.0 || is_level(found.1) || capsule.half_axis == 0.0 {
            return found;
        }
        let mut high = capsule.center.y + capsule.half_axis;
        found = at(high);
        let mut high_offset = found.1.y;
        if high_offset <= 0.0 {
            return found;
        }
        // The offset's height rises along the axis, and is zero at the nearest point. The first guess is exact for an
        // upright shape, the second for one face or edge, and the third makes sure of progress.
        for round in 0..MAX_ITERATIONS {
            if is_level(found.1) {
                break;
            }
            let height = match round % 3 {
                0 => low - low_offset,
                1 => low + (high - low) * low_offset / (low_offset - high_offset),
                _ => (low + high) / 2.0,
            };
            found = at(height);
            if found.1.y < 0.0 {
                low = height;
                low_offset = found.1.y;
            } else {
                high = height;
                high_offset = found.1.y;
            }
        }
        (found.0, found.1.with_y(0.0))
    }

    pub fn separation(&self, capsule: &Capsule) -> Separation {
        let (point, offset) = self.nearest_to_axis(capsule);
        let distance = offset.length();
        if distance < TINY {
            return self.way_out(capsule);
        }
        let normal = offset / distance;
        let border = self.border();
        Separation { gap: distance - border - capsule.radius, normal, point: point + normal * border, is_deep: false }
    }

    /// How far the shape extends along a direction, from the world's origin.
    fn extent(&self, direction: DVec3) -> f64 {
        match self {
            Self::Box { frame, half, border } => {
                direction.dot(frame.origin) + (frame.axes.transpose() * direction).abs().dot(*half) + border
            }
            Self::Cylinder { frame, half_height, radius } => {
                let local = frame.axes.transpose() * direction;
                direction.dot(frame.origin) + local.y.abs() * half_height + local.with_y(0.0).length() * radius
            }
            Self::Triangle([a, b, c]) => direction.dot(*a).max(direction.dot(*b)).max(direction.dot(*c)),
            Self::HalfSpace { point, normal } if *normal == direction => direction.dot(*point),
            Self::HalfSpace { .. } => f64::INFINITY,
        }
    }

    /// The separation of a capsule whose axis is in the shape. A triangle is left by a face, since its edges are
    /// likely to be shared with others.
    fn way_out(&self, capsule: &Capsule) -> Separation {
        let along = |normal: DVec3| {
            let height = normal.dot(capsule.center) - self.extent(normal);
            let gap = height - capsule.half_axis * normal.y.abs() - capsule.radius;
            Separation { gap, normal, point: capsule.center - normal * height, is_deep: true }
        };
        let shallower = |best: Separation, other: Separation| if other.gap > best.gap + TINY { other } else { best };
        match self {
            Self::Box { frame, .. } | Self::Cylinder { frame, .. } => {
                let outward = (capsule.center - frame.origin).with_y(0.0).normalize_or(ASIDE);
                let DMat3 { x_axis: x, y_axis: y, z_axis: z } = frame.axes;
                [y, -y, x, -x, z, -z].into_iter().map(along).fold(along(outward), shallower)
            }
            Self::Triangle([a, b, c]) => {
                let normal = (*b - *a).cross(*c - *a).normalize_or(DVec3::Y);
                shallower(along(normal), along(-normal))
            }
            Self::HalfSpace { normal, .. } => along(*normal),
        }
    }

    /// Goes on from `from` to the fraction of `motion` at which the gap has shrunk to `gap`. The gap is a convex
    /// function of that fraction, so Newton's method never goes too far.
    fn approach(
        &self,
        capsule: &Capsule,
        motion: DVec3,
        from: (f64, Separation),
        gap: f64,
    ) -> Option<(f64, Separation)> {
        let (mut fraction, mut separation) = from;
        for _ in 0..MAX_ITERATIONS {
            let left = separation.gap - gap;
            if left <= TINY / 100.0 {
                break;
            }
            let closing = -separation.normal.dot(motion);
            if closing * (1.0 - fraction) <= left {
                return None;
            }
            fraction += left / closing;
            separation = self.separation(&capsule.moved(motion * fraction));
        }
        Some((fraction, separation))
    }

    /// Whether the capsule touches the shape anywhere along `motion`.
    pub fn is_crossed(&self, capsule: &Capsule, motion: DVec3) -> bool {
        self.approach(capsule, motion, (0.0, self.separation(capsule)), 0.0).is_some()
    }

    /// The fraction of `motion` after which the shape stops the capsule. One that overlaps it already is stopped only
    /// from going deeper.
    pub fn sweep(&self, capsule: &Capsule, motion: DVec3) -> Option<(f64, Separation)> {
        self.sweep_from(self.separation(capsule), capsule, motion)
    }

    /// A [`Self::sweep`] whose first separation is known.
    pub fn sweep_from(&self, start: Separation, capsule: &Capsule, motion: DVec3) -> Option<(f64, Separation)> {
        let touch = self.approach(capsule, motion, (0.0, start), 0.0)?;
        self.approach(capsule, motion, touch, (start.gap - TINY).min(-SLOP))?;
        Some(touch)
    }
}

fn nearest_on_triangle(&[a, b, c]: &[DVec3; 3], to: DVec3) -> DVec3 {
    let normal = (b - a).cross(c - a);
    let mut nearest: Option<DVec3> = None;
    for (start, end) in [(a, b), (b, c), (c, a)] {
        let edge = end - start;
        if edge.cross(to - start).dot(normal) > 0.0 {
            continue;
        }
        let along = edge.dot(to - start) / edge.length_squared().max(f64::MIN_POSITIVE);
        let point = start + edge * along.clamp(0.0, 1.0);
        if nearest.is_none_or(|other| point.distance_squared(to) < other.distance_squared(to)) {
            nearest = Some(point);
        }
    }
    nearest.unwrap_or_else(|| to - normal * (normal.dot(to - a) / normal.length_squared()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::DQuat;

    #[test]
    fn separations_and_sweeps_agree_with_sampling() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut vector = || DVec3::new(random.f64(), random.f64(), random.f64()) * 4.0 - 2.0;
        let mut hits = 0;
        for round in 0..300 {
            let frame = Frame { origin: vector(), axes: DMat3::from_quat(DQuat::from_scaled_axis(vector())) };
            let half = vector().abs() / 2.0;
            let shape = match round % 3 {
                0 => Convex::Box { frame, half, border: 0.0 },
                1 => Convex::Cylinder { frame, half_height: half.y, radius: half.x },
                _ => Convex::Triangle([vector(), vector(), vector()]),
            };
            let capsule = Capsule { center: vector(), half_axis: 1.0, radius: 0.4 };
            let on_axis = (-100..=100).map(|index| capsule.center + DVec3::Y * f64::from(index) / 100.0);
            let sampled = on_axis.map(|point| point.distance(shape.nearest(point))).fold(f64::MAX, f64::min) - 0.4;
            let gap = shape.separation(&capsule).gap;
            assert!(gap <= sampled + TINY && gap.max(-0.4) > sampled - 0.006, "round {round}: {gap}, {sampled}");
            if gap <= 0.0 {
                continue;
            }
            let motion = vector() - capsule.center;
            let hit = shape.sweep(&capsule, motion);
            let free = motion * hit.map_or(1.0, |(fraction, _)| fraction);
            let is_clear = |index| shape.separation(&capsule.moved(free * f64::from(index) / 20.0)).gap >= -SLOP;
            assert!((0..=20).all(is_clear) && hit.is_none_or(|(_, it)| it.gap.abs() < TINY), "round {round}");
            hits += usize::from(hit.is_some());
        }
        assert!(hits > 30, "{hits}");
    }
}
