//! Answers "why didn't this fire?". Near misses are noted as they happen: for one question, or for any.

mod agents;
mod contacts;
mod explainer;
mod inquiry;
mod joints;
mod life;
mod machines;
mod meetings;
mod notes;
mod pointer;
mod roster;
mod rules;
mod subject;
mod unmet;
mod watch;

pub(super) use explainer::Explainer;
pub(super) use watch::Watch;

use super::Engine;
use crate::base::{Callback, Result};
use std::fmt;

/// An entity that may not exist yet.
#[derive(Clone, Debug, PartialEq)]
pub enum Subject {
    /// The entity's path, or just its name. If that fits several, `#` and a serial number after it choose one.
    Path(String),
    /// The entity's serial number in a run that is being played again.
    Serial(u32),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Question {
    pub entity: Subject,
    pub callback: Callback,
    /// The other entity of a contact.
    pub other: Option<Subject>,
    /// Asks about the entity's rule at this index, in place of the callback.
    pub rule: Option<usize>,
    /// Asks why the entity's state machine has not entered this state, in place of the callback.
    pub state: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reason {
    pub cause: String,
    pub remedy: String,
    /// The serial numbers of the entities that may be at fault.
    pub culprits: Vec<u32>,
    /// An earlier frame that is worth a look.
    pub frame: Option<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Answer {
    pub fired: bool,
    pub headline: String,
    pub reasons: Vec<Reason>,
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline)?;
        for reason in &self.reasons {
            write!(f, "\n- {}\n  {}", reason.cause, reason.remedy)?;
        }
        Ok(())
    }
}

impl Engine {
    /// What stands in a callback's way at this moment. Unlike [`Self::answer`], it needs no notes from earlier frames,
    /// and so knows nothing of near misses.
    pub fn obstacles(&self, question: Question) -> Vec<Reason> {
        let world = self.world();
        let explainer = Explainer::of(self, &world);
        let mut watch = Watch::for_question(question);
        for key in world.all() {
            watch.note_entity(&explainer, key);
        }
        watch.obstacles(&explainer).unwrap_or_default()
    }

    /// Answers, for this moment, the question that was given to [`Game::ask`](super::Game::ask).
    pub fn answer(&self) -> Result<Answer> {
        let watch = self.log.watch.borrow();
        let answer = watch.as_ref().and_then(|watch| watch.answer(&Explainer::of(self, &self.world())));
        answer.ok_or("no question has been asked")?
    }

    /// Answers any question for this moment, after [`Game::keep_notes`](super::Game::keep_notes). It gives `None` if the
    /// notes do not hold all that [`Self::answer`] would tell, or if an entity is named by its path.
    pub fn recall(&self, question: &Question) -> Option<Result<Answer>> {
        self.log.watch.borrow().as_ref()?.recall(&Explainer::of(self, &self.world()), question)
    }
}
