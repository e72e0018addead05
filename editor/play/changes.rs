//! "Who changed this?": the changes to one field, found by playing a run again with its lines followed.

use super::Tape;
use crate::base::tasks::Progress;
use cuelight_runtime::base::{Error, Problem, Result};
use cuelight_runtime::engine::writes::{FieldPath, Write};
use cuelight_runtime::engine::{Game, Setup};
use cuelight_runtime::files::Project;
use cuelight_runtime::replay::{Recording, Replayer};
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

/// Of more changes than this, only the latest are kept.
const MAX_CHANGES: usize = 200_000;

pub struct Changes {
    pub writes: VecDeque<Write>,
    /// How many earlier ones there were.
    pub dropped: usize,
    /// How many characters the longest value has, with the name of its entry.
    pub longest_value: usize,
    pub last_frame: u32,
    /// The field's value by then in words, or why it could not be followed.
    pub last_value: Result<String>,
}

pub struct ChangeSearch {
    project: Arc<Project>,
    recording: Recording,
    field: FieldPath,
}

impl ChangeSearch {
    pub fn new(tape: &Tape, last_frame: u32, field: FieldPath) -> Self {
        Self { project: tape.project().clone(), recording: tape.recording_through(last_frame), field }
    }

    pub fn run(self, progress: &Progress) -> Result<Changes> {
        let to_error = |problem: Problem| Error::coded(problem.code, problem.to_string());
        let setup = self.recording.setup(&self.project).map_err(to_error)?;
        let game = Game::new(Setup { trace: false, checksums: false, ..setup }).map_err(to_error)?;
        game.debug_lines(Rc::new(())).map_err(to_error)?;
        game.watch_fields(vec![self.field]);
        let replayer = Replayer::attached_to(&game);
        let mut writes = VecDeque::new();
        let mut dropped = 0;
        for (number, frame) in self.recording.frames.iter().enumerate() {
            progress.report(number, self.recording.frames.len())?;
            replayer.play(&game, number, frame, None).map_err(to_error)?;
            game.take_output();
            writes.extend(game.take_writes());
            dropped += writes.drain(..writes.len().saturating_sub(MAX_CHANGES)).len();
        }
        let length = |write: &Write| write.sides().map(|side| side.chars().count()).into_iter().max();
        let longest_value = writes.iter().filter_map(length).max().unwrap_or(0);
        Ok(Changes {
            writes,
            dropped,
            longest_value,
            last_frame: game.clock().frame,
            last_value: game.watched_value(0),
        })
    }
}
