//! The frames of a run, shared with the threads that play them again.

use cuelight_runtime::base::Problem;
use cuelight_runtime::engine::{Game, Setup};
use cuelight_runtime::files::Project;
use cuelight_runtime::replay::{RecordedFrame, Recording, Replayer, Start};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

#[derive(Default)]
struct Contents {
    start: Start,
    frames: Vec<Arc<RecordedFrame>>,
}

#[derive(Clone)]
pub(super) struct Reel {
    project: Arc<Project>,
    contents: Arc<Mutex<Contents>>,
}

impl Reel {
    pub fn new(project: Arc<Project>) -> Self {
        Self { project, contents: Arc::default() }
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn begin(&self, start: Start) {
        self.contents().start = start;
    }

    /// Adds the next frame, or replaces the last with one that has more edits after it.
    pub fn record(&self, number: usize, frame: RecordedFrame) {
        let frames = &mut self.contents().frames;
        frames.truncate(number);
        frames.push(Arc::new(frame));
    }

    pub fn len(&self) -> u32 {
        self.contents().frames.len() as u32
    }

    /// Whether the designer made edits between this frame and the next.
    pub fn has_edits_after(&self, number: u32) -> bool {
        self.contents().frames[number as usize].edits.iter().any(|(position, _)| position.is_none())
    }

    /// A game that is ready for frame 0.
    pub fn new_game(&self) -> Result<Game, Problem> {
        let contents = self.contents();
        let mut recording = Recording { start: contents.start.clone(), frames: vec![RecordedFrame::default()] };
        recording.keep_originals(contents.frames.iter().flat_map(|frame| frame.originals.clone()));
        drop(contents);
        Game::new(Setup { draws_debug: true, ..recording.setup(&self.project)? })
    }

    /// Makes the edits that came between this frame and the one before. They wait until now, since the designer can add
    /// to them for as long as a frame is the last.
    pub fn make_edits_before(&self, game: &Game, number: u32) {
        let Some(previous) = number.checked_sub(1) else { return };
        let frame = self.contents().frames[previous as usize].clone();
        for (_, edit) in frame.edits.iter().filter(|(position, _)| position.is_none()) {
            game.edit_between_frames(edit);
        }
    }

    /// Plays a frame that has been recorded. Returns whether it went as it did then.
    pub fn play(&self, game: &Game, replayer: &Replayer, number: u32) -> Result<bool, Problem> {
        let mut frame = RecordedFrame::clone(&self.contents().frames[number as usize]);
        frame.edits.retain(|(position, _)| position.is_some());
        let checksum = replayer.play(game, number as usize, &frame, None)?;
        game.take_trace();
        game.take_output();
        Ok(frame.checksum.is_none() || checksum == frame.checksum)
    }
}
