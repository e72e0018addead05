//! The notes for one question, which was asked before the run.

use super::notes::{Closest, EntityNotes, Evidence, RunNotes, Tally};
use super::subject::Candidates;
use super::{Answer, Explainer, Question};
use crate::base::{Callback, CallbackSet, Result};
use crate::world::{EntityKey, World};
use std::collections::BTreeSet;

/// How many entities' paths are kept for a "did you mean".
const MAX_PATHS: usize = 10_000;

/// Its notes go on when another entity takes over from the one that is followed, as after a restart.
pub(super) struct Inquiry {
    question: Question,
    /// That of the question, or the one that its rule waits for.
    callback: Callback,
    entity: Candidates,
    other: Option<Candidates>,
    /// The paths of the entities that have existed, to suggest one if a subject matches none.
    paths: BTreeSet<String>,
    fired: Tally,
    last_touch: Option<u32>,
    closest: Closest,
    notes: EntityNotes,
}

impl Inquiry {
    pub fn new(question: Question) -> Self {
        Self {
            callback: question.callback,
            entity: Candidates::new(question.entity.clone()),
            other: question.other.clone().map(Candidates::new),
            question,
            paths: BTreeSet::new(),
            fired: Tally::default(),
            last_touch: None,
            closest: Closest::default(),
            notes: EntityNotes::default(),
        }
    }

    pub fn evidence<'a>(&'a self, run: &'a RunNotes, frame: u32) -> Result<Evidence<'a>> {
        let own = self.entity.require(&self.paths, frame)?;
        let other = self.other.as_ref().map(|other| other.require(&self.paths, frame)).transpose()?;
        Ok(Evidence {
            question: &self.question,
            callback: self.callback,
            own,
            other: other.filter(|_| self.callback.is_contact()),
            fired: self.fired,
            last_touch: self.last_touch,
            closest: self.closest,
            run,
            notes: &self.notes,
        })
    }

    pub fn answer(&self, game: &Explainer, run: &RunNotes) -> Result<Answer> {
        let evidence = self.evidence(run, game.clock.frame)?;
        if self.question.state.is_none()
            && let Some(answer) = self.answer_for_namesakes(game)
        {
            return Ok(answer);
        }
        game.answer(&evidence)
    }

    /// If the question fits several entities, this lists them, each with how it has fared and a way to choose it.
    fn answer_for_namesakes(&self, game: &Explainer) -> Option<Answer> {
        let frame = game.clock.frame;
        let other = if self.callback.is_contact() { self.other.as_ref() } else { None };
        let subjects = std::iter::once(&self.entity).chain(other);
        let groups: Vec<_> = subjects.filter_map(|it| it.namesakes(game.world, self.callback.name(), frame)).collect();
        Some(Answer {
            fired: groups.first()?.last_fired == Some(frame),
            headline: groups.iter().map(|group| group.sentence.as_str()).collect::<Vec<_>>().join(" "),
            reasons: groups.into_iter().flat_map(|group| group.list).collect(),
        })
    }

    pub fn notes_of(&mut self, key: EntityKey) -> Option<&mut EntityNotes> {
        self.entity.is_followed(key).then_some(&mut self.notes)
    }

    /// The entity that is followed, unless it has been destroyed.
    pub fn followed(&mut self, world: &World) -> Option<(EntityKey, &mut EntityNotes)> {
        Some((self.entity.living(world)?, &mut self.notes))
    }

    pub fn wants_states_of(&self, key: EntityKey) -> bool {
        self.question.state.is_some() && self.entity.is_followed(key)
    }

    pub fn note_entity(&mut self, game: &Explainer, key: EntityKey) {
        let path = game.world.path(key);
        self.entity.consider(game.world, key, &path);
        if self.entity.is_followed(key) {
            self.notes.read_rules(game.world, key);
            self.callback = self.notes.callback_for(&self.question);
            self.notes.followed = CallbackSet::matching(|callback| callback == self.callback);
        }
        if let Some(other) = &mut self.other {
            other.consider(game.world, key, &path);
        }
        if self.paths.len() < MAX_PATHS {
            self.paths.insert(path);
        }
    }

    pub fn note_call(&mut self, own: EntityKey, callback: Callback, other: Option<EntityKey>, frame: u32) {
        if callback != self.callback || !self.entity.includes(own) {
            return;
        }
        let mut is_followed = self.entity.is_followed(own);
        if let Some(others) = &mut self.other
            && callback.is_contact()
        {
            let Some(other) = other.filter(|&key| others.includes(key)) else { return };
            others.note_call(other, frame);
            is_followed &= others.is_followed(other);
        }
        self.entity.note_call(own, frame);
        if is_followed {
            self.fired.count(frame);
        }
    }

    pub fn measure_gap(&mut self, game: &Explainer) {
        let Some(a) = self.entity.living(game.world) else { return };
        let Some(b) = self.other.as_ref().and_then(|other| other.living(game.world)) else { return };
        if game.are_touching(a, b, self.callback) {
            self.last_touch = Some(game.clock.frame);
        }
        self.closest.measure(game, a, b);
    }
}
