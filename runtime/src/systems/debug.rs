//! Shapes that scripts draw to show what they are doing. Only the editor keeps them, and they never change a run.

use super::{TIME_TOLERANCE, Tick};
use crate::base::{Result, refuse};
use crate::schema::Color;
use glam::{Quat, Vec3};
use std::sync::Arc;

const MAX_SHAPES: usize = 10_000;

#[derive(Clone, Debug, PartialEq)]
pub enum DebugFigure {
    Line { from: Vec3, to: Vec3 },
    Arrow { from: Vec3, to: Vec3 },
    Sphere { centre: Vec3, radius: f32 },
    Box { centre: Vec3, size: Vec3, rotation: Quat },
    Text { position: Vec3, text: Arc<str> },
}

#[derive(Clone, Debug, PartialEq)]
pub struct DebugShape {
    pub figure: DebugFigure,
    pub color: Color,
}

struct Drawn {
    shape: DebugShape,
    seconds_left: f64,
    /// Such a shape lasts until the next physics step, or it would flicker in frames that have none.
    is_from_physics: bool,
}

pub struct DebugShapes {
    pub is_on: bool,
    drawn: Vec<Drawn>,
}

impl DebugShapes {
    pub fn new(is_on: bool) -> Self {
        Self { is_on, drawn: Vec::new() }
    }

    pub fn add(&mut self, shape: DebugShape, seconds: f64, is_from_physics: bool) -> Result {
        if self.drawn.len() >= MAX_SHAPES {
            refuse!(LimitExceeded: "{MAX_SHAPES} debug shapes are shown already; draw fewer, or for less time");
        }
        self.drawn.push(Drawn { shape, seconds_left: seconds, is_from_physics });
        Ok(())
    }

    pub fn begin_frame(&mut self, tick: &Tick) {
        self.drawn.retain_mut(|drawn| {
            drawn.seconds_left -= tick.delta;
            drawn.is_from_physics || drawn.seconds_left > TIME_TOLERANCE
        });
    }

    pub fn begin_physics_step(&mut self) {
        self.drawn.retain(|drawn| !drawn.is_from_physics || drawn.seconds_left > TIME_TOLERANCE);
    }

    pub fn shapes(&self) -> Vec<DebugShape> {
        self.drawn.iter().map(|drawn| drawn.shape.clone()).collect()
    }
}
