//! The colliders near a character, cut into convex pieces. They are gathered once, and then swept against many times.

use super::convex::{Capsule, Convex, Frame, SLOP, Separation};
use crate::systems::physics::shapes::faces_of;
use glam::{DMat3, DVec3, Vec3};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::shape::{ConvexPolyhedron, Shape, TypedShape};
use rapier3d::pipeline::PhysicsWorld;
use rapier3d::prelude::{Collider, ColliderHandle, Pose, QueryFilter};
use smallvec::SmallVec;

/// Rounding to `f32` changes a length by less than this fraction.
const ROUNDING: f64 = 1e-6;

#[derive(Clone, Copy)]
pub struct Bounds {
    min: DVec3,
    max: DVec3,
}

impl Bounds {
    const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY };

    fn around(center: DVec3, half: DVec3) -> Self {
        Self { min: center - half, max: center + half }
    }

    pub fn of(capsule: &Capsule, margin: f64) -> Self {
        Self::around(capsule.center, DVec3::new(capsule.radius, capsule.half_height(), capsule.radius) + margin)
    }

    pub fn swept(self, motion: DVec3) -> Self {
        Self { min: self.min + motion.min(DVec3::ZERO), max: self.max + motion.max(DVec3::ZERO) }
    }

    fn contains(&self, other: &Self) -> bool {
        self.min.cmple(other.min).all() && other.max.cmple(self.max).all()
    }

    fn meets(&self, other: &Self) -> bool {
        self.min.x <= other.max.x
            && other.min.x <= self.max.x
            && self.min.z <= other.max.z
            && other.min.z <= self.max.z
            && self.min.y <= other.max.y
            && other.min.y <= self.max.y
    }

    fn within(&self, frame: &Frame) -> Self {
        let half = (self.max - self.min) * (0.5 + ROUNDING);
        Self::around(frame.local(self.min.midpoint(self.max)), frame.axes.transpose().abs() * half)
    }

    fn aabb(&self) -> Aabb {
        Aabb::new((self.min - self.min.abs() * ROUNDING).as_vec3(), (self.max + self.max.abs() * ROUNDING).as_vec3())
    }
}

/// The collider that a piece is from.
#[derive(Clone, Copy)]
pub struct Source {
    pub collider: ColliderHandle,
    /// Whether it belongs to a dynamic body.
    pub is_loose: bool,
    /// Whether it is a ball or a capsule that moves, such as another character. These are pushed, and never climbed.
    pub is_round: bool,
}

pub struct Piece {
    pub shape: Convex,
    pub source: Source,
    bounds: Bounds,
}

#[derive(Clone, Copy)]
pub struct Hit {
    /// How much of the motion was free.
    pub fraction: f64,
    pub normal: DVec3,
    pub point: DVec3,
    pub source: Source,
}

pub struct Surroundings<'a> {
    sim: &'a PhysicsWorld,
    filter: QueryFilter<'a>,
    /// Whether the pieces are those of triggers, in place of solids.
    wants_triggers: bool,
    /// The region in which every piece is known.
    region: Bounds,
    /// Where the character's centre was when the region was chosen.
    center: DVec3,
    pieces: Vec<Piece>,
    /// Whether any region so far has had a trigger in it.
    pub has_seen_trigger: bool,
}

impl<'a> Surroundings<'a> {
    pub fn solids(sim: &'a PhysicsWorld, filter: QueryFilter<'a>) -> Self {
        Self {
            sim,
            filter,
            wants_triggers: false,
            region: Bounds::EMPTY,
            center: DVec3::ZERO,
            pieces: Vec::with_capacity(12),
            has_seen_trigger: false,
        }
    }

    pub fn triggers(sim: &'a PhysicsWorld, filter: QueryFilter<'a>) -> Self {
        Self { wants_triggers: true, ..Self::solids(sim, filter) }
    }

    /// Moves on to the region that a character at `center` is about to use.
    pub fn focus(&mut self, center: DVec3, region: Bounds) {
        self.center = center;
        if !self.region.contains(&region) {
            self.gather(region);
        }
    }

    /// The pieces that may be in `bounds`.
    pub fn near(&mut self, bounds: Bounds) -> impl Iterator<Item = &Piece> {
        if !self.region.contains(&bounds) {
            self.gather(Bounds { min: self.region.min.min(bounds.min), max: self.region.max.max(bounds.max) });
        }
        self.pieces.iter().filter(move |piece| piece.bounds.meets(&bounds))
    }

    /// The pieces whose gap is less than `gap`.
    pub fn within(&mut self, capsule: Capsule, gap: f64) -> impl Iterator<Item = (&Piece, Separation)> {
        let near = self.near(Bounds::of(&capsule, gap));
        near.map(move |piece| (piece, piece.shape.separation(&capsule))).filter(move |(_, it)| it.gap < gap)
    }

    /// The first thing that stops a capsule. Of several that it touches already, that is the nearest, so a face comes
    /// before the edge of the flush face beside it.
    pub fn sweep(&mut self, capsule: &Capsule, motion: DVec3) -> Option<Hit> {
        let near = self.near(Bounds::of(capsule, -SLOP / 2.0).swept(motion)).enumerate();
        let mut starts: SmallVec<[_; 8]> = near.map(|(index, it)| (it.shape.separation(capsule), index, it)).collect();
        // The nearest piece is likely to be hit first, which spares the sweeps of the others.
        if let Some(nearest) = (0..starts.len()).min_by(|&a, &b| starts[a].0.gap.total_cmp(&starts[b].0.gap)) {
            starts.swap(0, nearest);
        }
        let mut first: Option<Hit> = None;
        let mut least = (f64::INFINITY, 0.0, 0);
        for &(start, index, piece) in &starts {
            if first.is_some_and(|hit| start.outlasts(motion, hit.fraction)) {
                continue;
            }
            let Some((fraction, touch)) = piece.shape.sweep_from(start, capsule, motion) else { continue };
            let Separation { gap, normal, point, is_deep } = touch;
            // The normal of a deep overlap is only a guess, so any other is better.
            let order = (fraction, if is_deep { f64::INFINITY } else { gap }, index);
            if order < least {
                least = order;
                first = Some(Hit { fraction, normal, point, source: piece.source });
            }
        }
        first
    }

    fn gather(&mut self, region: Bounds) {
        self.region = region;
        self.pieces.clear();
        let sim = self.sim;
        for (handle, collider) in sim.intersect_aabb_conservative(region.aabb(), self.filter) {
            self.has_seen_trigger |= collider.is_sensor();
            if collider.is_sensor() == self.wants_triggers {
                self.add_shape(collider.shape(), frame_of(collider.position()), source_of(sim, handle, collider));
            }
        }
    }

    fn add_shape(&mut self, shape: &dyn Shape, frame: Frame, source: Source) {
        let rounded = |half: Vec3, border: f32| Convex::Box { frame, half: half.as_dvec3(), border: border.into() };
        match shape.as_typed_shape() {
            TypedShape::Cuboid(cuboid) => self.add(rounded(cuboid.half_extents, 0.0), source),
            TypedShape::Ball(ball) => self.add(rounded(Vec3::ZERO, ball.radius), source),
            TypedShape::Capsule(capsule) => self.add(rounded(Vec3::Y * capsule.half_height(), capsule.radius), source),
            TypedShape::Cylinder(it) => {
                self.add(
                    Convex::Cylinder { frame, half_height: it.half_height.into(), radius: it.radius.into() },
                    source,
                );
            }
            TypedShape::TriMesh(mesh) => {
                let region = self.region.within(&frame).aabb();
                for index in mesh.bvh().intersect_aabb(&region) {
                    let triangle = mesh.triangle(index);
                    self.add_triangle([triangle.a, triangle.b, triangle.c], &frame, source);
                }
            }
            TypedShape::ConvexPolyhedron(hull) => self.add_hull(hull, &frame, source),
            TypedShape::Compound(compound) => {
                for (pose, part) in compound.shapes() {
                    let inner = frame_of(pose);
                    self.add_shape(
                        &**part,
                        Frame { origin: frame.world(inner.origin), axes: frame.axes * inner.axes },
                        source,
                    );
                }
            }
            _ => debug_assert!(false, "no Collider is built as a {:?}", shape.shape_type()),
        }
    }

    /// A hull is its faces' triangles. To a character that is inside it, it is all that lies behind the nearest face.
    fn add_hull(&mut self, hull: &ConvexPolyhedron, frame: &Frame, source: Source) {
        let Aabb { mins, maxs } = self.region.within(frame).aabb();
        let center = frame.local(self.center).as_vec3();
        let count = self.pieces.len();
        let mut nearest = (f32::MIN, Vec3::Y);
        for (outward, triangles) in faces_of(hull) {
            for [a, b, c] in triangles {
                let height = outward.dot(center - a);
                if height > nearest.0 {
                    nearest = (height, outward);
                }
                if a.min(b).min(c).cmple(maxs).all() && a.max(b).max(c).cmpge(mins).all() {
                    self.add_triangle([a, b, c], frame, source);
                }
            }
        }
        let (height, normal) = nearest;
        if height < -1e-3 {
            self.pieces.truncate(count);
            let normal = (frame.axes * normal.as_dvec3()).normalize_or(DVec3::Y);
            self.add(Convex::HalfSpace { point: self.center - normal * f64::from(height), normal }, source);
        }
    }

    fn add_triangle(&mut self, corners: [Vec3; 3], frame: &Frame, source: Source) {
        self.add(Convex::Triangle(corners.map(|corner| frame.world(corner.as_dvec3()))), source);
    }

    fn add(&mut self, shape: Convex, source: Source) {
        let bounds = match &shape {
            Convex::Box { frame, half, border } => Bounds::around(frame.origin, frame.axes.abs() * *half + *border),
            Convex::Cylinder { frame, half_height, radius } => {
                Bounds::around(frame.origin, frame.axes.abs() * DVec3::new(*radius, *half_height, *radius))
            }
            &Convex::Triangle([a, b, c]) => Bounds { min: a.min(b).min(c), max: a.max(b).max(c) },
            Convex::HalfSpace { .. } => self.region,
        };
        if bounds.meets(&self.region) {
            self.pieces.push(Piece { shape, source, bounds });
        }
    }
}

fn source_of(sim: &PhysicsWorld, handle: ColliderHandle, collider: &Collider) -> Source {
    let is_loose = collider.parent().is_some_and(|body| sim.bodies[body].is_dynamic());
    let is_round = collider.parent().is_some()
        && matches!(collider.shape().as_typed_shape(), TypedShape::Ball(_) | TypedShape::Capsule(_));
    Source { collider: handle, is_loose, is_round }
}

fn frame_of(pose: &Pose) -> Frame {
    let is_upright = pose.rotation.xyz() == Vec3::ZERO;
    let axes = if is_upright { DMat3::IDENTITY } else { DMat3::from_quat(pose.rotation.as_dquat().normalize()) };
    Frame { origin: pose.translation.as_dvec3(), axes }
}
