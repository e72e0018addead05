//! Particles. Only their births are state: where each is now follows from its age and a seed. So a frame costs little,
//! and an earlier one is cheap to keep.

use crate::components::{EmitterShape, Particles};
use fastrand::Rng;
use glam::{Affine3A, Vec3, Vec4};
use std::sync::Arc;

/// Alive at once, for one emitter.
pub const MAX_PARTICLES: u32 = 10_000;

/// Those that were born in one frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Puff {
    born: f64,
    count: u32,
    seed: u64,
    matrix: Affine3A,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Emission {
    time: f64,
    pub puffs: Arc<Vec<Puff>>,
    /// For how long it has been emitting.
    running: Option<f64>,
    /// The part of a particle that its rate has left over.
    owed: f64,
    next_seed: u64,
}

pub struct Particle {
    pub position: Vec3,
    pub size: f32,
    /// Linear.
    pub color: Vec4,
}

fn in_ball(random: &mut Rng) -> Vec3 {
    let points = std::iter::repeat_with(|| Vec3::from([(); 3].map(|()| random.f32() * 2.0 - 1.0)));
    points.take(32).find(|it| it.length_squared() <= 1.0).unwrap_or(Vec3::Y)
}

impl Emission {
    /// It has a generator of its own, so that adding particles never changes what scripts draw.
    pub fn new(seed: u32) -> Self {
        Self { next_seed: u64::from(seed) << 32, ..Self::default() }
    }

    pub fn count(&self) -> u32 {
        self.puffs.iter().map(|puff| puff.count).sum()
    }

    pub fn emit(&mut self, count: u32, matrix: Affine3A) {
        let count = count.min(MAX_PARTICLES - self.count());
        if count > 0 {
            self.next_seed += 1;
            Arc::make_mut(&mut self.puffs).push(Puff { born: self.time, count, seed: self.next_seed, matrix });
        }
    }

    pub fn advance(&mut self, fields: &Particles, matrix: Affine3A, dt: f64) {
        self.time += dt;
        let dead = self.puffs.partition_point(|puff| self.time - puff.born >= fields.lifetime - 1e-9);
        if dead > 0 {
            Arc::make_mut(&mut self.puffs).drain(..dead);
        }
        let before = self.running;
        self.running = fields.emitting.then(|| before.map_or(0.0, |it| it + dt));
        let Some(now) = self.running else { return };
        let round =
            |time: f64| if fields.burst_interval > 0.0 { (time / fields.burst_interval + 1e-9).floor() } else { 0.0 };
        let bursts = before.map_or(1.0, |before| round(now) - round(before));
        let due = self.owed + fields.rate * dt + 1e-9;
        self.owed = due.fract();
        self.emit((due.floor() + bursts * f64::from(fields.burst)) as u32, matrix);
    }

    /// Whether it has had particles, has none left, and will make no more by itself.
    pub fn is_done(&self, fields: &Particles) -> bool {
        self.next_seed as u32 > 0
            && self.puffs.is_empty()
            && (!fields.emitting || fields.rate == 0.0 && fields.burst_interval == 0.0)
    }

    pub fn particles<'a>(&'a self, fields: &'a Particles) -> impl Iterator<Item = Particle> {
        let [first, last] =
            [fields.start_color, fields.end_color].map(|it| (it.to_linear() * fields.glow as f32).extend(it.0[3]));
        self.puffs.iter().flat_map(move |puff| {
            let (mut random, age) = (Rng::with_seed(puff.seed), (self.time - puff.born) as f32);
            (0..puff.count).filter_map(move |_| {
                let (inside, outwards) = (in_ball(&mut random), in_ball(&mut random).normalize_or(Vec3::Y));
                let (start, direction) = match fields.shape {
                    EmitterShape::Cone { angle, radius } => {
                        let (flat, lean) =
                            (inside.with_y(0.0), (angle.to_radians() / 2.0) as f32 * random.f32().sqrt());
                        (flat * radius as f32, Vec3::Y * lean.cos() + flat.normalize_or(Vec3::X) * lean.sin())
                    }
                    EmitterShape::Sphere { radius } => (inside * radius as f32, inside.normalize_or(outwards)),
                    EmitterShape::Box { size } => (Vec3::from([(); 3].map(|()| random.f32() - 0.5)) * size, Vec3::Y),
                };
                let [speed, life] =
                    [fields.speed, fields.lifetime].map(|it| (it * (1.0 - fields.variation * random.f64())) as f32);
                let (share, velocity) = (
                    Some(age / life).filter(|it| *it < 1.0)?,
                    puff.matrix.transform_vector3(direction).normalize_or_zero() * speed,
                );
                let position = puff.matrix.transform_point3(start) + velocity * age + fields.gravity * age * age / 2.0;
                Some(Particle {
                    position,
                    size: fields.start_size as f32 * (1.0 - share) + fields.end_size as f32 * share,
                    color: first.lerp(last, share),
                })
            })
        })
    }
}
