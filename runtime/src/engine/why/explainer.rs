//! Puts an answer together from the state of the game and the notes of the watch.

use super::subject::{Found, times_in_words};
use super::{Answer, Reason, Watch};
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

    pub(super) fn answer(&self, watch: &Watch) -> Result<Answer> {
        let callback = watch.question.callback;
        let frame = self.clock.frame;
        let (own, other) = watch.subjects(frame)?;
        let other = if callback.is_contact() { other } else { None };
        if let Some(state) = &watch.question.state {
            return self.answer_for_state(&watch.state, own, state);
        }
        if let Some(answer) = watch.answer_for_namesakes(self) {
            return Ok(answer);
        }
        if let Some(answer) = self.answer_for_rule(watch, own, other)? {
            return Ok(answer);
        }

        let call = match other {
            Some(other) => format!("{}.{}({})", own.path, callback.name(), other.path),
            None => format!("{}.{}", own.path, callback.name()),
        };
        let times = times_in_words(watch.times_fired);
        let fired = watch.times_fired > 0 && watch.last_fired == frame;
        let headline = match watch.times_fired {
            0 => format!("{call} has not fired by frame {frame}."),
            _ if fired => format!("{call} fired {times} frame {frame}."),
            _ => format!("{call} did not fire in frame {frame}. It fired {times} frame {}.", watch.last_fired),
        };
        Ok(Answer { fired, headline, reasons: if fired { Vec::new() } else { self.reasons(watch, own, other) } })
    }

    fn reasons(&self, watch: &Watch, own: &Found, other: Option<&Found>) -> Vec<Reason> {
        let callback = watch.question.callback;
        let subjects = || std::iter::once(own).chain(other);
        let destroyed: Vec<Reason> = subjects().filter_map(|found| self.why_gone(found)).collect();
        if !destroyed.is_empty() {
            return destroyed;
        }
        self.why_not_caused(watch, own, other, self.why_not_listening(own.key, callback))
    }

    /// The reasons that the state of the game gives by itself, to a watch that has only just begun.
    pub(super) fn obstacles(&self, watch: &Watch) -> Vec<Reason> {
        let callback = watch.question.callback;
        let Ok((own, other)) = watch.subjects(self.clock.frame) else { return Vec::new() };
        let other = if callback.is_contact() { other } else { None };
        if let Some(reason) = std::iter::once(own).chain(other).find_map(|found| self.why_gone(found)) {
            return vec![reason];
        }
        if watch.question.rule.is_some() || watch.question.state.is_some() || watch.rule.asked.is_some() {
            return Vec::from_iter(self.why_inactive(own.key));
        }
        let mut reasons = self.why_not_listening(own.key, callback);
        reasons.extend(self.why_cannot_be_caused(watch, own, other));
        reasons
    }

    /// What keeps the callback's cause from happening, as things stand.
    fn why_cannot_be_caused(&self, watch: &Watch, own: &Found, other: Option<&Found>) -> Vec<Reason> {
        let callback = watch.question.callback;
        let other_key = other.map(|found| found.key);
        let mut reasons = Vec::from_iter(other_key.and_then(|key| self.why_inactive(key)));
        if std::iter::once(own).chain(other).all(|found| self.world[found.key].in_play()) {
            if callback.is_contact() {
                reasons.extend(self.why_cannot_touch(&watch.meetings, own.key, other_key, callback));
            } else if callback.is_pointer() {
                reasons.extend(self.why_cannot_be_picked(own.key));
            } else if callback.is_render() {
                reasons.extend(self.why_no_camera(own.key, callback));
            }
        }
        reasons
    }

    /// Adds what keeps the callback's cause from happening to the `reasons` that lie with its listener.
    pub(super) fn why_not_caused(
        &self,
        watch: &Watch,
        own: &Found,
        other: Option<&Found>,
        mut reasons: Vec<Reason>,
    ) -> Vec<Reason> {
        let callback = watch.question.callback;
        if let Some(reason) = other.and_then(|found| self.why_gone(found)) {
            return vec![reason];
        }
        let other_key = other.map(|found| found.key);
        reasons.extend(self.why_cannot_be_caused(watch, own, other));
        if !reasons.is_empty() {
            reasons.extend(self.why_query_is_unheard(watch, own.key));
            return reasons;
        }
        // Nothing stands in the way, so what would cause the callback has not happened.
        if callback.is_contact() {
            let mut reasons = match other_key {
                Some(other) => vec![self.why_did_not_touch(watch, own.key, other)],
                None => self.why_nothing_met(&watch.meetings, own.key, callback),
            };
            reasons.extend(self.why_query_is_unheard(watch, own.key));
            reasons
        } else if callback.is_pointer() {
            vec![self.why_was_not_picked(watch, own.key)]
        } else if callback == Callback::JointBreak {
            self.why_did_not_break(&watch.loads, own.key)
        } else {
            vec![self.why_not_triggered(watch, own.key)]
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
