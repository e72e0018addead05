//! "Why not?": a question about a run, answered by a replica that is near, or else by replaying the run.

use crate::base::tasks::{Ended, Progress, Task, Tasks, Visibility};
use crate::play::travel::Explanation;
use crate::play::{Answers, Rerun, Run};
use cuelight_runtime::base::Result;
use cuelight_runtime::engine::why::{Answer, Question, Reason};

/// The answers to this many questions are kept.
const MAX_KNOWN: usize = 16;

/// Stands for the frame of a question that went unanswered, so that it is asked again wherever the playhead rests.
const NO_FRAME: u32 = u32::MAX;

struct AnswerQuestion {
    rerun: Rerun,
    question: Question,
}

impl Task for AnswerQuestion {
    type Output = Result<Answers>;
    const VISIBILITY: Visibility = Visibility::Requested;

    fn label(&self) -> String {
        "Replaying to answer".into()
    }

    fn run(self, progress: &Progress) -> Result<Answers> {
        self.rerun.answers(self.question, progress)
    }
}

pub struct WhyNot {
    /// The question, and the frame that it was last asked about.
    asked: Option<(Question, u32)>,
    answer: Option<Result<Answer>>,
    awaits_replica: bool,
    /// What a replica has found in the way, until the replay answers.
    obstacles: Option<Vec<Reason>>,
    known: Vec<(Question, Answers)>,
    tasks: Tasks,
}

impl WhyNot {
    pub(super) fn new(tasks: &Tasks) -> Self {
        Self {
            asked: None,
            answer: None,
            awaits_replica: false,
            obstacles: None,
            known: Vec::new(),
            tasks: tasks.clone(),
        }
    }

    /// The latest answer. It stays while the next one is being worked out.
    pub fn answer(&self) -> Option<&Result<Answer>> {
        self.answer.as_ref()
    }

    pub fn is_answering(&self) -> bool {
        self.awaits_replica || self.tasks.is_running::<AnswerQuestion>()
    }

    /// What stands in the way in the frame that was asked about, if that is known before the whole answer is.
    pub fn obstacles(&self) -> Option<&[Reason]> {
        if self.is_answering() { self.obstacles.as_deref() } else { None }
    }

    /// Asks about the frame that is shown.
    pub(super) fn ask(&mut self, question: Question, run: &mut Run) {
        let frame = run.shown_frame();
        self.asked = Some((question.clone(), frame));
        self.obstacles = None;
        self.awaits_replica = false;
        self.tasks.forget::<AnswerQuestion>();
        let mut known = self.known.iter().filter(|(asked, _)| *asked == question).flat_map(|(_, answers)| answers);
        if let Some((_, answer)) = known.find(|(answered, _)| *answered == frame) {
            self.answer = Some(answer.clone());
            return;
        }
        self.awaits_replica = run.session_mut().explain(frame, question.clone());
        if !self.awaits_replica {
            self.tasks.start(AnswerQuestion { rerun: run.rerun(), question });
        }
    }

    /// Takes a replica's answers. If it gave up, or had not noted enough, the run is replayed.
    fn take_explanation(&mut self, run: &mut Run) {
        let Some((question, frame)) = self.asked.clone() else { return };
        match run.session_mut().take_explanation() {
            Some(Explanation { answers, .. }) if answers.last().is_some_and(|(last, _)| *last == frame) => {
                self.take_answers(answers, run);
            }
            _ if frame != run.shown_frame() => self.asked = Some((question, NO_FRAME)),
            explanation => {
                self.obstacles = explanation.map(|explanation| explanation.obstacles);
                self.tasks.start(AnswerQuestion { rerun: run.rerun(), question });
            }
        }
    }

    pub(super) fn clear(&mut self) {
        self.tasks.forget::<AnswerQuestion>();
        *self = Self::new(&self.tasks);
    }

    fn take_answers(&mut self, mut answers: Answers, run: &Run) {
        self.answer = answers.last().map(|(_, answer)| answer.clone());
        // The run's last frame may be unfinished, or get more edits.
        answers.pop_if(|(frame, _)| *frame + 1 >= run.frame());
        if let Some((question, _)) = &self.asked {
            self.known.insert(0, (question.clone(), answers));
            self.known.truncate(MAX_KNOWN);
        }
    }

    /// Takes a finished answer, and asks again once the playhead has come to rest on another frame.
    pub(super) fn tick(&mut self, run: &mut Run, is_dragging: bool) {
        if self.awaits_replica && !run.session().is_explaining() {
            self.awaits_replica = false;
            self.take_explanation(run);
        }
        match self.tasks.take_ended::<AnswerQuestion>() {
            Some(Ended::Done(Ok(answers))) => self.take_answers(answers, run),
            Some(Ended::Done(Err(error))) => self.answer = Some(Err(error)),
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
