//! Looks at an earlier moment of a run by playing it again, in a game of its own. The run itself is not touched.

use super::differ::Differ;
use super::mirror::Delta;
use crate::job::Progress;
use cuelight_runtime::format::Project;
use cuelight_runtime::game::why::{Answer, Question};
use cuelight_runtime::game::{Engine, Game};
use cuelight_runtime::replay::{Position, Recording, Replayer, Visit};
use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

/// A run up to some moment: the end of its last frame, or a position inside that frame.
pub struct Revisit {
    pub project: Arc<Project>,
    pub recording: Recording,
    pub position: Option<Position>,
}

impl Revisit {
    pub fn answer(self, question: Question, progress: &Progress) -> Result<Answer, String> {
        self.play(Some(question), progress, |engine| engine.answer())?.map_err(|error| error.to_string())
    }

    /// The whole state, with the fields of every script.
    pub fn state(self, progress: &Progress) -> Result<Delta, String> {
        self.play(None, progress, |engine| Differ::default().diff(engine, |_| true))
    }

    fn play<T: 'static>(
        self,
        question: Option<Question>,
        progress: &Progress,
        look: fn(&Engine) -> T,
    ) -> Result<T, String> {
        let setup = self.recording.setup(&self.project).map_err(|problem| problem.to_string())?;
        let game = Game::new(cuelight_runtime::game::Setup { trace: false, checksums: false, ..setup });
        let game = game.map_err(|problem| problem.to_string())?;
        question.into_iter().for_each(|question| game.ask(question));
        let (replayer, seen, count) =
            (Replayer::attached_to(&game), Rc::new(Cell::new(None)), self.recording.frames.len());
        for (number, frame) in self.recording.frames.iter().enumerate() {
            if !progress.report(number, count) {
                return Err("cancelled".into());
            }
            let slot = seen.clone();
            let visit = Box::new(move |engine: &Engine| slot.set(Some(look(engine)))) as Visit;
            let position = self.position.filter(|_| number + 1 == count);
            replayer
                .play(&game, number, frame, position.map(|it| (it, visit)))
                .map_err(|problem| problem.to_string())?;
            game.take_output();
        }
        Ok(seen.take().unwrap_or_else(|| look(&game)))
    }
}
