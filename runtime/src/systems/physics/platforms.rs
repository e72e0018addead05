//! Gives kinematic bodies the velocities of the moves that scripts, tweens and clips make.
//!
//! Between steps such a body is where the scene has it, so contacts and queries see a move at once. One that carries a
//! load must not jump, so during a step it goes on from where the last step left it, and trails the scene.

use super::Physics;
use super::bodies::Body;
use crate::world::EntityKey;
use glam::Vec3;
use indexmap::IndexMap;
use rapier3d::prelude::{Pose, RigidBodyHandle};
use rustc_hash::FxBuildHasher;
use std::ops::{Add, Mul, Sub};

/// A move is a teleport if its speed is over this, and also this far from the speed of the move before it.
const TELEPORT_SPEED: f32 = 50.0;
/// The seconds in which a trailing body makes up most of any distance that it is out by.
const CATCH_UP_TIME: f32 = 0.2;
/// A load that has been off its platform for fewer seconds than this is only bouncing.
const BOUNCE_TIME: f32 = 0.5;
/// A body that the scene has left alone for this many seconds is at rest, even if rounding keeps it short of its place.
const SETTLE_TIME: f32 = 1.5;

/// A move or a velocity: of the centre of mass, and about it.
#[derive(Clone, Copy, Default, PartialEq)]
struct Twist {
    linear: Vec3,
    angular: Vec3,
}

impl Twist {
    const ZERO: Self = Self { linear: Vec3::ZERO, angular: Vec3::ZERO };

    fn between(from: Pose, to: Pose, centre: Vec3) -> Self {
        let turn = to.rotation * from.rotation.inverse();
        let angular = if from.rotation == to.rotation {
            Vec3::ZERO
        } else {
            (if turn.w < 0.0 { -turn } else { turn }).to_scaled_axis()
        };
        Self { linear: to.translation - from.translation + (to.rotation * centre - from.rotation * centre), angular }
    }

    fn size(self) -> f32 {
        self.linear.length().max(self.angular.length())
    }

    /// Limited to a change of `velocity` that is too small to throw a load.
    fn gentle_beside(self, velocity: Self) -> Self {
        let limit = |change: Vec3, speed: Vec3| change.clamp_length_max(0.25 + speed.length() * 0.05);
        Self { linear: limit(self.linear, velocity.linear), angular: limit(self.angular, velocity.angular) }
    }
}

impl Add for Twist {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl Sub for Twist {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self { linear: self.linear - other.linear, angular: self.angular - other.angular }
    }
}

impl Mul<f32> for Twist {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        Self { linear: self.linear * factor, angular: self.angular * factor }
    }
}

/// Turns moves into a velocity.
#[derive(Default)]
struct Speedometer {
    moved: Twist,
    measured: Twist,
    /// What was last measured, or zero after a teleport.
    velocity: Twist,
}

impl Speedometer {
    /// Takes the moves so far to have lasted `seconds`, and returns whether they were a teleport.
    fn sample(&mut self, seconds: f32) -> bool {
        let measured = std::mem::take(&mut self.moved) * seconds.max(1e-9).recip();
        let before = std::mem::replace(&mut self.measured, measured);
        let is_smooth = measured.size() < TELEPORT_SPEED || (measured - before).size() < TELEPORT_SPEED;
        self.velocity = if is_smooth { measured } else { Twist::ZERO };
        !is_smooth
    }
}

/// A kinematic body that is on the move.
#[derive(Default)]
struct Platform {
    in_steps: Speedometer,
    in_frames: Speedometer,
    /// Where the last step left it.
    simulated: Pose,
    /// The seconds for which it still counts as loaded.
    loaded_for: f32,
    /// The seconds since it was last moved.
    idle_for: f32,
}

/// Relates frames to steps. A frame's steps come before its scripts, so they follow the moves of the frame before.
#[derive(Default)]
struct FrameClock {
    delta: f32,
    /// The usual length of a frame, which is how far a loaded body trails.
    usual_delta: f32,
    /// The length of the frames whose moves no step has seen.
    unsampled: f32,
    /// The same, if this step is the one to see them.
    sampled: Option<f32>,
    has_stepped: bool,
    /// The time from the end of the last frame to the end of this step.
    age: f32,
}

#[derive(Default)]
pub(super) struct Platforms {
    moving: IndexMap<EntityKey, Platform, FxBuildHasher>,
    clock: FrameClock,
}

/// A kinematic body that has a velocity in this step.
pub(super) struct Driven {
    pub key: EntityKey,
    pub handle: RigidBodyHandle,
    pub drive: Drive,
}

#[derive(Clone, Copy)]
pub(super) enum Drive {
    /// Its own `velocity` fields move it, and the scene follows.
    Fields,
    Scene,
    /// It is moved once a frame and is loaded, so it is drawn where its load feels it. It starts the step at this pose.
    Trailing(Pose),
}

impl Platforms {
    /// `backlog` is the time that physics had yet to simulate when the last frame ended.
    pub fn begin_frame(&mut self, delta: f32, backlog: f32) {
        let clock = &mut self.clock;
        let last = std::mem::replace(&mut clock.delta, delta);
        clock.unsampled += last;
        clock.usual_delta += (last - clock.usual_delta) * if clock.usual_delta == 0.0 { 1.0 } else { 0.05 };
        clock.has_stepped = false;
        clock.age = -backlog;
    }

    pub fn begin_step(&mut self, dt: f32) {
        let clock = &mut self.clock;
        clock.sampled = (!clock.has_stepped).then(|| std::mem::take(&mut clock.unsampled));
        clock.has_stepped = true;
        clock.age += dt;
    }

    /// Makes the next step look at a body, as it must when the body has been given a velocity.
    pub fn watch(&mut self, key: EntityKey, body: &Body) {
        self.platform(key, body);
    }

    pub fn forget(&mut self, key: EntityKey) {
        self.moving.swap_remove(&key);
    }

    /// Notes that a body is about to be put at `to`. `centre` is its centre of mass, in its own space.
    pub fn note_move(&mut self, key: EntityKey, body: &Body, to: Pose, centre: Vec3, is_in_step: bool) {
        let platform = self.platform(key, body);
        let meter = if is_in_step { &mut platform.in_steps } else { &mut platform.in_frames };
        meter.moved = meter.moved + Twist::between(body.pose(), to, centre);
    }

    fn platform(&mut self, key: EntityKey, body: &Body) -> &mut Platform {
        self.moving.entry(key).or_insert_with(|| Platform { simulated: body.pose(), ..Platform::default() })
    }
}

impl Physics {
    fn is_loaded(&self, handle: RigidBodyHandle) -> bool {
        let is_dynamic = |collider| {
            let parent = self.sim.colliders.get(collider).and_then(|it| it.parent());
            parent.is_some_and(|body| self.sim.bodies[body].is_dynamic())
        };
        self.is_jointed(handle)
            || self.contacts_of(handle).any(|pair| is_dynamic(pair.collider1) || is_dynamic(pair.collider2))
    }

    /// The velocity that a body is to have in this step, and why. `None` means that it has come to rest.
    fn steer(&self, body: &Body, platform: &mut Platform) -> Option<(Twist, Drive)> {
        let fields = body.fields.as_ref()?;
        let own = Twist { linear: fields.velocity, angular: fields.angular_velocity.map(f32::to_radians) };
        if own != Twist::ZERO {
            *platform = Platform { simulated: body.pose(), ..Platform::default() };
            return Some((own, Drive::Fields));
        }
        let dt = self.sim.integration_parameters.dt;
        let clock = &self.platforms.clock;
        let jumped_in_step = platform.in_steps.sample(dt);
        let jumped_in_frame = clock.sampled.is_some_and(|seconds| platform.in_frames.sample(seconds));
        let velocity = platform.in_steps.velocity + platform.in_frames.velocity;
        let is_moved = platform.in_steps.measured != Twist::ZERO || platform.in_frames.measured != Twist::ZERO;
        platform.idle_for = if is_moved { 0.0 } else { platform.idle_for + dt };
        platform.loaded_for = if self.is_loaded(body.handle) { BOUNCE_TIME } else { platform.loaded_for - dt };
        if jumped_in_step || jumped_in_frame || platform.loaded_for <= 0.0 {
            platform.simulated = body.pose();
            return is_moved.then_some((velocity, Drive::Scene));
        }

        let centre = self.sim.bodies[body.handle].local_center_of_mass();
        let to_goal = Twist::between(platform.simulated, body.pose(), centre)
            + platform.in_frames.velocity * (clock.age - clock.usual_delta);
        let error = to_goal - velocity * dt;
        let correction = error * CATCH_UP_TIME.max(dt).recip();
        if !is_moved {
            let has_settled = error.size() < 2e-4 || platform.idle_for > SETTLE_TIME;
            return (!has_settled).then_some((correction, Drive::Scene));
        }
        let drive =
            if platform.in_frames.velocity == Twist::ZERO { Drive::Scene } else { Drive::Trailing(platform.simulated) };
        Some((velocity + correction.gentle_beside(velocity), drive))
    }

    /// Puts each moving kinematic body where it starts this step, with its velocity.
    pub(super) fn drive_platforms(&mut self) -> Vec<Driven> {
        let mut driven = Vec::new();
        let mut moving = std::mem::take(&mut self.platforms.moving);
        moving.retain(|&key, platform| {
            let body = &self.bodies[&key];
            let Some((velocity, drive)) = self.steer(body, platform) else {
                // Moves that wait for the next frame's steps must not be lost.
                return platform.in_frames.moved != Twist::ZERO;
            };
            let sim_body = &mut self.sim.bodies[body.handle];
            if !matches!(drive, Drive::Fields) {
                sim_body.set_position(platform.simulated, true);
            }
            sim_body.set_linvel(velocity.linear, true);
            sim_body.set_angvel(velocity.angular, true);
            self.shape_index.note(sim_body.colliders());
            driven.push(Driven { key, handle: body.handle, drive });
            true
        });
        self.platforms.moving = moving;
        driven
    }

    /// Stops the driven bodies after a step, and puts those that follow the scene back where it has them.
    pub(super) fn park_platforms(&mut self, driven: &[Driven]) {
        for &Driven { key, handle, drive } in driven {
            let sim_body = &mut self.sim.bodies[handle];
            let reached = *sim_body.position();
            self.platforms.moving[&key].simulated = reached;
            sim_body.set_linvel(Vec3::ZERO, false);
            sim_body.set_angvel(Vec3::ZERO, false);
            self.shape_index.note(sim_body.colliders());
            if let Drive::Trailing(from) = drive {
                self.motion.note_trail(key, from, reached);
            }
            if !matches!(drive, Drive::Fields) {
                sim_body.set_position(self.bodies[&key].pose(), false);
                self.unindexed.extend(sim_body.colliders());
            }
        }
    }
}
