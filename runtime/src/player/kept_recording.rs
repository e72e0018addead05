//! The recording that a game keeps of its run, for a tester to save and send back.

use crate::base::Control;
use crate::engine::{Engine, Setup};
use crate::replay::{EXTENSION, RecordedFrame, Start, Writer};
use crate::systems::input::{Event, is_pressed};
use std::io;

pub struct KeptRecording {
    writer: Writer<Vec<u8>>,
    key: Option<Control>,
    /// The game's name, as a file can have it.
    stem: String,
    frames: u32,
}

impl KeptRecording {
    /// `None` unless the project keeps one. Call it before the game is made from `setup`.
    pub fn start(setup: &mut Setup) -> Option<Self> {
        let settings = &setup.project.settings;
        if !settings.recording.keep {
            return None;
        }
        let key = Control::find(&settings.recording.key);
        let stem = settings.file_name();
        setup.trace = true;
        setup.checksums = true;
        Some(Self { writer: Writer::new(Vec::new(), &Start::of(setup)).ok()?, key, stem, frames: 0 })
    }

    /// Adds the frame that `game` has just played. Returns whether the player or a script has asked to save.
    pub fn add(&mut self, frame: &RecordedFrame, game: &Engine) -> bool {
        // Writing to memory does not fail.
        _ = self.writer.frame(frame);
        self.frames += 1;
        let is_key = |event: &Event| matches!(*event, Event::Control(key, strength) if Some(key) == self.key && is_pressed(strength));
        game.take_request_to_save_recording() || frame.input.events.iter().any(is_key)
    }

    pub fn file_name(&self) -> String {
        format!("{}-frame-{}.{EXTENSION}", self.stem, self.frames.saturating_sub(1))
    }

    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        self.writer.so_far()
    }
}
