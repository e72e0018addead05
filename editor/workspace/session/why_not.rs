//! "Why not?": a question about a run, answered by replaying it.

use crate::base::tasks::{Ended, Progress, Task, Tasks, Visibility};
use crate::play::{Rerun, Run};
use cuelight_runtime::base::Result;
use cuelight_runtime::engine::why::{Answer, Question};

struct AnswerQuestion {
    rerun: Rerun,
    question: Question,
}

impl Task for AnswerQuestion {
    type Output = Result<Answer>;
    const VISIBILITY: Visibility = Visibility::Requested;

    fn label(&self) -> String {
        "Replaying to answer".into()
    }

    fn run(self, progress: &Progress) -> Result<Answer> {
        self.rerun.answer(self.question, progress)
    }
}

pub struct WhyNot {
    /// The question, and the frame that it was last asked about.
    asked: Option<(Question, u32)>,
    answer: Option<Result<Answer>>,
    tasks: Tasks,
}

impl WhyNot {
    pub(super) fn new(tasks: &Tasks) -> Self {
        Self { asked: None, answer: None, tasks: tasks.clone() }
    }

    /// The latest answer. It stays while the next one is being worked out.
    pub fn answer(&self) -> Option<&Result<Answer>> {
        self.answer.as_ref()
    }

    pub fn is_answering(&self) -> bool {
        self.tasks.is_running::<AnswerQuestion>()
    }

    /// Asks about the frame that is shown.
    pub(super) fn ask(&mut self, question: Question, run: &Run) {
        self.asked = Some((question.clone(), run.shown_frame()));
        self.tasks.start(AnswerQuestion { rerun: run.rerun(), question });
    }

    pub(super) fn clear(&mut self) {
        self.tasks.forget::<AnswerQuestion>();
        self.asked = None;
        self.answer = None;
    }

    /// Takes a finished answer, and asks again once the playhead has come to rest on another frame.
    pub(super) fn tick(&mut self, run: &Run, is_dragging: bool) {
        match self.tasks.take_ended::<AnswerQuestion>() {
            Some(Ended::Done(answer)) => self.answer = Some(answer),
            Some(Ended::Cancelled | Ended::Failed(_)) => self.clear(),
            None => {}
        }
        if let Some((question, frame)) = &self.asked
            && *frame != run.shown_frame()
            && !run.is_busy()
            && !is_dragging
        {
            self.ask(question.clone(), run);
        }
    }
}
