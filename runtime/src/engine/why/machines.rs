//! Why a state machine did not enter a state.

use super::notes::{Evidence, Tally};
use super::{Answer, Explainer, Reason};
use crate::assets::machine::{Item, MachineFile};
use crate::base::{Result, refuse, suggest};
use crate::components::Animator;
use crate::systems::animation::{HeldBack, Layer, Obstacle, machines_of};
use crate::world::EntityKey;
use std::collections::BTreeMap;

/// What has become of a state.
#[derive(Default)]
pub(super) struct StateNotes {
    entries: Tally,
    /// Why it was last entered, in words that follow "since".
    reason: String,
    /// What has held back each transition to it since then, by the indices of the layer and of the transition.
    attempts: BTreeMap<(usize, usize), Attempts>,
}

#[derive(Clone)]
struct Attempt {
    obstacles: Vec<Obstacle>,
    frame: u32,
}

impl Attempt {
    /// The less, the nearer it came to being taken. A frame in which its trigger was on is the one that was meant.
    fn distance(&self) -> (bool, usize) {
        (self.obstacles.iter().any(|obstacle| obstacle.is_trigger), self.obstacles.len())
    }
}

struct Attempts {
    latest: Attempt,
    nearest: Attempt,
}

impl StateNotes {
    pub fn note_entry(&mut self, reason: &str, frame: u32) {
        self.entries.count(frame);
        reason.clone_into(&mut self.reason);
        self.attempts.clear();
    }

    pub fn note_attempt(&mut self, held: &HeldBack, frame: u32) {
        let transition = (held.layer, held.transition);
        let latest = Attempt { obstacles: held.obstacles.clone(), frame };
        let earlier = self.attempts.remove(&transition).map(|attempts| attempts.nearest);
        let nearest = earlier.filter(|it| it.distance() < latest.distance()).unwrap_or_else(|| latest.clone());
        self.attempts.insert(transition, Attempts { latest, nearest });
    }
}

impl Explainer<'_> {
    pub(super) fn answer_for_state(&self, evidence: &Evidence, state: &str) -> Result<Answer> {
        let own = evidence.own;
        let path = &own.path;
        let frame = self.clock.frame;
        let blank = StateNotes::default();
        let notes = evidence.notes.states.get(state).unwrap_or(&blank);
        let mut headline = match notes.entries.times {
            0 => format!("{path} has not entered `{state}` by frame {frame}."),
            _ => format!("{path} is not in `{state}` in frame {frame}. It entered it {}.", notes.entries.in_words()),
        };
        if let Some(reason) = self.why_gone(own) {
            return Ok(Answer { fired: false, headline, reasons: vec![reason] });
        }
        let Some((key, animator)) = self.world.components_of::<Animator>(own.key).next() else {
            refuse!("{path} has no Animator, so it has no states; ask about the entity that has one");
        };
        let has_state =
            |layer: &Layer| !layer.machine.is_empty() && self.assets.machine(layer.machine).state(state).is_some();
        let layers: Vec<_> = Layer::all(animator).enumerate().filter(|(_, layer)| has_state(layer)).collect();
        if layers.is_empty() {
            let machines = machines_of(self.assets, animator);
            if machines.is_empty() {
                refuse!("the Animator on {path} has no state machine; choose one in its Machine field");
            }
            let names = machines.iter().flat_map(|file| &file.machine.states).map(|it| it.name.as_str());
            refuse!("{path} has no state `{state}`; {}", suggest(state, names));
        }
        let fired = notes.entries.times > 0 && layers.iter().any(|(_, layer)| layer.state == state);
        let mut reasons = Vec::new();
        if fired {
            let entered = notes.entries.last_frame;
            let reason = &notes.reason;
            headline = format!("{path} is in `{state}`. It entered it in frame {entered}, since {reason}.");
            return Ok(Answer { fired, headline, reasons });
        }
        reasons.extend(self.why_inactive(own.key));
        if !self.world[key].data.is_enabled() {
            reasons.push(self.reason(
                own.key,
                format!("The Animator on {path} is disabled."),
                "Tick its box in the Inspector.",
            ));
        }
        if self.tick.is_paused_for(self.world, own.key) {
            reasons.push(self.reason(own.key, "The scene is paused.", format!("Tick Runs when paused on {path}.")));
        }
        if reasons.is_empty() {
            for (index, layer) in layers {
                let file = self.assets.machine(layer.machine);
                reasons.extend(self.why_no_transition(notes, own.key, (index, layer.state), &file, state));
            }
        }
        Ok(Answer { fired, headline, reasons })
    }

    /// A reason or two for each transition that leads to the state.
    fn why_no_transition(
        &self,
        notes: &StateNotes,
        entity: EntityKey,
        (layer, current): (usize, &str),
        file: &MachineFile,
        state: &str,
    ) -> Vec<Reason> {
        let mut reasons = Vec::new();
        let mut elsewhere = Vec::new();
        for (index, transition) in file.machine.transitions.iter().enumerate().filter(|(_, it)| it.to == state) {
            let title = transition.title();
            if let Some(fault) = file.faults.iter().find(|fault| fault.item == Item::Transition(index)) {
                let cause = format!("The transition {title} cannot work: {}.", fault.error);
                reasons.push(self.reason(entity, cause, "Mend it in the States panel."));
                continue;
            }
            let held = |attempt: &Attempt| {
                let causes = Vec::from_iter(attempt.obstacles.iter().map(|it| it.cause.as_str())).join("; also, ");
                let cause = format!("The transition {title} was held back in frame {}: {causes}.", attempt.frame);
                let remedy = attempt.obstacles.first().map_or("", |obstacle| &obstacle.remedy);
                Reason { frame: Some(attempt.frame), ..self.reason(entity, cause, remedy) }
            };
            let attempts = notes.attempts.get(&(layer, index));
            if let Some(Attempts { latest, nearest }) = attempts {
                reasons.extend((nearest.frame != latest.frame).then(|| held(nearest)));
                reasons.push(held(latest));
            } else if !transition.from.is_empty() && transition.from != current {
                let from = &transition.from;
                let cause = format!("The transition {title} leaves `{from}`, and the machine is in `{current}`.");
                let remedy = format!("Ask why it is not in `{from}`, or add a transition from `{current}`.");
                elsewhere.push(self.reason(entity, cause, remedy));
            } else {
                let cause = format!("The transition {title} has not been tried yet.");
                elsewhere.push(self.reason(entity, cause, "Let the game run for another frame."));
            }
        }
        reasons.append(&mut elsewhere);
        if reasons.is_empty() {
            reasons.push(self.reason(
                entity,
                format!("No transition leads to `{state}`."),
                "Add one in the States panel.",
            ));
        }
        reasons
    }
}
