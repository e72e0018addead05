//! Puts an answer together from the state of the game and what has been noted of the run.

use super::notes::Evidence;
use super::{Answer, Reason};
use crate::assets::Assets;
use crate::base::{Callback, Result};
use crate::engine::rules::Rules;
use crate::engine::scripts::Scripts;
use crate::engine::systems::Systems;
use crate::engine::{Clock, Engine};
use crate::files::Settings;
use crate::systems::Tick;
use crate::world::{EntityKey, World};

/// The parts of a game that reasons are found in. It runs no script, and changes nothing that a run depends on.
pub(in crate::engine) struct Explainer<'a> {
    pub(super) world: &'a World,
    pub(super) assets: &'a Assets,
    pub(super) scripts: &'a Scripts,
    pub(super) rules: &'a Rules,
    pub(super) systems: &'a Systems,
    pub(super) settings: &'a Settings,
    pub(super) clock: Clock,
    pub(super) tick: Tick,
}

impl<'a> Explainer<'a> {
    pub fn of(engine: &'a Engine, world: &'a World) -> Self {
        Self {
            world,
            assets: &engine.assets,
            scripts: &engine.scripts,
            rules: &engine.rules,
            systems: &engine.systems,
            settings: &engine.project.settings,
            clock: engine.clock(),
            tick: engine.tick(),
        }
    }

    pub(super) fn answer(&self, evidence: &Evidence) -> Result<Answer> {
        let Evidence { callback, own, other, fired: tally, .. } = *evidence;
        let frame = self.clock.frame;
        if let Some(state) = &evidence.question.state {
            return self.answer_for_state(evidence, state);
        }
        if let Some(answer) = self.answer_for_rule(evidence)? {
            return Ok(answer);
        }

        let call = match other {
            Some(other) => format!("{}.{}({})", own.path, callback.name(), other.path),
            None => format!("{}.{}", own.path, callback.name()),
        };
        let fired = tally.includes(frame);
        let headline = match tally.times {
            0 => format!("{call} has not fired by frame {frame}."),
            _ if fired => format!("{call} fired {}.", tally.in_words()),
            _ => format!("{call} did not fire in frame {frame}. It fired {}.", tally.in_words()),
        };
        Ok(Answer { fired, headline, reasons: if fired { Vec::new() } else { self.reasons(evidence) } })
    }

    fn reasons(&self, evidence: &Evidence) -> Vec<Reason> {
        let Evidence { callback, own, other, .. } = *evidence;
        let destroyed: Vec<Reason> = std::iter::once(own).chain(other).filter_map(|it| self.why_gone(it)).collect();
        if !destroyed.is_empty() {
            return destroyed;
        }
        self.why_not_caused(evidence, self.why_not_listening(own.key, callback))
    }

    /// The reasons that the state of the game gives by itself.
    pub(super) fn obstacles(&self, evidence: &Evidence) -> Vec<Reason> {
        let Evidence { question, callback, own, other, notes, .. } = *evidence;
        if let Some(reason) = std::iter::once(own).chain(other).find_map(|found| self.why_gone(found)) {
            return vec![reason];
        }
        if question.rule.is_some() || question.state.is_some() || notes.rule_for(question).is_some() {
            return Vec::from_iter(self.why_inactive(own.key));
        }
        let mut reasons = self.why_not_listening(own.key, callback);
        reasons.extend(self.why_cannot_be_caused(evidence));
        reasons
    }

    /// What keeps the callback's cause from happening, as things stand.
    fn why_cannot_be_caused(&self, evidence: &Evidence) -> Vec<Reason> {
        let Evidence { callback, own, other, notes, .. } = *evidence;
        let other_key = other.map(|found| found.key);
        let mut reasons = Vec::from_iter(other_key.and_then(|key| self.why_inactive(key)));
        if std::iter::once(own).chain(other).all(|found| self.world[found.key].in_play()) {
            if callback.is_contact() {
                reasons.extend(self.why_cannot_touch(&notes.meetings, own.key, other_key, callback));
            } else if callback.is_pointer() {
                reasons.extend(self.why_cannot_be_picked(own.key));
            } else if callback.is_render() {
                reasons.extend(self.why_no_camera(own.key, callback));
            }
        }
        reasons
    }

    /// Adds what keeps the callback's cause from happening to the `reasons` that lie with its listener.
    pub(super) fn why_not_caused(&self, evidence: &Evidence, mut reasons: Vec<Reason>) -> Vec<Reason> {
        let Evidence { callback, own, other, notes, .. } = *evidence;
        if let Some(reason) = other.and_then(|found| self.why_gone(found)) {
            return vec![reason];
        }
        reasons.extend(self.why_cannot_be_caused(evidence));
        if !reasons.is_empty() {
            reasons.extend(self.why_query_is_unheard(evidence));
            return reasons;
        }
        // Nothing stands in the way, so what would cause the callback has not happened.
        if callback.is_contact() {
            let mut reasons = match other {
                Some(other) => vec![self.why_did_not_touch(evidence, other.key)],
                None => self.why_nothing_met(&notes.meetings, own.key, callback),
            };
            reasons.extend(self.why_query_is_unheard(evidence));
            reasons
        } else if callback.is_pointer() {
            vec![self.why_was_not_picked(evidence)]
        } else if callback == Callback::JointBreak {
            self.why_did_not_break(&notes.loads, own.key)
        } else {
            vec![self.why_not_triggered(evidence)]
        }
    }

    pub(super) fn reason(&self, culprit: EntityKey, cause: impl Into<String>, remedy: impl Into<String>) -> Reason {
        let culprits = Vec::from_iter(self.world.get(culprit).map(|entity| entity.serial));
        Reason { cause: cause.into(), remedy: remedy.into(), culprits, frame: None }
    }

    pub(super) fn path(&self, key: EntityKey) -> String {
        self.world.path(key)
    }
}
