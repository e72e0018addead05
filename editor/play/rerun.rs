//! Looks at an earlier moment of a run by playing it again, in a game of its own. The run itself is not touched.

use super::history::{Delta, Differ, Inspected, MAX_QUERIES};
use crate::base::tasks::Progress;
use cuelight_runtime::base::{Error, Problem, Result};
use cuelight_runtime::engine::why::{Answer, Question};
use cuelight_runtime::engine::{Engine, Game, Setup};
use cuelight_runtime::files::Project;
use cuelight_runtime::replay::{Position, Recording, Replayer, Visit};
use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

/// A replay answers its question for this many frames, so that stepping back through them needs no other.
pub(super) const ANSWERED_FRAMES: u32 = 600;

/// The answers to one question, in order, each with its frame.
pub type Answers = Vec<(u32, Result<Answer>)>;

/// A run up to some moment: the end of its recording's last frame, or a position inside that frame.
pub struct Rerun {
    pub(super) project: Arc<Project>,
    pub(super) recording: Recording,
    pub(super) position: Option<Position>,
}

impl Rerun {
    /// The answers for the frames that lead up to the moment. The last is the moment's.
    pub fn answers(self, question: Question, progress: &Progress) -> Result<Answers> {
        let last = self.recording.frames.len().saturating_sub(1) as u32;
        let mut answers = Vec::new();
        let after_frame = |engine: &Engine, frame: u32| {
            if frame < last && frame + ANSWERED_FRAMES > last {
                answers.push((frame, engine.answer()));
            }
        };
        let answer = self.play(Some(question), progress, after_frame, |engine| engine.answer())?;
        answers.push((last, answer));
        Ok(answers)
    }

    /// The whole state of the world, with the fields of every script.
    pub fn snapshot(self, progress: &Progress) -> Result<Delta> {
        self.play(None, progress, |_, _| {}, |engine| Differ::default().diff(engine, Inspected::All))
    }

    /// Plays to the moment, and gives what `inspect` finds there.
    fn play<T: 'static>(
        self,
        question: Option<Question>,
        progress: &Progress,
        mut after_frame: impl FnMut(&Engine, u32),
        inspect: fn(&Engine) -> T,
    ) -> Result<T> {
        let to_error = |problem: Problem| Error::coded(problem.code, problem.to_string());
        let setup = self.recording.setup(&self.project).map_err(to_error)?;
        let game = Game::new(Setup { trace: false, checksums: false, draws_debug: true, ..setup }).map_err(to_error)?;
        game.keep_queries(MAX_QUERIES);
        if let Some(question) = question {
            game.ask(question);
        }
        let replayer = Replayer::attached_to(&game);
        let found = Rc::new(Cell::new(None));
        let count = self.recording.frames.len();
        for (number, frame) in self.recording.frames.iter().enumerate() {
            progress.report(number, count)?;
            let visit = match self.position {
                Some(position) if number + 1 == count => {
                    let found = found.clone();
                    Some((position, Box::new(move |engine: &Engine| found.set(Some(inspect(engine)))) as Visit))
                }
                _ => None,
            };
            replayer.play(&game, number, frame, visit).map_err(to_error)?;
            game.take_output();
            after_frame(&game, number as u32);
        }
        Ok(found.take().unwrap_or_else(|| inspect(&game)))
    }
}
