//! Sound. The game only says, after each frame, what can be heard and how far along it is; a mixer makes a device
//! follow that. So no device can change a run, and a game that is resumed anywhere sounds right.

use crate::assets::Sound;
use std::sync::Arc;

/// One sound that can be heard.
#[derive(Clone, Debug)]
pub struct Voice {
    /// A sound that jumps to another time gets a new one.
    pub id: u64,
    pub file: Arc<Sound>,
    /// Seconds into the file.
    pub time: f64,
    pub looping: bool,
    pub pitch: f64,
    /// With its bus and its distance counted in.
    pub gain: f32,
    /// From -1 at the left to 1 at the right.
    pub pan: f32,
}
