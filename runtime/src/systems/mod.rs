//! The parts of the simulation. Each owns its state and is handed what it needs. None runs a script or uses a device.

pub mod animation;
pub mod camera;
pub mod debug;
pub mod input;
pub mod navigation;
pub mod particles;
pub mod paths;
pub mod physics;
pub mod pointer;
pub mod save;
pub mod sound;
mod trail;
pub mod tweens;
pub mod ui;
pub mod window;

use crate::assets::Assets;
use crate::base::Error;
use crate::world::{ComponentKey, EntityKey, Part, World};
use glam::Vec2;

/// Sixty times 1/60 falls short of 1 by rounding, and must still count as a whole second.
pub(crate) const TIME_TOLERANCE: f64 = 1e-9;

/// What a system may know about the frame that is being played.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tick {
    pub frame: u32,
    /// The frame's length in seconds, multiplied by the time scale.
    pub delta: f64,
    pub unscaled_delta: f64,
    pub is_paused: bool,
    /// The size of the game's view in pixels.
    pub view_size: Vec2,
}

impl Tick {
    /// Whether the scene is paused, and the entity is not one that runs while it is.
    pub fn is_paused_for(&self, world: &World, entity: EntityKey) -> bool {
        self.is_paused && !world.runs_when_paused(entity)
    }
}

/// A system that advances once in each frame.
pub trait System {
    /// Whether there is nothing to advance. A step whose systems are all idle is left out of the log.
    fn is_idle(&self, world: &World) -> bool;

    fn advance(&mut self, world: &mut World, assets: &Assets, tick: &Tick, requests: &mut Requests);
}

/// What a system asks the engine to do once the system has advanced.
#[derive(Default)]
pub struct Requests {
    /// Faults to report, each at a part of a component.
    pub warnings: Vec<(ComponentKey, Part<'static>, Error)>,
    /// Entities to destroy. A system cannot destroy them itself, because that runs their scripts' callbacks.
    pub destroy: Vec<EntityKey>,
}
