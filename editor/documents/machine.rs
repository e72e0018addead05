//! A state machine's file, which is written as soon as each step ends.

use super::asset::{CachedAsset, CachedText, Replacement};
use super::{Action, Document};
use cuelight_runtime::assets::Assets;
use cuelight_runtime::assets::machine::{Parameter, State, StateMachine, Transition};
use cuelight_runtime::base::Result;
use cuelight_runtime::glam::DVec2;

pub type MachineDocument = Document<MachineText>;
pub type MachineText = CachedText<StateMachine>;

impl CachedAsset for StateMachine {
    fn cached_text(assets: &Assets, path: &str) -> String {
        assets.machine(path).source.text.to_string()
    }

    fn provide(assets: &Assets, path: &str, text: String) {
        assets.provide_machine(path, text);
    }
}

impl MachineDocument {
    pub fn set(&mut self, action: Action, machine: &StateMachine) -> Result {
        let file = self.assets.machine(&self.path);
        if let Some(problem) = &file.problem {
            return Err(format!("{} cannot be edited until it is mended: {}", problem.place(), problem.message).into());
        }
        if file.machine == *machine {
            return Ok(());
        }
        let change = Replacement::edit(&self.text, machine.to_ron(&self.text));
        self.commit(action, change)
    }
}

/// `wanted`, or that with the first number that makes it a name that is not taken.
fn unused_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{wanted} {number}"));
    std::iter::once(wanted.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

/// Changes that keep the names by which a machine's parts refer to one another.
pub trait MachineEdits {
    /// Returns the new state's index.
    fn add_state(&mut self, state: State) -> usize;
    fn rename_state(&mut self, index: usize, name: &str);
    fn remove_state(&mut self, index: usize);
    /// Returns the new transition's index. It waits for its state's end, until it is given a condition.
    fn add_transition(&mut self, from: &str, to: &str) -> usize;
    /// Returns the new parameter's index.
    fn add_parameter(&mut self, parameter: Parameter) -> usize;
    fn rename_parameter(&mut self, index: usize, name: &str);
    /// Spreads the states out, if their file gives none of them a place.
    fn lay_out(&mut self);
}

impl MachineEdits for StateMachine {
    fn add_state(&mut self, state: State) -> usize {
        let name = unused_name(&state.name, |name| self.states.iter().any(|other| other.name == name));
        self.states.push(State { name, ..state });
        self.states.len() - 1
    }

    fn rename_state(&mut self, index: usize, name: &str) {
        if name.is_empty() || self.states[index].name == name {
            return;
        }
        let new = unused_name(name, |name| self.states.iter().any(|other| other.name == name));
        let old = std::mem::replace(&mut self.states[index].name, new.clone());
        let uses = self.transitions.iter_mut().flat_map(|it| [&mut it.from, &mut it.to]).chain([&mut self.start]);
        for used in uses.filter(|used| !old.is_empty() && **used == old) {
            used.clone_from(&new);
        }
    }

    fn remove_state(&mut self, index: usize) {
        let name = self.states.remove(index).name;
        if name.is_empty() || self.states.iter().any(|other| other.name == name) {
            return;
        }
        self.transitions.retain(|transition| transition.from != name && transition.to != name);
        if self.start == name {
            self.start.clear();
        }
    }

    fn add_transition(&mut self, from: &str, to: &str) -> usize {
        self.transitions.push(Transition { from: from.into(), to: to.into(), after: 1.0, ..Transition::default() });
        self.transitions.len() - 1
    }

    fn add_parameter(&mut self, parameter: Parameter) -> usize {
        let name = unused_name(&parameter.name, |name| self.parameter(name).is_some());
        self.parameters.push(Parameter { name, ..parameter });
        self.parameters.len() - 1
    }

    fn rename_parameter(&mut self, index: usize, name: &str) {
        if name.is_empty() || self.parameters[index].name == name {
            return;
        }
        let new = unused_name(name, |name| self.parameter(name).is_some());
        let old = std::mem::replace(&mut self.parameters[index].name, new.clone());
        let in_blends = self.states.iter_mut().flat_map(|state| [&mut state.blend_x, &mut state.blend_y]);
        let in_conditions = self.transitions.iter_mut().flat_map(|it| &mut it.only_if).map(|it| &mut it.parameter);
        for used in in_blends.chain(in_conditions).filter(|used| !old.is_empty() && **used == old) {
            used.clone_from(&new);
        }
    }

    fn lay_out(&mut self) {
        const MAX_IN_A_RING: usize = 10;
        let count = self.states.len();
        if count < 2 || self.states.iter().any(|state| (state.x, state.y) != (0.0, 0.0)) {
            return;
        }
        // On a ring, no transition passes through a third state.
        let radius = DVec2::new(60.0 + 34.0 * count as f64, 24.0 + 14.0 * count as f64);
        let columns = (count as f64).sqrt().ceil() as usize;
        for (index, state) in self.states.iter_mut().enumerate() {
            let place = if count <= MAX_IN_A_RING {
                let angle = std::f64::consts::TAU * (index as f64 + 0.5) / count as f64;
                DVec2::X * radius.x - DVec2::from_angle(angle) * radius
            } else {
                DVec2::new((index % columns) as f64 * 220.0, (index / columns) as f64 * 90.0)
            };
            [state.x, state.y] = ((place / 10.0).round() * 10.0).to_array();
        }
    }
}
