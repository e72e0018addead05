//! Playing a sound's file in the editor, outside any game.

use super::PlaySession;
use crate::base::next_serial;
use cuelight_runtime::assets::Sound;
use cuelight_runtime::systems::sound::Voice;
use std::sync::Arc;
use std::time::Instant;

pub(super) struct Audition {
    /// The voice as it was when it began.
    voice: Voice,
    began: Instant,
}

impl Audition {
    /// The voice as it is now, unless the sound has ended.
    pub fn voice(&self) -> Option<Voice> {
        let time = self.voice.time + self.began.elapsed().as_secs_f64();
        (time < self.voice.file.length()).then(|| Voice { time, ..self.voice.clone() })
    }
}

impl PlaySession {
    /// Plays a sound from this many seconds into it.
    pub fn audition(&mut self, file: Arc<Sound>, time: f64) {
        // A game numbers its own voices upwards from 1.
        let voice = Voice { id: u64::MAX - next_serial(), file, time, looping: false, pitch: 1.0, gain: 1.0, pan: 0.0 };
        self.audition = Some(Audition { voice, began: Instant::now() });
    }

    pub fn stop_audition(&mut self) {
        self.audition = None;
    }

    /// How far the sound that is being tried has got, in seconds.
    pub fn audition_time(&self) -> Option<f64> {
        Some(self.audition.as_ref()?.voice()?.time)
    }
}
