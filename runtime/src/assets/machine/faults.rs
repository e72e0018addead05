//! What can be known to be wrong with a state machine from its file alone.

use super::{MAX_BLEND_CLIPS, Parameter, State, StateMachine, Transition, unknown_parameter};
use crate::base::{Error, Result, refuse};
use crate::schema::Value;
use rustc_hash::{FxHashMap, FxHashSet};

/// A part of a state machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    Start,
    Parameter(usize),
    State(usize),
    Transition(usize),
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub item: Item,
    pub error: Error,
}

/// Only the first faults are told in full, since finding the name that was meant takes a look at all the names.
const MAX_SUGGESTIONS: usize = 50;

struct Checker<'a> {
    machine: &'a StateMachine,
    parameters: FxHashMap<&'a str, &'a Parameter>,
    states: FxHashSet<&'a str>,
    faults: Vec<Fault>,
}

pub(super) fn of(machine: &StateMachine) -> Vec<Fault> {
    let mut checker =
        Checker { machine, parameters: FxHashMap::default(), states: FxHashSet::default(), faults: Vec::new() };
    for (index, parameter) in machine.parameters.iter().enumerate() {
        let checked = checker.add_parameter(parameter);
        checker.note(Item::Parameter(index), checked);
    }
    for (index, state) in machine.states.iter().enumerate() {
        let checked = checker.add_state(state);
        checker.note(Item::State(index), checked);
    }
    if !machine.start.is_empty() {
        checker.note(Item::Start, checker.require_state(&machine.start));
    }
    for (index, transition) in machine.transitions.iter().enumerate() {
        checker.note(Item::Transition(index), checker.check_transition(transition));
    }
    checker.faults
}

impl<'a> Checker<'a> {
    fn note(&mut self, item: Item, checked: Result) {
        self.faults.extend(checked.err().map(|error| Fault { item, error }));
    }

    fn add_parameter(&mut self, parameter: &'a Parameter) -> Result {
        let name = &parameter.name;
        if name.is_empty() {
            refuse!(InvalidMachine: "there is no name; give it one");
        }
        if self.parameters.contains_key(&**name) {
            refuse!(InvalidMachine: "two parameters are called `{name}`, so the second is never used; rename it");
        }
        self.parameters.insert(name, parameter);
        match parameter.first_value() {
            Value::Bool(_) | Value::Number(_) | Value::Text(_) => Ok(()),
            value => {
                refuse!(InvalidMachine: "`{name}` cannot hold {value}; give it a number, true or false, or a text")
            }
        }
    }

    fn add_state(&mut self, state: &'a State) -> Result {
        if state.name.is_empty() {
            refuse!(InvalidMachine: "there is no name; give it one");
        }
        if !self.states.insert(&state.name) {
            refuse!(InvalidMachine: "another state has the same name, so this one is never entered; rename it");
        }
        if state.blend.is_empty() {
            return Ok(());
        }
        if state.blend.len() > MAX_BLEND_CLIPS {
            refuse!(LimitExceeded:
                "the blend has {} clips, and only the first {MAX_BLEND_CLIPS} play; split it into several states", state.blend.len()
            );
        }
        if !state.clip.is_empty() {
            refuse!(InvalidMachine: "there is a blend, so the clip `{}` never plays; remove one of them", state.clip);
        }
        for name in [&state.blend_x].into_iter().chain(Some(&state.blend_y).filter(|name| !name.is_empty())) {
            if self.require_parameter(name)?.first_value().as_number().is_none() {
                refuse!(InvalidMachine: "the blend goes by `{name}`, which is no number; choose another parameter");
            }
        }
        Ok(())
    }

    fn check_transition(&self, transition: &Transition) -> Result {
        if !transition.from.is_empty() {
            self.require_state(&transition.from)?;
        }
        self.require_state(&transition.to)?;
        for condition in &transition.only_if {
            let parameter = self.require_parameter(&condition.parameter)?;
            condition.is.holds(&parameter.name, &parameter.first_value(), &condition.value)?;
        }
        Ok(())
    }

    fn require_state(&self, name: &str) -> Result {
        match self.states.contains(name) {
            true => Ok(()),
            false if self.faults.len() < MAX_SUGGESTIONS => Err(self.machine.unknown_state(name)),
            false => refuse!(InvalidMachine: "the state machine has no state `{name}`; correct the name"),
        }
    }

    fn require_parameter(&self, name: &str) -> Result<&'a Parameter> {
        let known = if self.faults.len() < MAX_SUGGESTIONS { &self.machine.parameters[..] } else { &[] };
        self.parameters.get(name).copied().ok_or_else(|| unknown_parameter(name, known))
    }
}
