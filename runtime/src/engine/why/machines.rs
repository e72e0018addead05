//! Why a state machine did not enter a state.

use super::subject::{Found, times_in_words};
use super::{Answer, Explainer, Reason, Watch};
use crate::assets::machine::{Item, MachineFile};
use crate::base::{Result, refuse, suggest};
use crate::components::Animator;
use crate::systems::animation::{HeldBack, Layer, Obstacle, Outcome, machines_of};
use crate::world::{EntityKey, World};
use std::collections::BTreeMap;

/// What has become of the state that a question is about.
#[derive(Default)]
pub(super) struct StateNotes {
    times_entered: u64,
    last_entered: u32,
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

impl Watch {
    /// The entity and the state that the question is about, if it is about one.
    pub fn watched_state(&self, world: &World) -> Option<(EntityKey, String)> {
        let state = self.question.state.clone()?;
        Some((self.entity.living(world)?, state))
    }

    /// The state machines have run.
    pub fn note_machines(&mut self, game: &Explainer, outcome: &Outcome) {
        let Some((entity, state)) = self.watched_state(game.world) else { return };
        let frame = game.clock.frame;
        let notes = &mut self.state;
        for change in outcome.changes.iter().filter(|it| it.to == state && game.world[it.animator].entity == entity) {
            notes.times_entered += 1;
            notes.last_entered = frame;
            notes.reason.clone_from(&change.reason);
            notes.attempts.clear();
        }
        for HeldBack { layer, transition, obstacles } in &outcome.held_back {
            let latest = Attempt { obstacles: obstacles.clone(), frame };
            let earlier = notes.attempts.remove(&(*layer, *transition)).map(|attempts| attempts.nearest);
            let nearest = earlier.filter(|it| it.distance() < latest.distance()).unwrap_or_else(|| latest.clone());
            notes.attempts.insert((*layer, *transition), Attempts { latest, nearest });
        }
    }
}

impl Explainer<'_> {
    pub(super) fn answer_for_state(&self, notes: &StateNotes, own: &Found, state: &str) -> Result<Answer> {
        let path = &own.path;
        let frame = self.clock.frame;
        let times = times_in_words(notes.times_entered);
        let mut headline = match notes.times_entered {
            0 => format!("{path} has not entered `{state}` by frame {frame}."),
            _ => format!(
                "{path} is not in `{state}` in frame {frame}. It entered it {times} frame {}.",
                notes.last_entered
            ),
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
        let fired = notes.times_entered > 0 && layers.iter().any(|(_, layer)| layer.state == state);
        let mut reasons = Vec::new();
        if fired {
            let entered = notes.last_entered;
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
