//! Steers state machines for scripts and actions, and puts each change of state in the log with its cause.

use super::clips::emit;
use crate::base::Result;
use crate::components::quoted;
use crate::engine::Engine;
use crate::schema::Value;
use crate::systems::animation::{PlayOptions, StateChange};
use crate::trace::{Cause, Verb};
use crate::world::ComponentKey;
use slotmap::SecondaryMap;
use std::collections::BTreeMap;

/// For each Animator, by the name of a parameter, the latest setting of it that mattered to a condition.
pub(in crate::engine) type MachineCauses = SecondaryMap<ComponentKey, BTreeMap<String, Cause>>;

impl Engine {
    /// Plays a clip on a layer of an Animator, or enters a state if the layer has a machine.
    pub(crate) fn play_clip(&self, key: ComponentKey, layer: &str, name: &str, options: PlayOptions) -> Result {
        let mut animation = self.systems.animation.borrow_mut();
        let has_entered = animation.play(&mut self.world.borrow_mut(), &self.assets, (key, layer), name, options)?;
        drop(animation);
        if has_entered {
            self.note_cause(key, "", || format!("`{name}` was played"));
        }
        Ok(())
    }

    pub(crate) fn set_machine_parameter(&self, key: ComponentKey, name: &str, value: &Value) -> Result {
        let mut animation = self.systems.animation.borrow_mut();
        let matters = animation.set_parameter(&mut self.world.borrow_mut(), &self.assets, key, name, value)?;
        drop(animation);
        // A speed may be set in every frame, and the log is spared all but the times that could lead anywhere.
        if matters {
            self.note_cause(key, name, || format!("`{name}` was set to {}", quoted(value)));
        }
        Ok(())
    }

    fn note_cause(&self, key: ComponentKey, parameter: &str, words: impl FnOnce() -> String) {
        if !self.log.is_tracing() {
            return;
        }
        let label = self.recorder().label(&words());
        let cause = self.log_action(Verb::SteerMachine, label);
        if let Some(entry) = self.systems.machine_causes.borrow_mut().entry(key) {
            entry.or_default().insert(parameter.to_owned(), cause);
        }
    }
}

pub(super) fn announce(engine: &Engine, change: &StateChange) {
    let StateChange { animator, layer, from, to, reason, parameters } = change;
    // An earlier handler may have destroyed the Animator.
    if engine.world().is_component_destroyed(*animator) {
        return;
    }
    let causes = engine.systems.machine_causes.borrow();
    let cause = parameters.iter().filter_map(|name| *causes.get(*animator)?.get(name)?).max();
    drop(causes);
    let step = if from.is_empty() { to.clone() } else { format!("{from} → {to}") };
    let place = if layer.is_empty() { String::new() } else { format!(" on the layer {layer}") };
    let title = format!("state {step}{place}, since {reason}");
    engine.lifecycle.calls.because(cause, || engine.run_actions(*animator, &title, &[]));
    emit(engine, *animator, "stateChanged", &[to, from, layer]);
}
