//! Particles. Only their births are stored: where each one is follows from its age and a seed. So a frame costs little
//! to simulate, and an earlier frame is cheap to keep.

use super::trail::TrailPoints;
use super::{Requests, System, Tick};
use crate::assets::Assets;
use crate::components::{ComponentType, EmitterShape, Particles, Trail};
use crate::world::{ComponentKey, World};
use fastrand::Rng;
use glam::{Affine3A, Vec3, Vec4};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// How many particles one emitter can have alive at once.
pub const MAX_PARTICLES: u32 = 10_000;

/// The state of every Particles and Trail component in a world.
#[derive(Clone, Default)]
pub struct Emitters {
    emissions: FxHashMap<ComponentKey, Emission>,
}

impl System for Emitters {
    fn is_idle(&self, world: &World) -> bool {
        let has_no_trail = || self.emissions.values().all(|emission| emission.trail.is_empty());
        !world.has_any::<Particles>() && !world.has_any::<Trail>() && has_no_trail()
    }

    fn advance(&mut self, world: &mut World, _: &Assets, tick: &Tick, requests: &mut Requests) {
        self.drop_freed(world);
        for key in world.keys_of::<Particles>() {
            let entity = world[key].entity;
            if !tick.is_paused_for(world, entity)
                && let Some(fields) = Particles::of(&world[key].data)
            {
                let emission = self.emission_mut(world, key);
                emission.advance(fields, world.matrix(entity), tick.delta);
                if fields.destroy_when_done && emission.is_done(fields) {
                    requests.destroy.push(entity);
                }
            }
        }
        for (key, fields) in world.every::<Trail>() {
            let entity = world[key].entity;
            if !tick.is_paused_for(world, entity) {
                let emission = self.emission_mut(world, key);
                emission.time += tick.delta;
                emission.trail.advance(fields, world.world_position(entity), emission.time);
            }
        }
        // A pooled bullet that is used again must not be joined to where it last was.
        for (&key, emission) in &mut self.emissions {
            if !world.is_in_effect(key) && !emission.trail.is_empty() {
                emission.trail = TrailPoints::default();
            }
        }
    }
}

impl Emitters {
    /// What a component has emitted, if it has ever run.
    pub fn emission(&self, key: ComponentKey) -> Option<&Emission> {
        self.emissions.get(&key)
    }

    /// Emits a burst at once, whether or not the component is emitting.
    pub fn emit(&mut self, world: &World, key: ComponentKey, count: u32) {
        self.emission_mut(world, key).emit(count, world.matrix(world[key].entity));
    }

    pub fn clear_trail(&mut self, key: ComponentKey) {
        if let Some(emission) = self.emissions.get_mut(&key) {
            emission.trail = TrailPoints::default();
        }
    }

    /// Gives a component a state that was copied from another world, so that an earlier frame can be drawn.
    pub fn restore(&mut self, key: ComponentKey, emission: Emission) {
        self.emissions.insert(key, emission);
    }

    /// Forgets the components that the world no longer has.
    pub fn drop_freed(&mut self, world: &World) {
        self.emissions.retain(|&key, _| world.component(key).is_some());
    }

    fn emission_mut(&mut self, world: &World, key: ComponentKey) -> &mut Emission {
        self.emissions.entry(key).or_insert_with(|| Emission::new(world[world[key].entity].serial))
    }
}

/// The particles that one emitter made in one frame.
#[derive(Clone, Debug, PartialEq)]
struct SpawnBatch {
    born: f64,
    count: u32,
    seed: u64,
    matrix: Affine3A,
}

/// The state of one emitter. Clones share their batches until either changes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Emission {
    time: f64,
    /// The oldest comes first.
    batches: Arc<Vec<SpawnBatch>>,
    /// Seconds since emitting was turned on, or `None` while it is off.
    emitting_for: Option<f64>,
    /// The fraction of a particle that the rate has left over for the next frame.
    remainder: f64,
    next_seed: u64,
    trail: TrailPoints,
}

pub struct Particle {
    pub position: Vec3,
    pub size: f32,
    /// Linear RGB, and alpha.
    pub color: Vec4,
}

fn random_vector(random: &mut Rng) -> Vec3 {
    Vec3::new(random.f32(), random.f32(), random.f32())
}

fn random_point_in_ball(random: &mut Rng) -> Vec3 {
    let points = std::iter::repeat_with(|| random_vector(random) * 2.0 - 1.0);
    points.take(32).find(|point| point.length_squared() <= 1.0).unwrap_or(Vec3::Y)
}

/// A particle's starting point and direction, in its emitter's space.
fn random_launch(shape: EmitterShape, random: &mut Rng) -> (Vec3, Vec3) {
    let inside = random_point_in_ball(random);
    let outwards = random_point_in_ball(random).normalize_or(Vec3::Y);
    match shape {
        EmitterShape::Cone { angle, radius } => {
            let flat = inside.with_y(0.0);
            let tilt = (angle.to_radians() / 2.0) as f32 * random.f32().sqrt();
            (flat * radius as f32, Vec3::Y * libm::cosf(tilt) + flat.normalize_or(Vec3::X) * libm::sinf(tilt))
        }
        EmitterShape::Sphere { radius } => (inside * radius as f32, inside.normalize_or(outwards)),
        EmitterShape::Box { size } => ((random_vector(random) - 0.5) * size, Vec3::Y),
    }
}

impl Emission {
    /// Each emitter has its own random numbers, so adding particles never changes the ones that scripts get.
    pub fn new(seed: u32) -> Self {
        Self { next_seed: u64::from(seed) << 32, ..Self::default() }
    }

    /// How many particles were born less than a full lifetime ago.
    pub fn count(&self) -> u32 {
        self.batches.iter().map(|batch| batch.count).sum()
    }

    /// The bytes that this keeps on the heap.
    pub fn memory_size(&self) -> usize {
        size_of_val(&self.batches[..]) + self.trail.memory_size()
    }

    /// A Trail from its tail to `head`. Each point has its age, from 1 down to 0.
    pub fn trail_path(&self, fields: &Trail, head: Vec3) -> Vec<(Vec3, f32)> {
        self.trail.path(fields, head, self.time)
    }

    fn emit(&mut self, count: u32, matrix: Affine3A) {
        let count = count.min(MAX_PARTICLES - self.count());
        if count > 0 {
            self.next_seed += 1;
            Arc::make_mut(&mut self.batches).push(SpawnBatch { born: self.time, count, seed: self.next_seed, matrix });
        }
    }

    pub fn advance(&mut self, fields: &Particles, matrix: Affine3A, dt: f64) {
        self.time += dt;
        let dead = self.batches.partition_point(|batch| self.time - batch.born >= fields.lifetime - 1e-9);
        if dead > 0 {
            Arc::make_mut(&mut self.batches).drain(..dead);
        }
        let before = self.emitting_for.take();
        if !fields.emitting {
            return;
        }
        let now = before.map_or(0.0, |seconds| seconds + dt);
        self.emitting_for = Some(now);
        let repeats_by =
            |time: f64| if fields.burst_interval > 0.0 { (time / fields.burst_interval + 1e-9).floor() } else { 0.0 };
        let bursts = before.map_or(1.0, |before| repeats_by(now) - repeats_by(before));
        let due = self.remainder + fields.rate * dt + 1e-9;
        self.remainder = due.fract();
        self.emit((due.floor() + bursts * f64::from(fields.burst)) as u32, matrix);
    }

    /// Whether the emitter has had particles, has none left, and will make no more by itself.
    pub fn is_done(&self, fields: &Particles) -> bool {
        let has_emitted = self.next_seed as u32 > 0;
        let will_emit = fields.emitting && (fields.rate != 0.0 || fields.burst_interval != 0.0);
        has_emitted && self.batches.is_empty() && !will_emit
    }

    /// The particles that are alive.
    pub fn particles<'a>(&'a self, fields: &'a Particles) -> impl Iterator<Item = Particle> {
        let start_color = fields.start_color.glowing(fields.glow);
        let end_color = fields.end_color.glowing(fields.glow);
        self.batches.iter().flat_map(move |batch| {
            let mut random = Rng::with_seed(batch.seed);
            let age = (self.time - batch.born) as f32;
            (0..batch.count).filter_map(move |_| {
                let (start, direction) = random_launch(fields.shape, &mut random);
                let mut varied = |value: f64| (value * (1.0 - fields.variation * random.f64())) as f32;
                let speed = varied(fields.speed);
                let progress = age / varied(fields.lifetime);
                if progress >= 1.0 {
                    return None;
                }
                let velocity = batch.matrix.transform_vector3(direction).normalize_or_zero() * speed;
                Some(Particle {
                    position: batch.matrix.transform_point3(start) + velocity * age + fields.gravity * age * age / 2.0,
                    size: fields.start_size as f32 * (1.0 - progress) + fields.end_size as f32 * progress,
                    color: start_color.lerp(end_color, progress),
                })
            })
        })
    }
}
