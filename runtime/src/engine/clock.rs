//! Game time.

use crate::files::Settings;
use crate::systems::{TIME_TOLERANCE, Tick};
use crate::trace::Step;
use glam::Vec2;

/// A longer frame counts as this many seconds, so that a stall does not make the game jump.
pub(crate) const MAX_DT: f64 = 1.0 / 3.0;

/// Times are in seconds.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub frame: u32,
    pub step: Step,
    /// The frame's length, multiplied by `scale`.
    pub delta: f64,
    pub unscaled_delta: f64,
    pub total: f64,
    pub unscaled_total: f64,
    pub scale: f64,
    pub physics_dt: f64,
    /// Game time that physics has yet to simulate.
    pub(super) remainder: f64,
    /// The size of the game's view in pixels.
    pub view_size: Vec2,
}

impl Clock {
    pub(super) fn new(settings: &Settings) -> Self {
        Self {
            frame: 0,
            step: Step::Load,
            delta: 0.0,
            unscaled_delta: 0.0,
            total: 0.0,
            unscaled_total: 0.0,
            scale: 1.0,
            physics_dt: 1.0 / f64::from(settings.physics.steps_per_second),
            remainder: 0.0,
            view_size: settings.window.size(),
        }
    }

    /// The clock at the start of a frame that lasts `dt`.
    pub(super) fn at_frame(self, frame: u32, dt: f64) -> Self {
        let unscaled_delta = dt.clamp(0.0, MAX_DT);
        let delta = unscaled_delta * self.scale;
        Self {
            frame,
            delta,
            unscaled_delta,
            total: self.total + delta,
            unscaled_total: self.unscaled_total + unscaled_delta,
            ..self
        }
    }

    /// The clock with another time scale, which applies from the next frame.
    pub(super) fn with_scale(self, scale: f64) -> Self {
        Self { scale, ..self }
    }

    /// Hands this frame's time to physics, and returns how many whole steps are due.
    pub(super) fn take_physics_steps(&mut self) -> u32 {
        let time = self.remainder + self.delta;
        let steps = (time / self.physics_dt + TIME_TOLERANCE).floor();
        self.remainder = (time - steps * self.physics_dt).max(0.0);
        steps as u32
    }

    /// How far the frame is from the last physics step to the next, from 0 to 1.
    pub fn between_steps(&self) -> f32 {
        (self.remainder / self.physics_dt).clamp(0.0, 1.0) as f32
    }

    pub(super) fn tick(&self, is_paused: bool) -> Tick {
        Tick {
            frame: self.frame,
            delta: self.delta,
            unscaled_delta: self.unscaled_delta,
            is_paused,
            view_size: self.view_size,
        }
    }
}
